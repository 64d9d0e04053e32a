package web

import (
	"strings"
	"time"

	"schedlab/units"
)

func ago(t time.Time) string {
	const day = 24 * time.Hour
	switch age := time.Since(t); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return units.Plural(int(age/time.Minute), "minute") + " ago"
	case age < day:
		return units.Plural(int(age/time.Hour), "hour") + " ago"
	case age < 14*day:
		return units.Plural(int(age/day), "day") + " ago"
	}
	return t.Format("2 Jan 2006")
}

// sentence gives a message a capital and a full stop.
func sentence(message string) string {
	return units.Capitalised(strings.TrimSuffix(message, ".")) + "."
}

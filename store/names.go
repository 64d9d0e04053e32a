package store

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"schedlab/fault"
)

// MaxNameLength is the most characters in the name of a user, an item or a token.
const MaxNameLength = 200

func cleanName(name string) (string, error) {
	name = strings.TrimSpace(name)
	place := fault.Place{Key: "name"}
	switch {
	case name == "":
		return "", fault.At(place, "give it a name")
	case utf8.RuneCountInString(name) > MaxNameLength:
		return "", fault.At(place, "a name has at most %d characters", MaxNameLength)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return "", fault.At(place, "a name is one line of printable text")
	}
	return name, nil
}

// Shorten cuts text to at most limit characters.
func Shorten(text string, limit int) string {
	letters := []rune(text)
	return string(letters[:min(len(letters), limit)])
}

// storable replaces what PostgreSQL's text cannot hold.
func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

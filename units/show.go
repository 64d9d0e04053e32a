package units

import (
	"math"
	"strconv"
	"strings"
)

// Append appends the shortest text that reads back as v, as JSON writes numbers.
func Append(text []byte, v float64) []byte {
	size := math.Abs(v)
	switch {
	case size < 1e15 && v == math.Trunc(v):
		return strconv.AppendInt(text, int64(v), 10)
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(text, v, 'e', -1, 64)
	}
	return strconv.AppendFloat(text, v, 'f', -1, 64)
}

// Bare returns the text that Append appends.
func Bare(v float64) string {
	var buffer [32]byte
	return string(Append(buffer[:0], v))
}

// Show returns v to four significant digits in the unit that suits it, for reading.
func Show(v float64, q Quantity) string {
	number, unit := inUnit(v, q)
	if math.Abs(number) >= 1000 {
		return withUnit(math.Round(number), unit)
	}
	return withUnit(toDigits(number, 4), unit)
}

// Round writes a bare number for reading: five digits, or all before the point.
func Round(v float64) string {
	if size := math.Abs(v); size >= 1e5 && size < 1e15 {
		return Bare(math.Round(v))
	}
	return Significant(v, 5)
}

// Significant rounds to some digits, with an exponent only if v is tiny or huge.
func Significant(v float64, digits int) string {
	v = toDigits(v, digits)
	if size := math.Abs(v); size != 0 && (size < 1e-4 || size >= 1e15) {
		return strconv.FormatFloat(v, 'e', -1, 64)
	}
	return Bare(v)
}

func toDigits(v float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits-1, 64), 64) // reads what was just written
	return rounded
}

// Exact returns a short text that Parse reads back as v itself, for editing.
func Exact(v float64, q Quantity) string {
	const shortEnough = 7
	number, unit := inUnit(v, q)
	text := withUnit(number, unit)
	if back, err := Parse(text, q); err == nil && back == v && len(Bare(number)) <= shortEnough {
		return text
	}
	return withUnit(v, Base(q))
}

// inUnit returns v in the largest usual unit of which it is at least one.
func inUnit(v float64, q Quantity) (number float64, unit string) {
	number, unit = v, Base(q)
	for _, u := range known()[q] {
		if size := u.of("1"); u.shown && math.Abs(v) >= size && !math.IsInf(v, 0) {
			number, unit = v/size, u.names[0]
		}
	}
	return number, unit
}

func withUnit(number float64, unit string) string {
	return strings.TrimSpace(Bare(number) + " " + unit)
}

package units

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plural words a number of things, as in "1 task" and "28,481 tasks".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Grouped(n) + " " + noun
}

// Grouped writes a count with commas between its thousands.
func Grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Grouped(n/1000), n%1000)
}

// Capitalised returns text with its first letter in upper case.
func Capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// NameKey returns a key by which names sort as people expect: without regard to
// letter case, and with final digits as a number, so that "t9" is before "t10".
func NameKey(name string) string {
	stem := strings.TrimRight(name, "0123456789")
	number := strings.TrimLeft(name[len(stem):], "0")
	return strings.ToLower(stem) + "\x00" + string(rune(len(number))) + number
}

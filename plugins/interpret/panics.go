package interpret

import (
	"regexp"
	"strings"

	"schedlab/plugins/guest"
)

const nilDereference = "runtime error: invalid memory address or nil pointer dereference"

// rewordings pairs what reflection says, when yaegi asks the impossible of it,
// with what compiled Go says.
var rewordings = [][2]string{
	{`reflect.*slice index out of bounds`, "runtime error: slice bounds out of range"},
	{`reflect.*index out of range`, "runtime error: index out of range"},
	{`reflect.MakeSlice: negative len|runtime: allocation size out of range`, "runtime error: makeslice: len out of range"},
	{`reflect.MakeSlice.*`, "runtime error: makeslice: cap out of range"},
	{`reflect: (cannot convert slice with length \d+) to .* (with length \d+)`, "runtime error: $1 to array or pointer to array $2"},
	{`reflect.*(Addr of unaddressable value|on zero Value|zero Value argument|call of nil function).*`, nilDereference},
}

// Explain rewords a message that ends in a panic of interpreted code.
func Explain(message string) string {
	for _, r := range rewordings {
		message = regexp.MustCompile("panic: (?:"+r[0]+")$").ReplaceAllString(message, "panic: "+r[1])
	}
	return message
}

// IsVague reports whether a guarded program would say more of a failure.
func IsVague(message string) bool {
	message = Explain(message)
	return strings.HasSuffix(message, "index out of range") || strings.HasSuffix(message, "bounds out of range")
}

// raise is the built-in function panic. That ends the run, so only the text of its
// value matters.
func raise(value any) {
	if value == nil {
		panic("panic called with nil argument")
	}
	panic(guest.Sprint(value))
}

func negativeShift() { panic("runtime error: negative shift amount") }

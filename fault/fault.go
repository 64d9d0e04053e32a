// Package fault names the few kinds of error that a person is shown.
//
// The command line maps a kind to an exit status and the server maps it to an
// HTTP status. Any other error is Internal.
package fault

import (
	"errors"
	"fmt"
	"strings"
)

// Kind says whose fault an error is.
type Kind uint8

// The kinds of error.
const (
	Internal  Kind = iota // a fault of the product or of the machine
	Input                 // bad usage, bad input, or source that does not compile
	Algorithm             // the algorithm failed at run time
	Limit                 // a stated limit of size or rate was passed
	NotFound              // no such thing, or not the caller's to see
	Forbidden             // the caller may see it but not do this
	Conflict              // it changed since the caller read it
)

// Place is where in the user's input an error lies. Any part may be unknown.
type Place struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`   // from 1
	Column int    `json:"column,omitempty"` // from 1
	Key    string `json:"key,omitempty"`    // such as "testbed.resources[2].price"; positions from 0
}

// Problem is one thing that is wrong, and where.
type Problem struct {
	Place
	Message string `json:"message"`
}

// String gives "FILE:LINE:COL: key: message", leaving out what is unknown.
func (p Problem) String() string {
	where := p.File
	switch {
	case p.Line > 0 && where == "":
		where = fmt.Sprintf("line %d", p.Line)
	case p.Line > 0:
		where = fmt.Sprintf("%s:%d", where, p.Line)
	}
	if p.Line > 0 && p.Column > 0 {
		where = fmt.Sprintf("%s:%d", where, p.Column)
	}
	var parts []string
	for _, part := range []string{where, p.Key, p.Message} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ": ")
}

// Error is one or more problems of one kind.
type Error struct {
	Kind     Kind
	Problems []Problem
}

// Error gives one line for each problem.
func (e *Error) Error() string {
	lines := make([]string, len(e.Problems))
	for i, p := range e.Problems {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// New returns an error that has no place.
func New(kind Kind, format string, args ...any) error {
	return &Error{kind, []Problem{{Message: fmt.Sprintf(format, args...)}}}
}

// At returns an Input error at a place.
func At(place Place, format string, args ...any) error {
	return &Error{Input, []Problem{{place, fmt.Sprintf(format, args...)}}}
}

// LimitAt returns a Limit error at a place.
func LimitAt(place Place, format string, args ...any) error {
	return &Error{Limit, []Problem{{place, fmt.Sprintf(format, args...)}}}
}

// KindOf returns the kind of err.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return Internal
}

package plugins

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"schedlab/fault"
	"schedlab/plugins/child"
	"schedlab/plugins/compile"
	"schedlab/plugins/interpret"
)

// As much of a failure as a person will read.
const (
	maxCalls   = 12
	maxMessage = 4000 // characters
)

// failure words what went wrong with a job, if anything did, for its author.
func (j job) failure(a answer, err error) error {
	if over, ok := errors.AsType[overrun](err); ok {
		message := "the algorithm " + j.limits.passed(over.limit) + j.advice(over.limit, a.mode)
		if a.excuse != "" && (over.limit == child.Time || a.mode == Interpret) {
			message += ". " + a.excuse
		}
		return j.located(message, over.trace)
	}
	switch {
	case err != nil:
		return err
	case a.Error == nil && a.Result == nil && j.request.Scenario != nil:
		return errors.New("the child process sent no result")
	case a.Error == nil:
		return nil
	case a.Error.Kind != fault.Algorithm:
		return a.Error
	case a.mode == Interpret:
		return j.located(interpret.Explain(a.Error.Error()), a.Trace)
	}
	return j.located(a.Error.Error(), a.Trace)
}

// passed says that one of the limits was passed.
func (l Limits) passed(limit child.Limit) string {
	switch limit {
	case child.Time:
		return fmt.Sprintf("did not finish within the time limit of %g s", l.Time.Seconds())
	case child.Memory:
		return "needed more than the memory limit of " + inBytes(l.Memory)
	case child.Log:
		return "printed more than the output limit of " + inBytes(l.Log)
	default:
		return "ran into a stack overflow: its calls nest too deeply"
	}
}

func (j job) advice(limit child.Limit, mode Mode) string {
	switch {
	case limit == child.Time:
		return ". Is a loop endless? If not, raise --time-limit"
	case limit == child.Memory:
		return ". Does it allocate without end? If not, raise --memory-limit"
	case limit == child.Log:
		return ". Does it print in an endless loop? If not, raise --log-limit"
	case mode == Interpret:
		return fmt.Sprintf(". Is a recursion endless? The interpreter allows %d calls, or half as many through interfaces", interpret.MaxDepth)
	}
	return ". Is a recursion endless? The stack may take " + inBytes(compile.MaxStack)
}

func inBytes(n int64) string {
	if n < 1<<20 {
		return fmt.Sprint(n, " bytes")
	}
	return fmt.Sprintf("%.6g MiB", float64(n)/(1<<20))
}

// places finds the users' lines that some text names as child.FileName:LINE.
func (p *program) places(text string) []fault.Place {
	var places []fault.Place
	for _, match := range regexp.MustCompile(`\bsource(\d+)\.go:(\d+)`).FindAllStringSubmatch(text, -1) {
		at, _ := strconv.Atoi(match[1]) // digits
		line, _ := strconv.Atoi(match[2])
		if at < len(p.files) {
			places = append(places, fault.Place{File: p.files[at].Name, Line: line})
		}
	}
	return places
}

// located puts a message at the innermost line of a trace, followed by its callers.
func (p *program) located(message, trace string) error {
	message = strings.ReplaceAll(fmt.Sprintf("%.*s", maxMessage, message), "\x00", "\uFFFD") // a panic's value may be any bytes
	problems := []fault.Problem{{Message: strings.ToValidUTF8(message, "\uFFFD")}}
	calls := slices.Compact(p.places(trace))
	for i, place := range calls[:min(len(calls), maxCalls)] {
		if i == 0 {
			problems[0].Place = place
		} else {
			problems = append(problems, fault.Problem{Place: place, Message: "called from here"})
		}
	}
	return &fault.Error{Kind: fault.Algorithm, Problems: problems}
}

// rejected turns the compiler's complaints into problems. There are few that the
// type checker has not made before it.
func (p *program) rejected(output string) error {
	e := &fault.Error{Kind: fault.Input}
	for line := range strings.Lines(output) {
		problem := fault.Problem{Message: strings.TrimSpace(line)}
		if places := p.places(line); len(places) > 0 {
			problem.Place = places[0]
			_, problem.Message, _ = strings.Cut(problem.Message, ": ")
		}
		if len(e.Problems) < maxProblems {
			e.Problems = append(e.Problems, problem)
		}
	}
	return e
}

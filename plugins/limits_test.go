package plugins_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"schedlab/fault"
	"schedlab/plugins"
	"schedlab/plugins/interpret"
	"schedlab/scenario"
)

func TestCallsNestToTheirLimit(t *testing.T) {
	r := newRunner(t, plugins.Interpret)
	for declarations, depth := range map[string]int{
		"func down(n int) { if n > 0 { down(n-1) } }":                                          interpret.MaxDepth - 10,
		"func down(n int) { var f func(int); f = func(n int) { if n != 0 { f(n-1) } }; f(n) }": interpret.MaxDepth - 10,
		"type own int\nfunc (n own) Schedule(g *broker.Grid) { if n != 0 { broker.Broker(n-1).Schedule(g) } }\n" +
			"func down(n own) { n.Schedule(nil) }": interpret.MaxDepth / 2,
	} {
		nested := func(n int) string {
			return probe(fmt.Sprintf("%s\nfunc observe(*broker.Grid) { down(%d) }", declarations, n))
		}
		printed(t, r, nested(depth))
		_, err := run(t, r, nested(interpret.MaxDepth))
		wantFault(t, err, fault.Algorithm, "stack overflow", fmt.Sprint(interpret.MaxDepth, " calls"))
	}
}

func TestLimitsHoldForOneGreatStep(t *testing.T) {
	for _, mode := range bothModes {
		r := newRunner(t, mode, plugins.Limits{Memory: 512 << 20, Log: 1000})
		for statement, mention := range map[string]string{
			`kept = make([]byte, 1<<30)`:                        "memory limit of 512 MiB",
			`println(string(make([]byte, 1000)))`:               "output limit of 1000 bytes",
			`g.Note(g.Waiting[0], string(make([]byte, 1<<40)))`: "memory limit",
		} {
			_, err := run(t, r, probe("var kept []byte\nfunc observe(g *broker.Grid) { "+statement+" }"))
			wantFault(t, err, fault.Algorithm, mention)
		}
		if log := printed(t, r, probe("func observe(*broker.Grid) { print(string(make([]byte, 1000))) }")); len(log) != 1000 {
			t.Errorf("%s: %d bytes were printed", mode, len(log))
		}
	}
}

func TestLimitsOfSources(t *testing.T) {
	r, text := newRunner(t, plugins.Interpret), probe("func observe(*broker.Grid) {}")
	printed(t, r, text+strings.Repeat(" ", plugins.MaxSource-len(text)))
	_, err := run(t, r, text+strings.Repeat(" ", plugins.MaxSource))
	wantFault(t, err, fault.Input, "mine.go", "limit of 1 MiB")

	s := twelveTasks(t)
	for i := range plugins.MaxSources {
		own := scenario.Algorithm{Name: "own.go", Source: fmt.Sprint(text, "//", i)}
		s.Testbed.Resources = append(s.Testbed.Resources, scenario.Resource{Name: fmt.Sprint("S", i), Machines: []scenario.Machine{{Speed: 1}}, Algorithm: own})
	}
	_, err = r.Run(t.Context(), resolve(t, s), scenario.Algorithm{Source: text})
	wantFault(t, err, fault.Input, "limit of 100 different sources")
}

// Each constant is twice as long as the last.
func TestASmallSourceThatIsTooMuchToCheck(t *testing.T) {
	text := "const c0 = \"x\"\n"
	for i := range 40 {
		text += fmt.Sprintf("const c%d = c%d + c%[2]d\n", i+1, i)
	}
	r := newRunner(t, plugins.Auto, plugins.Limits{Memory: plugins.LeastMemory})
	_, err := run(t, r, probe(text+"func observe(*broker.Grid) { println(len(c40)) }"))
	wantFault(t, err, fault.Input, "checking the source needed more than the memory limit of 256 MiB")
}

// Each type has twice as many parts as the last.
func TestASmallSourceThatTakesTooLongToCheck(t *testing.T) {
	plugins.LowerCheckTime(t, 100*time.Millisecond)
	text := "type a0 = int\ntype b0 = int\n"
	for i := range 60 {
		text += fmt.Sprintf("type a%d = func(a%d, a%[2]d)\ntype b%[1]d = func(b%[2]d, b%[2]d)\n", i+1, i)
	}
	_, err := run(t, newRunner(t, plugins.Auto), probe(text+"var _ a60 = b60(nil)\nfunc observe(*broker.Grid) {}"))
	wantFault(t, err, fault.Input, "checking the source did not finish within the time limit of 0.1 s")
}

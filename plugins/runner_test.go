package plugins_test

import (
	"strings"
	"sync"
	"testing"

	"schedlab/plugins"
	"schedlab/scenario"
)

// The programs of testdata/language are the parts of Go that random ones leave out.
func TestModesAgreeOnTheLanguage(t *testing.T) {
	interpreter, compiler := newRunner(t, plugins.Interpret), newRunner(t, plugins.Compile)
	eachProgram(t, "testdata/language", func(t *testing.T, _, declarations string) {
		sameLines(t, printed(t, interpreter, probe(declarations)), printed(t, compiler, probe(declarations)))
	})
}

func TestNoStateLeaksIntoTheNextRun(t *testing.T) {
	text := probe(`import ("fmt"; "math/rand/v2")
var calls int
var (
	seen, order = map[int]bool{}, []int{start()}
	next        = func() func() int { n := 0; return func() int { n++; return n } }()
	lazy   *int = nil
)
func start() int { calls++; return calls }
func init() { order = append(order, start()) }
func init() { order = append(order, -start()) }
func observe(g *broker.Grid) {
	fmt.Println(calls, len(seen), order, next(), lazy == nil, g.Resources[0].Speed)
	fmt.Println(rand.IntN(1e9), rand.N(int64(1e9)), g.Rand.IntN(1e9))
	seen[calls], lazy, g.Resources[0].Speed = true, new(int), 1
}`)
	var logs []string
	inBothModes(t, func(t *testing.T, r *plugins.Runner) {
		for range 3 {
			logs = append(logs, printed(t, r, text))
			sameLines(t, logs[len(logs)-1], logs[0])
		}
		if !strings.HasPrefix(logs[0], "3 0 [1 2 -3] 1 true 515\n") {
			t.Errorf("it printed %s", logs[0])
		}
		s := twelveTasks(t)
		s.Seed++
		if other, err := r.Run(t.Context(), resolve(t, s), scenario.Algorithm{Source: text}); err != nil || other.Log == logs[0] {
			t.Errorf("another seed gives the same numbers: %v", err)
		}
	})
}

func TestMapsGoByAscendingKey(t *testing.T) {
	text := probe(`import ("fmt"; "maps"; "slices")
func observe(g *broker.Grid) {
	lengths, names := map[*broker.Task]float64{}, map[string]int{}
	for _, t := range slices.Backward(g.Waiting) {
		lengths[t], names[t.ID] = t.Length, t.Index
	}
	for t := range lengths {
		fmt.Print(t.Index, " ")
		delete(lengths, g.Waiting[(t.Index+1)%12])
	}
	fmt.Println(slices.Collect(maps.Values(names)), new(int))
}`)
	inBothModes(t, func(t *testing.T, r *plugins.Runner) {
		sameLines(t, printed(t, r, text), "0 2 4 6 8 10 [0 1 2 3 4 5 6 7 8 9 10 11] 0xADDRESS\n")
	})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	text := probe("import . \"fmt\"\nimport r \"math/rand/v2\"\nvar a, _ = Sprint(`x\ny`), r.Int()\nfunc observe(*broker.Grid) { Println(a, probe{}); Printf(\"%T\", probe{}) }")
	text = "\ufeff" + strings.ReplaceAll(strings.Replace(text, "package mine", "package main", 1), "\n", "\r\n") + "// the end"
	inBothModes(t, func(t *testing.T, r *plugins.Runner) {
		sameLines(t, printed(t, r, text), "x\ny {}\nalgorithm.probe")
	})
}

func TestAutoCompilesWhatTheInterpreterCannotFinish(t *testing.T) {
	r := newRunner(t, plugins.Auto)
	for name, declarations := range map[string]string{
		"long": "func observe(*broker.Grid) { n := 0; for i := range 2_000_000_000 { n += i & 1 }; println(n > 0) }",
		"deep": "func down(n int) bool { return n == 0 || down(n-1) }\nfunc observe(*broker.Grid) { println(down(500_000)) }",
	} {
		outcome, err := run(t, r, probe(declarations))
		if err != nil || outcome.Mode != plugins.Compile || outcome.Log != "true\n" {
			t.Errorf("%s: mode %s printed %q: %v", name, outcome.Mode, outcome.Log, err)
		}
	}
}

func TestAutoCompilesAfterManyShortRuns(t *testing.T) {
	r, text := newRunner(t, plugins.Auto), probe("func observe(g *broker.Grid) { println(len(g.Waiting)) }")
	var workers sync.WaitGroup
	for range 3 {
		workers.Go(func() {
			for mode := plugins.Interpret; mode != plugins.Compile; {
				outcome, err := run(t, r, text)
				if mode = outcome.Mode; err != nil || outcome.Log != "12\n" {
					t.Errorf("mode %s printed %q: %v", mode, outcome.Log, err)
					return
				}
			}
		})
	}
	workers.Wait()
}

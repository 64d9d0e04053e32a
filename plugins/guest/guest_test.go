package guest_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"schedlab/broker"
	"schedlab/plugins/guest"
)

type level int

func (l level) String() string { return [...]string{"low", "high"}[l] }

type name string

type inner struct{ Level, level level }

type outer struct {
	inner
	Name  name
	Any   any
	Err   error
	list  []inner
	Table map[level]float32
	None  *inner
}

type label struct{ text string }

func (l *label) String() string { return l.text }

func TestPrintsAsFmtDoes(t *testing.T) {
	values := []any{
		nil, 3, int8(-3), uint16(9), 2.5, float32(0.1), true, "a b", name("n"), level(1), []level{0, 1}, [2]byte{65, 66},
		[]int(nil), map[string]int(nil), map[inner]bool{{1, 0}: true, {0, 1}: false}, []any{nil, 1, level(0)},
		outer{inner{1, 1}, "x", level(1), nil, []inner{{}}, map[level]float32{1: 0.1, 0: 2}, nil},
		&inner{}, &[]int{1}, (*inner)(nil), &label{"l"}, (*label)(nil),
	}
	formats := []string{
		"%v", "%+v", "%#v", "%d", "%s", "%q", "%x", "%6.2f", "%-8v|", "%05d", "%T", "%t", "%w", "100%% %v%", "", "%v %v", "%[1]v %[1]d",
	}
	for _, x := range values {
		for _, format := range formats {
			if got, want := guest.Sprintf(format, x), fmt.Sprintf(format, x); got != want {
				t.Errorf("%s of %#v: got %s, want %s", format, x, got, want)
			}
		}
		for _, y := range values {
			if got, want := guest.Sprint(x, y)+guest.Sprintln(x, y), fmt.Sprint(x, y)+fmt.Sprintln(x, y); got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	}
	if got, want := guest.Sprintf("%#v", []byte("hi")), "[]byte{0x68, 0x69}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := guest.Sprintf("%*.*f|%-*v|", 6, 1, float32(2), 5, level(0)); got != "   2.0|low  |" {
		t.Errorf("widths as arguments: %q", got)
	}
}

func TestPrintsNoAddress(t *testing.T) {
	n := 1
	got := guest.Sprintf("%v %p %d %v %v", &n, &n, []*int{&n}, []func(){t.Helper}, map[*int]int{&n: 2, new(int): 1})
	if want := "0xADDRESS 0xADDRESS [0xADDRESS] [0xADDRESS] map[0xADDRESS:1 0xADDRESS:2]"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestErrorfWraps(t *testing.T) {
	cause := errors.New("cause")
	if err := guest.Errorf("%v: %w", level(1), cause); err.Error() != "high: cause" || !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}

func TestMapsGoByAscendingKey(t *testing.T) {
	tasks := []*broker.Task{nil, {Index: 0}, {Index: 1}, {Index: 7}}
	type key struct {
		late bool
		task *broker.Task
	}
	var want []key
	m := map[key]int{}
	for _, late := range []bool{false, true} {
		for _, task := range tasks {
			want = append(want, key{late, task})
			m[key{late, task}] = 1
		}
	}
	if got := slices.Collect(guest.Keys(m)); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	byTask := map[*broker.Task]bool{tasks[0]: true, tasks[1]: true, tasks[2]: true, tasks[3]: true}
	if got := slices.Collect(guest.Keys(byTask)); !slices.Equal(got, tasks) {
		t.Errorf("got %v", got)
	}
}

func TestKeysWithoutOrderPanic(t *testing.T) {
	for _, keys := range []any{[]*int{new(1)}, []float64{math.NaN()}, []*broker.Task{{}, {}}} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("sorted %T", keys)
				}
			}()
			guest.Sort(keys)
		}()
	}
}

// BenchmarkRangeOverMap is one loop over 100 entries, for the usual kinds of key.
func BenchmarkRangeOverMap(b *testing.B) {
	type pair struct{ a, b int }
	timeRange(b, "int", func(i int) int { return i })
	timeRange(b, "own", func(i int) level { return level(i) })
	timeRange(b, "string", func(i int) string { return fmt.Sprint("R", i) })
	timeRange(b, "resource", func(i int) *broker.Resource { return &broker.Resource{Index: i} })
	timeRange(b, "struct", func(i int) pair { return pair{i % 7, i} })
}

func timeRange[K comparable](b *testing.B, name string, key func(int) K) {
	m := map[K]int{}
	for i := range 100 {
		m[key(i)] = i
	}
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			guest.All(m)(func(K, int) bool { return true })
		}
	})
}

package fault_test

import (
	"errors"
	"fmt"
	"testing"

	"schedlab/fault"
)

func TestProblemsLeaveOutWhatIsUnknown(t *testing.T) {
	for want, place := range map[string]fault.Place{
		"a.go:3:7: wrong":     {File: "a.go", Line: 3, Column: 7},
		"line 3: seed: wrong": {Line: 3, Key: "seed"},
		"a.yaml: seed: wrong": {File: "a.yaml", Key: "seed"},
		"wrong":               {},
	} {
		if got := fault.At(place, "wrong").Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestKindSurvivesWrapping(t *testing.T) {
	if kind := fault.KindOf(fmt.Errorf("saving: %w", fault.New(fault.Conflict, "changed"))); kind != fault.Conflict {
		t.Errorf("a wrapped conflict has kind %d", kind)
	}
	if kind := fault.KindOf(errors.New("disk")); kind != fault.Internal {
		t.Errorf("a plain error has kind %d", kind)
	}
}

func TestNearest(t *testing.T) {
	known := []string{"latency", "length", "bandwidth"}
	for typed, want := range map[string]string{"elngth": "length 1", "BANDWIDH": "bandwidth 1", "Latency": "latency 0"} {
		if word, edits := fault.Nearest(typed, known); fmt.Sprint(word, " ", edits) != want {
			t.Errorf("%s: got %s %d, want %s", typed, word, edits, want)
		}
	}
}

func TestUnknownListsTheChoicesWhenNoneIsNear(t *testing.T) {
	known := []string{"cost", "mean_wait"}
	for typed, want := range map[string]string{
		"cots":  `unknown metric "cots"; the nearest is "cost"`,
		"wait":  `unknown metric "wait"; the nearest is "mean_wait" (of cost, mean_wait)`,
		"price": `unknown metric "price"; the nearest is "cost" (of cost, mean_wait)`,
	} {
		if got := fault.Unknown("metric", typed, known); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

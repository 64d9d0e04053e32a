package generate

import (
	"math"
	"testing"
)

func TestPortableFunctionsAgreeWithTheLibrarys(t *testing.T) {
	for x := -700.0; x < 700; x += 0.37 {
		if got, want := exp(x), math.Exp(x); math.Abs(got/want-1) > 1e-15 {
			t.Errorf("exp(%v) = %v, want %v", x, got, want)
		}
		if got := log(math.Exp(x)); math.Abs(got-x) > 1e-15*max(1, math.Abs(x)) {
			t.Errorf("log(exp(%v)) = %v", x, got)
		}
	}
	if got := exp(log(0)); got != 0 {
		t.Errorf("exp(log(0)) = %v", got)
	}
}

package compile

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"schedlab/plugins/confine"
)

func TestMain(m *testing.M) {
	confine.Enter() // for a compiler, it does not return
	os.Exit(m.Run())
}

// wantRejection builds a small file whose last constant is a terabyte long.
func wantRejection(t *testing.T, mention string) {
	t.Helper()
	text := "package p\nconst c0 = \"x\"\n"
	for i := range 40 {
		text += fmt.Sprintf("const c%d = c%d + c%[2]d\n", i+1, i)
	}
	_, err := Build(t.Context(), []string{text + "var Text = c40"})
	if rejection, ok := errors.AsType[*RejectionError](err); !ok || !strings.Contains(rejection.Output, mention) {
		t.Errorf("got %v, want %q", err, mention)
	}
}

func TestCompilingHasATimeLimit(t *testing.T) {
	defer func(before time.Duration) { maxTime = before }(maxTime)
	maxTime = time.Millisecond
	wantRejection(t, "compiling took more than the limit of 0.001 s")
}

func TestCompilingHasAMemoryLimit(t *testing.T) {
	if err := confine.Available(); err != nil {
		t.Skip("skipped:", err)
	}
	defer func(before int64) { maxMemory = before }(maxMemory)
	maxMemory = 256 << 20
	wantRejection(t, "compiling needed more than the limit of 256 MiB")
}

//go:build !linux

package confine

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
)

// Available returns nil if the kernel can confine a process, or else why not.
func Available() error { return errors.New("confinement needs Linux, and this is " + runtime.GOOS) }

// Pipe is os.Pipe.
func Pipe() (r, w *os.File, err error) { return os.Pipe() }

// Widen does nothing: the size of a pipe is fixed here.
func Widen(*os.File) {}

func self() string {
	path, _ := os.Executable() // starting "" fails in its turn
	return path
}

func tie(*exec.Cmd) {}

func restrict(Policy) error { return nil }

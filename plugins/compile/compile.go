// Package compile builds users' files, with the engine, into a program that
// serves as a child. Builds are cached by their content.
//
// Only the compiler and the linker see a user's code, and they are confined to
// the kit and a folder of their own.
package compile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"schedlab/plugins/confine"
	"schedlab/plugins/source"
)

// The limits of the compiler and the linker, for one build. Tests lower them.
var (
	maxTime         = time.Minute
	maxMemory int64 = 2 << 30
)

// MaxStack is the bytes of stack that a compiled program may use.
const MaxStack = 256 << 20

// userFlags turn off two things that would let compiled code differ from
// interpreted: fused multiply-add, and slices whose first capacity depends on
// whether they escape.
var userFlags = []string{"-d=fmahash=qn", "-d=variablemakehash=qn", "-lang=" + source.GoVersion, "-complete", "-e"}

// RejectionError is the failure of a tool on a user's code.
type RejectionError struct{ Output string }

func (r *RejectionError) Error() string { return r.Output }

// Prepare does the slow part of the first build, which is the same for all.
func Prepare(ctx context.Context) error {
	t, err := findToolchain()
	if err == nil {
		_, err = t.kit(ctx)
	}
	return err
}

// Build returns the path of the program for some rewritten files.
func Build(ctx context.Context, files []string) (string, error) {
	t, err := findToolchain()
	if err != nil {
		return "", err
	}
	main := mainFile(len(files))
	name := digest(slices.Concat([]string{t.kitName(), main}, userFlags, files)...)
	folder, err := programs.entry(name, func(draft string) error {
		kit, err := t.kit(ctx)
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeoutCause(ctx, maxTime, &RejectionError{fmt.Sprintf("compiling took more than the limit of %g s", maxTime.Seconds())})
		defer cancel()
		return build{t, kit, draft}.all(ctx, files, main)
	})
	if _, isRejection := errors.AsType[*RejectionError](err); err != nil && !isRejection {
		return "", fmt.Errorf("building in the cache of compiled algorithms: %w", err)
	}
	return filepath.Join(folder, programName), err
}

const programName = "schedlab-child.exe" // Windows needs the ending, and others do not mind

func packageName(position int) string { return fmt.Sprint("algorithm", position) }

func mainFile(files int) string {
	var imports, programs strings.Builder
	for i := range files {
		fmt.Fprintf(&imports, "import %s %[1]q\n", packageName(i))
		fmt.Fprintf(&programs, "child.Program{Reset: %s.%s, New: %[1]s.New},", packageName(i), source.Reset)
	}
	return fmt.Sprintf("package main\nimport %q\n%sfunc main() { child.Serve(%d, %s) }\n", childPath, &imports, MaxStack, &programs)
}

type build struct {
	*toolchain
	kit, folder string
}

func (b build) all(ctx context.Context, files []string, main string) error {
	for i, text := range files {
		if err := b.compile(ctx, packageName(i), text, userFlags...); err != nil {
			return err
		}
	}
	if err := b.compile(ctx, "main", main); err != nil {
		return err
	}
	return b.tool(ctx, "link", "-L", b.kit, "-L", b.folder, "-linkmode=internal", "-s", "-w", "-o", programName, "main.a")
}

func (b build) compile(ctx context.Context, name, text string, flags ...string) error {
	if err := os.WriteFile(filepath.Join(b.folder, name+".go"), []byte(text), 0o600); err != nil {
		return err
	}
	args := []string{"-p", name, "-I", b.kit, "-I", b.folder, "-dwarf=false", "-pack", "-o", name + ".a"}
	return b.tool(ctx, "compile", slices.Concat(args, flags, []string{name + ".go"})...)
}

func (b build) tool(ctx context.Context, name string, args ...string) error {
	cmd := confine.Command(ctx, confine.Policy{
		Memory: maxMemory, Run: append([]string{filepath.Join(b.tools, name)}, args...),
		Read: []string{b.kit}, Write: []string{b.folder},
	})
	cmd.Dir, cmd.Env = b.folder, append(cmd.Env, b.env...)
	printed, complaints, err := output(cmd)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case confine.OutOfMemory(complaints):
		return &RejectionError{fmt.Sprintf("compiling needed more than the limit of %d MiB of memory", maxMemory>>20)}
	case name == "compile" && strings.Contains(printed, ".go:"): // and not a full disk
		return &RejectionError{printed}
	}
	return fmt.Errorf("%s: %w: %s", name, err, strings.TrimSpace(printed+complaints))
}

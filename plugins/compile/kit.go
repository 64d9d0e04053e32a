package compile

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"schedlab"
	"schedlab/plugins/source"
)

// A kit is a folder with the compiled engine and standard library, each package
// under its import path. It is made once for a release of the product and of Go.

const childPath = "schedlab/plugins/child"

// eachSource visits the embedded files that are not tests.
func eachSource(visit func(name string, text []byte) error) error {
	return fs.WalkDir(schedlab.Sources, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := schedlab.Sources.ReadFile(name)
		if err != nil {
			return err
		}
		return visit(name, text)
	})
}

var sourcesDigest = sync.OnceValue(func() string {
	parts := slices.Clone(source.Standard)
	_ = eachSource(func(name string, text []byte) error { // embedded files can be read
		parts = append(parts, name, string(text))
		return nil
	})
	return digest(parts...)
})

// WriteModule writes the engine into a folder, as the module schedlab.
func WriteModule(dir string) error {
	err := eachSource(func(name string, text []byte) error { return writeFile(filepath.Join(dir, name), text) })
	if err != nil {
		return err
	}
	module := "module schedlab\n\ngo " + strings.TrimPrefix(source.GoVersion, "go") + ".0\n"
	return writeFile(filepath.Join(dir, "go.mod"), []byte(module))
}

func writeFile(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}

func (t *toolchain) kitName() string {
	return digest(slices.Concat([]string{sourcesDigest(), t.version}, t.env, t.flags)...)
}

// making lets one kit be made at a time, since the next caller wants the same.
var making = make(chan struct{}, 1)

func (t *toolchain) kit(ctx context.Context) (string, error) {
	select {
	case making <- struct{}{}:
		defer func() { <-making }()
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
	return kits.entry(t.kitName(), func(draft string) error {
		// The module keeps its path, so that Go's cache keeps what an interrupted build did.
		module, err := modules.entry(sourcesDigest(), WriteModule)
		if err != nil {
			return err
		}
		list := []string{"list", "-export", "-deps", "-f", "{{if .Export}}{{.ImportPath}}={{.Export}}{{end}}"}
		listed, err := t.run(ctx, module, draft, slices.Concat(list, t.flags, source.Standard, []string{childPath})...)
		if err != nil {
			return err
		}
		return copyArchives(draft, listed)
	})
}

// copyArchives copies out of Go's cache, which removes what it has not used lately.
func copyArchives(kit, listed string) error {
	for line := range strings.Lines(listed) {
		path, file, ok := strings.Cut(strings.TrimSpace(line), "=")
		if !ok {
			continue
		}
		archive, err := os.ReadFile(file)
		if err != nil {
			return fmt.Errorf("reading the compiled package %s: %w", path, err)
		}
		if err := writeFile(filepath.Join(kit, path+".a"), archive); err != nil {
			return err
		}
	}
	return nil
}

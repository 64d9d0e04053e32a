package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"schedlab/algorithms"
	"schedlab/fault"
	"schedlab/formats"
	"schedlab/formats/tree"
	"schedlab/scenario"
	"schedlab/tabular"
)

// badPath words an error of a path that the user gave.
func badPath(verb string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return fault.New(fault.Input, "cannot %s %s: %v", verb, pathError.Path, pathError.Err)
	}
	return err
}

// readAlgorithm takes a stock algorithm's name or FILE.go, as a scenario does.
func readAlgorithm(name string) (scenario.Algorithm, error) {
	var a scenario.Algorithm
	if _, notStock := algorithms.Find(name); notStock != nil && !strings.HasSuffix(name, ".go") {
		for _, source := range []string{name + ".go", filepath.Join(name, filepath.Base(name)+".go")} {
			if _, err := os.Stat(source); err == nil {
				return a, fault.New(fault.Input, "%q is no stock algorithm; for your own, name its file: %s", name, source)
			}
		}
	}
	err := formats.Decode(tree.Text(name), "", &a, formats.Dir("."))
	return a, err
}

// checkWritable finds, before a long job, a path that its result could not be
// written to. It leaves the path as it was.
func checkWritable(path string) error {
	_, absent := os.Lstat(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return badPath("write", err)
	}
	if err = file.Close(); absent != nil {
		err = os.Remove(path)
	}
	return err
}

func writeFile(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return badPath("write", err)
	}
	return errors.Join(write(file), file.Close())
}

func warn(warnings ...string) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "warning:", tabular.Printable(warning))
	}
}

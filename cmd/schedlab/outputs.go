package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"schedlab/experiment"
	"schedlab/experiment/analysis"
	"schedlab/experiment/bundle"
	"schedlab/experiment/export"
	"schedlab/fault"
	"schedlab/report"
	"schedlab/tabular"
)

// outputFlags name the files that compare writes.
type outputFlags struct{ bundle, report, tables string }

func (f *outputFlags) runsFile() string { return filepath.Join(f.tables, "runs.csv") }

func (f *outputFlags) tableFiles(name string) (csv, latex string) {
	return filepath.Join(f.tables, name+".csv"), filepath.Join(f.tables, name+".tex")
}

// paths lists all the files that may be written.
func (f *outputFlags) paths() []string {
	paths := []string{f.bundle, f.report}
	if f.tables != "" {
		paths = append(paths, f.runsFile())
		for _, name := range analysis.TableNames {
			csv, latex := f.tableFiles(name)
			paths = append(paths, csv, latex)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// checkOutputs finds, before the runs, a file that cannot be written, or that would
// take the place of an input or of another output.
func (f *outputFlags) checkOutputs(inputs []string) error {
	if f.tables != "" {
		if err := os.MkdirAll(f.tables, 0o777); err != nil {
			return badPath("make", err)
		}
	}
	paths := f.paths()
	for i, path := range paths {
		same := func(other string) bool { return sameFile(path, other) }
		if slices.ContainsFunc(inputs, same) {
			return fault.New(fault.Input, "%s is an input of the experiment, and would be overwritten: write to another place", path)
		}
		if slices.ContainsFunc(paths[:i], same) {
			return fault.New(fault.Input, "%s would be written twice: give each output a name of its own", path)
		}
		if err := checkWritable(path); err != nil {
			return err
		}
	}
	return nil
}

// sameFile reports whether two paths lead to one file, which need not exist yet.
func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(first, second) && first.Mode().IsRegular()
	}
	a, errA = filepath.Abs(a)
	b, errB = filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}

func (f *outputFlags) writeFiles(plan *experiment.Plan, results *experiment.Results, q experiment.Question, a *analysis.Analysis) error {
	var errs []error
	write := func(path string, to func(io.Writer) error) { errs = append(errs, writeFile(path, to)) }
	if f.bundle != "" {
		write(f.bundle, func(w io.Writer) error { return bundle.Write(w, plan, results) })
	}
	if f.report != "" {
		write(f.report, func(w io.Writer) error { return report.Write(w, plan, results, q) })
	}
	if f.tables != "" {
		write(f.runsFile(), func(w io.Writer) error { return export.CSV(w, plan, results, true) })
		tables := a.Tables()
		for _, t := range tables {
			csv, latex := f.tableFiles(t.Name)
			write(csv, t.WriteCSV)
			write(latex, t.WriteLaTeX)
		}
		errs = append(errs, f.removeStale(tables))
	}
	return errors.Join(errs...)
}

// removeStale removes the tables of an earlier experiment that this one does not have, so
// that a paper cannot mix the two. A CSV or LaTeX file that stands alone is someone else's.
func (f *outputFlags) removeStale(written []tabular.Table) error {
	var errs []error
	for _, name := range analysis.TableNames {
		csv, latex := f.tableFiles(name)
		_, noCSV := os.Stat(csv)
		_, noLaTeX := os.Stat(latex)
		if noCSV == nil && noLaTeX == nil && !slices.ContainsFunc(written, func(t tabular.Table) bool { return t.Name == name }) {
			warn("removing " + csv + " and " + latex + ": this experiment has no such table")
			errs = append(errs, os.Remove(csv), os.Remove(latex))
		}
	}
	return errors.Join(errs...)
}

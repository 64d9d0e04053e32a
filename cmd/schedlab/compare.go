package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"schedlab/experiment"
	"schedlab/experiment/analysis"
	"schedlab/experiment/bundle"
	"schedlab/experiment/export"
	"schedlab/fault"
	"schedlab/formats"
	"schedlab/report"
)

type compareFlags struct {
	experimentFlags
	question               experiment.Question
	format                 string
	repetitions            int
	allMetrics             bool
	bundle, report, tables string
}

func compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:     "compare EXPERIMENT",
		Short:   "Run an experiment and say which algorithm wins",
		Example: "  schedlab compare examples/wgridsp/figure-11.yaml --report figure-11.html",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			plan, err := experiment.Load(args[0], formats.Dir("."))
			if err == nil && cmd.Flags().Changed("repetitions") {
				plan, err = plan.WithRepetitions(f.repetitions)
			}
			if err != nil {
				return err
			}
			return f.compare(cmd.Context(), plan)
		},
	}
	addChoice(cmd, &f.format, "format", "of the results; csv has a row for each run", "text", "json", "csv")
	flags := cmd.Flags()
	flags.StringVar(&f.question.Metric, "metric", "", "the `NAME` of what to compare (default the file's, or makespan)")
	flags.StringVar(&f.question.Baseline, "baseline", "", "the `ALGORITHM` to compare the others with (default the file's, or the first)")
	flags.StringVar(&f.question.Better, "better", "", "which `WAY` wins, lower or higher, for a metric that an algorithm records")
	flags.IntVar(&f.repetitions, "repetitions", 0, "how many, in place of the file's")
	flags.BoolVar(&f.allMetrics, "all-metrics", false, "give csv a column for every metric, not only the summary's")
	flags.StringVar(&f.bundle, "bundle", "", "write the inputs and results to one `FILE`, for reproduce")
	flags.StringVar(&f.report, "report", "", "write an HTML `FILE` with the charts and tables")
	flags.StringVar(&f.tables, "tables", "", "write the tables to a `FOLDER`, as CSV and LaTeX")
	f.add(cmd)
	return cmd
}

func (f *compareFlags) compare(ctx context.Context, plan *experiment.Plan) error {
	if err := errors.Join(plan.CheckQuestion(f.question), f.checkOutputs()); err != nil {
		return err
	}
	results, err := f.runAll(ctx, plan)
	if err != nil {
		return err
	}
	warn(report.Warnings(plan, results)...)
	a, err := analysis.Of(plan, results, f.question)
	if err != nil {
		return err
	}
	// No output's failure keeps the others from being written.
	written := f.writeFiles(plan, results, a)
	if err := results.CheckMetric(a.Metric.Name); err != nil && len(results.Failures) == 0 {
		return errors.Join(written, err)
	}
	return errors.Join(written, f.print(plan, results, a), failedRuns(results))
}

func (f *compareFlags) checkOutputs() error {
	if f.tables != "" {
		if err := os.MkdirAll(f.tables, 0o777); err != nil {
			return badPath("make", err)
		}
	}
	for _, path := range []string{f.bundle, f.report} {
		if path == "" {
			continue
		}
		if err := checkWritable(path); err != nil {
			return err
		}
	}
	return nil
}

func (f *compareFlags) print(plan *experiment.Plan, results *experiment.Results, a *analysis.Analysis) error {
	switch f.format {
	case "csv":
		return export.CSV(os.Stdout, plan, results, f.allMetrics)
	case "json":
		return export.JSON(os.Stdout, plan, results, a)
	}
	if times := report.ComputingTimes(plan, results); times != "" {
		fmt.Fprintln(os.Stderr, times)
	}
	return report.WriteAnalysis(os.Stdout, plan, a)
}

func (f *compareFlags) writeFiles(plan *experiment.Plan, results *experiment.Results, a *analysis.Analysis) error {
	var errs []error
	write := func(path string, to func(io.Writer) error) { errs = append(errs, writeFile(path, to)) }
	if f.bundle != "" {
		write(f.bundle, func(w io.Writer) error { return bundle.Write(w, plan, results) })
	}
	if f.report != "" {
		write(f.report, func(w io.Writer) error { return report.Write(w, plan, results, f.question) })
	}
	if f.tables != "" {
		write(filepath.Join(f.tables, "runs.csv"), func(w io.Writer) error { return export.CSV(w, plan, results, true) })
		for _, t := range a.Tables() {
			write(filepath.Join(f.tables, t.Name+".csv"), t.WriteCSV)
			write(filepath.Join(f.tables, t.Name+".tex"), t.WriteLaTeX)
		}
	}
	return errors.Join(errs...)
}

// failedRuns takes the gravest kind among the failures: the product's, then an algorithm's, then the input's.
func failedRuns(results *experiment.Results) error {
	if len(results.Failures) == 0 {
		return nil
	}
	kind := fault.Input
	for _, graver := range []fault.Kind{fault.Algorithm, fault.Internal} {
		if slices.ContainsFunc(results.Failures, func(f experiment.Failure) bool { return f.Kind == graver }) {
			kind = graver
		}
	}
	return fault.New(kind, "%d of %d runs failed", len(results.Failures), results.Count)
}

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"schedlab/experiment"
	"schedlab/experiment/analysis"
	"schedlab/experiment/export"
	"schedlab/fault"
	"schedlab/formats"
	"schedlab/report"
)

type compareFlags struct {
	experimentFlags
	outputFlags
	question    experiment.Question
	format      string
	repetitions int
	allMetrics  bool
}

func compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:     "compare EXPERIMENT",
		Short:   "Run an experiment and say which algorithm wins",
		Example: "  schedlab compare examples/wgridsp/figure-11.yaml --report figure-11.html",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var inputs []string
			plan, err := experiment.Load(args[0], func(path string) (io.ReadCloser, error) {
				inputs = append(inputs, path)
				return formats.Dir(".")(path)
			})
			if err == nil && cmd.Flags().Changed("repetitions") {
				plan, err = plan.WithRepetitions(f.repetitions)
			}
			if err == nil {
				err = errors.Join(plan.CheckQuestion(f.question), f.checkOutputs(inputs))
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
	_ = cmd.RegisterFlagCompletionFunc("metric", completeMetric) // the flag exists
	f.add(cmd)
	return cmd
}

func (f *compareFlags) compare(ctx context.Context, plan *experiment.Plan) error {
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
	written := f.writeFiles(plan, results, f.question, a)
	if err := results.CheckMetric(a.Metric.Name); err != nil && len(results.Failures) == 0 {
		return errors.Join(written, err)
	}
	return errors.Join(written, f.print(plan, results, a), failedRuns(results))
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

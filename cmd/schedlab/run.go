package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"schedlab/experiment"
	"schedlab/formats"
	"schedlab/plugins"
	"schedlab/report"
	"schedlab/scenario"
	"schedlab/tabular"
	"schedlab/units"
)

type runFlags struct {
	runnerFlags
	scenarioFlags
	algorithmFlags
	format                 string
	summary, printScenario bool
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [SCENARIO]",
		Short: "Run one simulation",
		Long:  "Run one simulation. Each flag overrides the scenario's part of the same name, and the scenario - is standard input.",
		Example: "  schedlab run examples/wgridsp/figure-10.yaml --algorithm mine.go\n" +
			"  schedlab run --application trace.swf.gz --algorithm easy --summary",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			single, err := f.read(cmd, args)
			if err != nil {
				return err
			}
			return f.run(cmd.Context(), single)
		},
	}
	flags := cmd.Flags()
	f.algorithmFlags.add(cmd)
	f.scenarioFlags.add(cmd)
	addChoice(cmd, &f.format, "format", "of the result; csv and evalys have a row for each task", "text", "json", "csv", "evalys")
	flags.BoolVar(&f.summary, "summary", false, "leave the rows of the tasks out")
	flags.BoolVar(&f.printScenario, "print-scenario", false, "print the whole scenario as JSON, generated parts included, and do not run it")
	f.runnerFlags.add(cmd)
	return cmd
}

func (f *runFlags) run(ctx context.Context, single *experiment.Single) error {
	runner := plugins.NewRunner(f.options())
	defer runner.Close()
	if err := f.choose(ctx, runner, &single.Scenario.Algorithm); err != nil {
		return err
	}
	drawn, err := single.Generated()
	if err != nil {
		return err
	}
	s, err := drawn.Resolve()
	switch {
	case err != nil:
		return single.Locate(err)
	case f.printScenario:
		return formats.WriteJSON(os.Stdout, drawn)
	case s.Algorithm.Name == "":
		return errNoAlgorithm
	}
	deferCollection(s.Application.Tasks.Len)
	outcome, err := experiment.Simulate(ctx, runner, s, s.Algorithm)
	if err != nil {
		fmt.Fprint(os.Stderr, report.Log(lastOf(outcome.Log)))
		return single.Locate(err)
	}
	if outcome.Mode != plugins.Stock {
		fmt.Fprintf(os.Stderr, "%s ran in mode %s, in %s\n",
			tabular.Printable(s.Algorithm.Name), outcome.Mode, units.Show(outcome.Elapsed.Seconds(), units.Time))
	}
	for _, warning := range outcome.Result.Records.Warnings() {
		warn(s.Algorithm.Name + ": " + warning)
	}
	return f.write(s, outcome)
}

// lastOf returns the end of a failed run's log, which must not bury the reason.
func lastOf(log string) string {
	const shown = 4000
	if len(log) <= shown {
		return log
	}
	return "…" + log[len(log)-shown:]
}

func (f *runFlags) write(s *scenario.Resolved, o *experiment.Outcome) error {
	switch f.format {
	case "text":
		return report.WriteRun(os.Stdout, s, o, !f.summary)
	case "json":
		return formats.WriteResultJSON(os.Stdout, s, o.Result, o.Summary, !f.summary)
	}
	fmt.Fprint(os.Stderr, report.Log(o.Result.Log)) // a table has no place for it
	switch {
	case f.summary:
		return formats.WriteSummaryCSV(os.Stdout, o.Summary)
	case f.format == "evalys":
		return formats.WriteEvalys(os.Stdout, s, o.Result)
	}
	return formats.WriteResultCSV(os.Stdout, s, o.Result)
}

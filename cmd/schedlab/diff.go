package main

import (
	"context"
	"fmt"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"schedlab/experiment"
	"schedlab/explain"
	"schedlab/plugins"
	"schedlab/report"
	"schedlab/tabular"
)

type diffFlags struct {
	runnerFlags
	scenarioFlags
	rivals      rivalFlags
	from, steps uint32
	format      string
}

func diffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff [SCENARIO] A B",
		Short: "Show where two algorithms part on one scenario",
		Long: "Run two algorithms, each a stock name or FILE.go, on one scenario. Show the first decision that differs,\n" +
			"those that follow it, and the tasks that gain and lose most. The scenario and its flags are those of run.",
		Example: "  schedlab diff case.json mine.go max-min\n" +
			"  schedlab diff --application trace.swf.gz fcfs easy --from 200 --steps 50",
		Args:              cobra.RangeArgs(2, 3),
		ValidArgsFunction: completeScenarioThenAlgorithms,
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, names := args[:len(args)-2], args[len(args)-2:]
			single, err := f.read(cmd, paths)
			if err != nil {
				return err
			}
			return f.diff(cmd.Context(), single, names)
		},
	}
	cmd.Flags().Uint32Var(&f.from, "from", 0, "list decisions from the one numbered `N` (default the first that differs)")
	cmd.Flags().Uint32Var(&f.steps, "steps", 10, "list at most `N` decisions")
	addChoice(cmd, &f.format, "format", "of the answer", "text", "json")
	f.rivals.add(cmd)
	f.scenarioFlags.add(cmd)
	f.runnerFlags.add(cmd)
	return cmd
}

func (f *diffFlags) diff(ctx context.Context, single *experiment.Single, names []string) error {
	runner := plugins.NewRunner(f.options())
	defer runner.Close()
	algorithms, err := f.rivals.choose(ctx, runner, names, single.Scenario.Algorithm)
	if err != nil {
		return err
	}
	s, err := resolve(single)
	if err != nil {
		return err
	}
	var runs [2]*explain.Run
	var errs [2]error
	var both sync.WaitGroup
	for i, algorithm := range algorithms {
		both.Go(func() { runs[i], errs[i] = explain.Trace(ctx, runner, s, algorithm) })
	}
	both.Wait()
	for i, err := range errs {
		if err != nil {
			return fmt.Errorf("under %s:\n%w", tabular.Printable(algorithms[i].Name), single.Locate(err))
		}
	}
	pair := explain.Pair{A: runs[0], B: runs[1]}
	diff := pair.WithSteps(pair.Diff(), int(f.from), int(f.steps))
	if f.format == "json" {
		return printJSON(diff)
	}
	return report.WriteDiff(os.Stdout, diff)
}

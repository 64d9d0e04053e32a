package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"schedlab/challenge"
	"schedlab/fault"
	"schedlab/formats"
	"schedlab/plugins"
	"schedlab/report"
	"schedlab/scenario"
	"schedlab/tabular"
	"schedlab/units"
)

type challengeFlags struct {
	runnerFlags
	challenge.Challenge
	rivals           rivalFlags
	testbed, brokers string
	patience         float64
}

func challengeCommand() *cobra.Command {
	f := challengeFlags{patience: 60}
	cmd := &cobra.Command{
		Use:   "challenge A [B]",
		Short: "Find a small scenario on which A loses to B, or fails",
		Long: "Search for the scenario on which A does worst against B, shrink it, and print it as JSON. A scenario on\n" +
			"which either panics or stalls comes before any loss; without B, only those are sought. If nothing is\n" +
			"found, the exit status is 1.\n\nThe keys of --vary, with their default ranges:\n" + keysHelp(),
		Example: "  schedlab challenge mine.go max-min > case.json\n" +
			"  schedlab challenge fcfs easy --metric mean_wait --vary submit --vary cores=1..8",
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: completeAlgorithm,
		RunE:              func(cmd *cobra.Command, args []string) error { return f.search(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.testbed, "testbed", "", "a `FILE` of resources, which every scenario has (default: they vary too)")
	f.Seed, f.Cores = 1, runtime.GOMAXPROCS(0)
	flags.Var(whole{&f.Seed}, "seed", "seeds the search, and is the seed of its scenarios")
	flags.StringVar(&f.Metric, "metric", "makespan", "the `NAME` of the metric by which A should lose")
	flags.IntVar(&f.Tasks, "tasks", challenge.DefaultTasks, "at most `N` tasks")
	flags.IntVar(&f.Resources, "resources", challenge.DefaultResources, "at most `N` resources, unless a testbed is given")
	flags.StringSliceVar(&f.Vary, "vary", nil, "what varies besides length, as `KEY[=LOW..HIGH]`; repeatable (default more and more, until A loses)")
	flags.IntVar(&f.Trials, "trials", challenge.DefaultTrials, "try `N` scenarios of each kind")
	flags.Var(amount{&f.patience, units.Time}, "patience", "real time after which to stop searching, and shrink what was found")
	addChoice(cmd, &f.brokers, "brokers", "of every scenario", string(scenario.Central), string(scenario.PerUser), string(scenario.PerResource))
	_ = cmd.RegisterFlagCompletionFunc("metric", completeMetric) // the flag exists
	f.rivals.add(cmd)
	f.add(cmd)
	return cmd
}

func keysHelp() string {
	var help strings.Builder
	for _, k := range challenge.Keys() {
		fmt.Fprintf(&help, "  %-10s %-22s %s\n", k.Name, k.Range(), k.Doc)
	}
	return help.String()
}

func (f *challengeFlags) search(ctx context.Context, names []string) error {
	runner := plugins.NewRunner(f.options())
	defer runner.Close()
	if err := f.complete(ctx, runner, names); err != nil {
		return err
	}
	defer runtime.KeepAlive(ballast())
	bar := newBar(-1, "searching")
	f.Watch = func(p challenge.Progress) {
		if p.Done%100 == 1 {
			bar.Describe(tabular.Printable(strings.TrimSuffix(p.Stage+"; "+p.Best, "; ")))
		}
		_ = bar.Add(1) // a bar that cannot be drawn harms no result
	}
	found, err := f.Search(ctx, runner)
	_ = bar.Finish()
	switch {
	case err != nil:
		return err
	case found.Scenario == nil:
		return fault.New(fault.Internal, "%s", tabular.Printable(found.Text))
	}
	fmt.Fprint(os.Stderr, report.Log(found.Text+"\n"+(&fault.Error{Problems: found.Failure}).Error()))
	return formats.WriteJSON(os.Stdout, found.Scenario)
}

// complete fills in the parts of the challenge that are not flags as they stand.
func (f *challengeFlags) complete(ctx context.Context, runner *plugins.Runner, names []string) error {
	if min(f.Tasks, f.Resources, f.Trials) == 0 {
		return fault.New(fault.Input, "--tasks, --resources and --trials must be at least 1")
	}
	algorithms, err := f.rivals.choose(ctx, runner, names, scenario.Algorithm{})
	if err != nil {
		return err
	}
	f.A, f.B, f.Patience = algorithms[0], algorithms[1], time.Duration(min(f.patience, 1e9)*float64(time.Second))
	if f.Brokers = scenario.Brokers(f.brokers); f.Brokers == scenario.Central {
		f.Brokers = "" // the default, which a scenario leaves out
	}
	if f.testbed == "" {
		return nil
	}
	doc, err := formats.ReadFile(formats.Testbed, f.testbed)
	if err != nil {
		return err
	}
	warn(doc.Warnings...)
	f.Testbed = &doc.Scenario.Testbed
	return doc.Locate(f.Testbed.Check())
}

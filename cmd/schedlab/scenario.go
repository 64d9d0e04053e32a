package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"schedlab/broker"
	"schedlab/experiment"
	"schedlab/fault"
	"schedlab/formats"
	"schedlab/formats/tree"
	"schedlab/plugins"
	"schedlab/scenario"
)

// scenarioFlags override parts of the scenario that a command is given.
type scenarioFlags struct {
	testbed, application, storage string
	seed                          uint64
}

func (f *scenarioFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.testbed, "testbed", "", "a `FILE` of resources, in any supported format")
	flags.StringVar(&f.application, "application", "", "a `FILE` of tasks, in any supported format")
	flags.StringVar(&f.storage, "storage", "", "a `FILE` with a table of storage nodes")
	f.seed = 1
	flags.Var(whole{&f.seed}, "seed", "seeds generators, failures and the algorithm")
}

// read returns the scenario that args names, if it names one, with the flags applied.
func (f *scenarioFlags) read(cmd *cobra.Command, args []string) (*experiment.Single, error) {
	stop := context.AfterFunc(cmd.Context(), func() { os.Exit(1) }) // nothing else interrupts a read
	defer stop()
	single, err := f.readFiles(cmd, args)
	if err == nil && cmd.Flags().Changed("seed") {
		single.Scenario.Seed = f.seed
	}
	return single, err
}

// resolve draws what a scenario generates, and resolves it.
func resolve(single *experiment.Single) (*scenario.Resolved, error) {
	drawn, err := single.Generated()
	if err != nil {
		return nil, err
	}
	s, err := drawn.Resolve()
	return s, single.Locate(err)
}

// readFiles puts the scenario together from its file and the flags that name files.
func (f *scenarioFlags) readFiles(cmd *cobra.Command, args []string) (*experiment.Single, error) {
	if len(args) == 0 && f.application == "" {
		return nil, fault.New(fault.Input, "give a scenario or --application; see '%s --help'", cmd.CommandPath())
	}
	single := &experiment.Single{Document: formats.New()}
	var err error
	if len(args) > 0 {
		if single, err = readSingle(args[0]); err != nil {
			return nil, err
		}
	}
	for _, given := range []struct {
		part formats.Part
		path string
	}{{formats.Testbed, f.testbed}, {formats.Application, f.application}, {formats.Storage, f.storage}} {
		if given.path == "" {
			continue
		}
		doc, err := formats.ReadFile(given.part, given.path)
		if err != nil {
			return nil, err
		}
		if given.part == formats.Application && len(args) == 0 {
			f.takeTestbed(single, doc)
		}
		single.Use(given.part, doc)
	}
	warn(single.Warnings...)
	if !single.Has(formats.Application) && single.Root.Kind == tree.Null {
		return nil, fault.New(fault.Input, "%s holds no application: give one with --application", args[0])
	}
	if !single.Has(formats.Application) && single.Generate == nil {
		warn("the scenario has no application, so there are no tasks; --application gives one")
	}
	return single, nil
}

// takeTestbed lets a whole scenario that is given as --application bring its testbed, as a
// trace does, and names the settings that it does not bring.
func (f *scenarioFlags) takeTestbed(single *experiment.Single, application *formats.Document) {
	if f.testbed == "" && f.storage == "" && application.Has(formats.Testbed|formats.Storage) {
		single.Use(formats.Testbed, application)
		single.Warnings = nil // They come again with the application.
	}
	var unused []string
	for member := range application.Root.Without("testbed", "storage", "application", "algorithm").Children {
		if member.Key != "seed" || application.Scenario.Seed != f.seed {
			unused = append(unused, member.Key)
		}
	}
	if len(unused) > 0 {
		warn(fmt.Sprintf("%s: %s not used; to use all of it, give it as the scenario, without --application",
			f.application, strings.Join(unused, ", ")))
	}
}

func readSingle(path string) (*experiment.Single, error) {
	if path == "-" {
		return experiment.ReadSingle("standard input", os.Stdin, formats.Dir("."))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, badPath("read", err)
	}
	defer file.Close()
	return experiment.ReadSingle(path, file, formats.Dir(filepath.Dir(path)))
}

// algorithmFlags choose an algorithm and its parameters.
type algorithmFlags struct {
	algorithm string
	params    []string
}

var errNoAlgorithm = fault.New(fault.Input, "no algorithm is chosen: give --algorithm, or the key `algorithm` in the scenario")

func (f *algorithmFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.algorithm, "algorithm", "", "a stock algorithm's `NAME`, or FILE.go")
	_ = cmd.RegisterFlagCompletionFunc("algorithm", completeAlgorithm) // the flag exists
	flags.StringArrayVar(&f.params, "param", nil, "a parameter of the algorithm, as `KEY=VALUE`; repeatable")
}

// rivalFlags choose the algorithms A and B, which the arguments name.
type rivalFlags [2]algorithmFlags

func (f *rivalFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f[0].params, "param-a", nil, "a parameter of A, as `KEY=VALUE`; repeatable")
	cmd.Flags().StringArrayVar(&f[1].params, "param-b", nil, "a parameter of B, as `KEY=VALUE`; repeatable")
}

// choose returns the named algorithms, each as if it replaced a scenario's.
func (f *rivalFlags) choose(ctx context.Context, runner *plugins.Runner, names []string, replaced scenario.Algorithm) (rivals [2]scenario.Algorithm, err error) {
	for i, name := range names {
		if name == "" {
			return rivals, fault.New(fault.Input, "an algorithm's name is empty")
		}
		f[i].algorithm, rivals[i] = name, replaced
		if err := f[i].choose(ctx, runner, &rivals[i]); err != nil {
			return rivals, err
		}
	}
	return rivals, nil
}

// choose applies the flags to a scenario's algorithm. Another algorithm keeps those of the
// scenario's parameters that it declares.
func (f *algorithmFlags) choose(ctx context.Context, runner *plugins.Runner, a *scenario.Algorithm) error {
	params := map[string]string{}
	maps.Copy(params, a.Params)
	if f.algorithm != "" {
		var err error
		if *a, err = readAlgorithm(f.algorithm); err != nil {
			return err
		}
		if err := dropUndeclared(ctx, runner, *a, params); err != nil {
			return err
		}
	}
	for _, param := range f.params {
		key, value, found := strings.Cut(param, "=")
		if !found || key == "" {
			return fault.New(fault.Input, "--param %q is not KEY=VALUE", param)
		}
		params[key] = value
	}
	a.Params = params
	return nil
}

func dropUndeclared(ctx context.Context, runner *plugins.Runner, a scenario.Algorithm, params map[string]string) error {
	if len(params) == 0 {
		return nil
	}
	declared, err := runner.Check(ctx, a)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if !slices.ContainsFunc(declared, func(p broker.Param) bool { return p.Name == name }) {
			warn(fmt.Sprintf("%s has no parameter %s, so the scenario's is left out", a.Name, name))
			delete(params, name)
		}
	}
	return nil
}

package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"schedlab/experiment/bundle"
	"schedlab/fault"
	"schedlab/tabular"
)

func reproduceCommand() *cobra.Command {
	var f experimentFlags
	cmd := &cobra.Command{
		Use:   "reproduce BUNDLE",
		Short: "Run a bundle again and confirm its results",
		Long:  "Run a bundle again. The exit status is 0 only if every result is the same, bit for bit.",
		Args:  cobra.ExactArgs(1),
		RunE:  func(cmd *cobra.Command, args []string) error { return reproduce(cmd.Context(), &f, args[0]) },
	}
	f.add(cmd)
	return cmd
}

func reproduce(ctx context.Context, f *experimentFlags, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return badPath("read", err)
	}
	b, err := bundle.Read(data)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	switch there, here := b.Platform, bundle.ThisPlatform(); {
	case there.Release != here.Release:
		warn(fmt.Sprintf("the bundle was made with schedlab %s, and this is %s", there.Release, here.Release))
	case there.Arch != here.Arch:
		warn(fmt.Sprintf("the architectures differ (%s in the bundle, %s here), and so may the last bits of results", there.Arch, here.Arch))
	case there.Go != here.Go:
		warn(fmt.Sprintf("the bundle was made with %s, and this schedlab with %s", there.Go, here.Go))
	}
	results, err := f.runAll(ctx, b.Plan)
	if err != nil {
		return err
	}
	switch outcome := b.Compare(results); {
	case outcome.Runs == 0:
		return fault.New(fault.Input, "%s holds no finished run to confirm", path)
	case outcome.Different > 0:
		fmt.Printf("The first difference is in %s\n", tabular.Printable(outcome.First))
		return fault.New(fault.Internal, "not reproduced: %d of %d runs differ", outcome.Different, outcome.Runs)
	default:
		fmt.Printf("Reproduced: all %d runs are the same, bit for bit.\n", outcome.Runs)
		return nil
	}
}

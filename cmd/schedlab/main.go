// Command schedlab simulates and compares scheduling algorithms, on the command
// line or as a web platform. This package holds flags and exit statuses only.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"schedlab/fault"
	"schedlab/plugins"
	"schedlab/report"
)

// commands makes the subcommands. Each stands in a file of its name.
var commands = []func() *cobra.Command{
	runCommand, compareCommand, reproduceCommand, explainCommand, diffCommand, challengeCommand, checkCommand, newCommand,
	serveCommand, workerCommand, resetPasswordCommand, backupCommand, restoreCommand,
}

func main() {
	plugins.Main()
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	if err := execute(ctx); err != nil {
		fmt.Fprint(os.Stderr, report.Log(err.Error()))
		os.Exit(exitStatus(err))
	}
}

// execute runs the command that the arguments name.
func execute(ctx context.Context) error {
	started := false
	root := &cobra.Command{
		Use:              "schedlab",
		Short:            "Simulate and compare scheduling algorithms",
		Version:          version(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { started = true },
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err != nil && !started:
		return fault.New(fault.Input, "%v\n%sSee '%s --help'.", err, usageOf(cmd), cmd.CommandPath())
	case err != nil && ctx.Err() != nil:
		return fault.New(fault.Internal, "interrupted")
	}
	return err
}

// usageOf gives a line with the arguments that a subcommand takes.
func usageOf(cmd *cobra.Command) string {
	if !cmd.Runnable() {
		return ""
	}
	return "Usage: " + cmd.UseLine() + "\n"
}

// exitStatus tells a script whose fault an error is.
func exitStatus(err error) int {
	switch fault.KindOf(err) {
	case fault.Input, fault.Limit, fault.NotFound:
		return 2
	case fault.Algorithm:
		return 3
	default:
		return 1
	}
}

package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"schedlab/plugins"
	"schedlab/report"
)

func checkCommand() *cobra.Command {
	var f runnerFlags
	cmd := &cobra.Command{
		Use:               "check FILE.go",
		Short:             "Compile an algorithm and list its parameters",
		Long:              "Compile an algorithm and list its parameters. Errors are given as FILE:LINE:COL: message. A stock algorithm's name works too.",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeAlgorithm,
		RunE: func(cmd *cobra.Command, args []string) error {
			a, err := readAlgorithm(args[0])
			if err != nil {
				return err
			}
			params, err := plugins.Check(cmd.Context(), a, f.options())
			if err != nil {
				return err
			}
			fmt.Printf("%s: ok\n", a.Name)
			if len(params) == 0 {
				return nil
			}
			return report.WriteParams(os.Stdout, params)
		},
	}
	f.add(cmd)
	return cmd
}

package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"schedlab/plugins"
)

func newCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "new NAME",
		Short: "Make a folder in which to write an algorithm",
		Long:  "Make a folder with an algorithm, a test and a scenario. An editor's completion and go test work in it, with no network.",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			folder := strings.TrimSuffix(args[0], ".go")
			if err := plugins.Scaffold(folder); err != nil {
				return err
			}
			fmt.Printf("Made the folder %s. In it, try:\n\n  schedlab run scenario.yaml\n  go test\n", folder)
			return nil
		},
	}
}

package main

import (
	"strings"

	"github.com/spf13/cobra"

	"schedlab/algorithms"
	"schedlab/experiment/metrics"
)

// completeAlgorithm offers the stock algorithms and, where none fits, Go files.
func completeAlgorithm(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	for _, stock := range algorithms.All() {
		if strings.HasPrefix(stock.Name, typed) {
			names = append(names, cobra.CompletionWithDesc(stock.Name, stock.Summary))
		}
	}
	if len(names) == 0 {
		return []cobra.Completion{"go"}, cobra.ShellCompDirectiveFilterFileExt
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// completeScenarioThenAlgorithms offers files first, unless a flag has given the tasks.
func completeScenarioThenAlgorithms(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 0 && !cmd.Flags().Changed("application") {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return completeAlgorithm(cmd, args, typed)
}

// completeMetric offers the built-in metrics.
func completeMetric(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	for _, m := range metrics.All() {
		names = append(names, m.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

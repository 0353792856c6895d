package main

import (
	"github.com/boardmill/boardmill/pipeline"
	"github.com/spf13/cobra"
)

func (a *app) resumeCommand() *cobra.Command {
	var config pipeline.Config
	cmd := &cobra.Command{
		Use:   "resume DIR",
		Short: "Finish a run, or retry its unsolved boards",
		Long: `Solve the boards of a run that have no row yet, whatever stopped it.

With --retry, also solve its timeouts and failures again, and rebuild damaged parts.
A retry never leaves a row with worse bounds.`,
		Example: `  boardmill resume runs/night
  boardmill resume runs/night --retry --timeout 10m`,
		Args:              arguments("DIR"),
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			config.Dir = args[0]
			return a.work(cmd, config)
		},
	}
	cmd.Flags().BoolVar(&config.Retry, "retry", false, "also take unsolved rows and damaged parts again")
	addSolvingFlags(cmd, &config.Solving)
	addShardFlag(cmd, &config.Shard)
	return cmd
}

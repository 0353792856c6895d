package main

import (
	"github.com/boardmill/boardmill/cmd/internal/slurm"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/spf13/cobra"
)

func (a *app) resumeCommand() *cobra.Command {
	var config pipeline.Config
	var slurmTask bool
	cmd := &cobra.Command{
		Use:   "resume DIR",
		Short: "Finish a run, or retry its unsolved boards",
		Long: `Go on with a run in the round where it stopped, whatever stopped it.

With --retry, also give its timeouts and failures another --timeout, and rebuild
damaged parts. A board goes on from what it had reached. Give the same command
again to finish a retry that was stopped.`,
		Example: `  boardmill resume runs/night
  boardmill resume runs/night --retry --timeout 10m,1h --for 8h`,
		Args:              arguments("DIR"),
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			config.Dir = args[0]
			if !slurmTask {
				_, err := a.work(cmd, config)
				return err
			}
			task := slurm.Task{Dir: config.Dir, Shard: config.Shard, Note: a.note}
			return task.Run(cmd.Context(), func() (bool, error) {
				summary, err := a.work(cmd, config)
				return summary.Attempted+summary.Saves > 0, err
			})
		},
	}
	cmd.Flags().BoolVar(&config.Retry, "retry", false, "also take unsolved rows and damaged parts again")
	addRunSolvingFlags(cmd, &config)
	addProcessFlags(cmd, &config)
	cmd.Flags().BoolVar(&slurmTask, "slurm-task", false,
		"for submit's script: wait for the shard's lock, and fail when stopped twice without progress")
	cobra.CheckErr(cmd.Flags().MarkHidden("slurm-task"))
	return cmd
}

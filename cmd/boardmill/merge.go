package main

import (
	"context"
	"fmt"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/stats"
	"github.com/spf13/cobra"
)

func (a *app) mergeCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "merge DIR... -o OUT",
		Short: "Join copies or shards of one run",
		Long: `Make OUT the run with every row of any DIR, for machines that share no disk.

The DIRs are copies or shards of one run, and stay as they are. Their -n may differ.
Where two have a board, OUT gets the better bounds. OUT appears whole or not at all.`,
		Example:           `  boardmill merge runs/laptop runs/desktop -o runs/night`,
		Args:              folders,
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.merge(cmd.Context(), args, out); err != nil {
				return err
			}
			return a.describeMerged(cmd.Context(), out)
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "the merged run's folder, `OUT`: new or empty")
	cobra.CheckErr(cmd.MarkFlagDirname("output"))
	return cmd
}

func (a *app) merge(ctx context.Context, dirs []string, out string) error {
	if err := checkOutFolder(out); err != nil {
		return err
	}
	merge := data.Merge{Note: a.note}
	for _, dir := range dirs {
		run, err := data.Open(dir)
		if err != nil {
			return err
		}
		merge.Runs = append(merge.Runs, run)
	}
	display := a.progress()
	merge.Progress = display.Update
	err := merge.Into(ctx, out)
	display.Close()
	a.sayIfStopped(out, err)
	return err
}

// describeMerged counts what is on the disk.
func (a *app) describeMerged(ctx context.Context, out string) error {
	run, err := data.Open(out)
	if err != nil {
		return err
	}
	summary, err := stats.Summarize(ctx, run, "run")
	if err != nil {
		return err
	}
	all := stats.Pool(summary.Groups...)
	_, err = fmt.Fprint(a.stdout, countsLine(out, all.Solved, all.Timeout, all.Failed))
	if !summary.Finished() {
		a.note(unfinished(run, summary.Planned-summary.Boards))
	}
	return err
}

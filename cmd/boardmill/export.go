package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/export"
	"github.com/boardmill/boardmill/solver"
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

func (a *app) exportCommand() *cobra.Command {
	var options export.Options
	var out string
	cmd := &cobra.Command{
		Use:   "export DIR -o OUT",
		Short: "Turn a run's solved boards into a dataset",
		Long: `Write the solved rows of a run to the folder OUT, which appears whole or not at all.

A board's rotations and reflections form its class. --split keeps each class in one
split, so a test set holds no turned or mirrored copy of a training board.`,
		Example: `  boardmill export runs/night -o dataset --unique --split train=80,validation=10,test=10
  boardmill export runs/night -o tests --format judge`,
		Args:              arguments("DIR"),
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch out {
			case "":
				return &solver.InputError{Cause: "-o OUT is missing: name a new or empty folder for the dataset"}
			case "-":
				return &solver.InputError{Place: "-o", Cause: `found "-", expected a new or empty folder: a dataset cannot go to stdout`}
			}
			return a.export(cmd.Context(), args[0], out, options)
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVarP(&out, "output", "o", "", "the dataset's folder, `OUT`: new or empty")
	cmd.Flags().StringVar(&options.Format, "format", "parquet", "the `FORMAT`: parquet, jsonl, csv or judge")
	cmd.Flags().BoolVar(&options.Unique, "unique", false, "keep only the lowest id of each class")
	addSetting(cmd, &options.Split, "split", "NAME=SHARE,...", "the splits, with percentages that add up to 100 (default train=100)")
	cobra.CheckErr(cmd.MarkFlagDirname("output"))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format",
		cobra.FixedCompletions([]cobra.Completion{"parquet", "jsonl", "csv", "judge"}, cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

func (a *app) export(ctx context.Context, dir, out string, options export.Options) error {
	run, err := data.Open(dir)
	if err != nil {
		return err
	}
	display := a.progress()
	options.Progress = display.Update
	summary, err := export.Write(ctx, run, out, options)
	display.Close()
	if errors.Is(err, context.Canceled) {
		_, _ = fmt.Fprintf(a.stderr, "Stopped; nothing was written to %s.\n", out)
	}
	if err != nil {
		return err
	}
	var text bytes.Buffer
	fmt.Fprintf(&text, "%s: %s\n", out, counted(summary.Rows(), "row"))
	for _, split := range summary.Splits {
		if len(summary.Splits) > 1 {
			fmt.Fprintf(&text, "  %s: %s\n", split.Name, humanize.Comma(split.Rows))
		}
	}
	text.WriteString(leftOut(summary))
	if _, err := text.WriteTo(a.stdout); err != nil {
		return err
	}
	a.noteExportCaveats(run, summary)
	return nil
}

func leftOut(summary *export.Summary) string {
	var reasons []string
	if summary.Duplicates > 0 {
		reasons = append(reasons, counted(summary.Duplicates, "duplicate"))
	}
	if summary.Timeout > 0 {
		reasons = append(reasons, humanize.Comma(summary.Timeout)+" timeout")
	}
	if summary.Failed > 0 {
		reasons = append(reasons, humanize.Comma(summary.Failed)+" failed")
	}
	if reasons == nil {
		return "Left out 0 rows.\n"
	}
	return fmt.Sprintf("Left out %s: %s.\n", counted(summary.Duplicates+summary.Timeout+summary.Failed, "row"), strings.Join(reasons, ", "))
}

func (a *app) noteExportCaveats(run *data.Run, summary *export.Summary) {
	for _, split := range summary.Splits {
		if split.Rows == 0 {
			a.note(fmt.Sprintf("The split %s is empty: no class fell in its share.", split.Name))
		}
	}
	if summary.Timeout+summary.Failed > 0 {
		a.note("Unsolved boards tend to be the hard ones, so the dataset leans toward easy boards.")
	}
	if summary.ToDo > 0 {
		a.note(unfinished(run, summary.ToDo))
	}
}

func unfinished(run *data.Run, toDo int64) string {
	return fmt.Sprintf("The run is unfinished, with %s of %s still to do. To finish it: %s",
		humanize.Comma(toDo), counted(run.Manifest.Planned(), "board"), commandLine("resume", pathArgument(run.Dir)))
}

// counted returns "1 row" or "2,000 rows".
func counted(count int64, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return humanize.Comma(count) + " " + noun
}

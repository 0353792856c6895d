package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/export"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
)

func (a *app) exportCommand() *cobra.Command {
	var options export.Options
	var out, labels, balance string
	cmd := &cobra.Command{
		Use:   "export DIR... -o OUT",
		Short: "Turn runs into a dataset, prompts, judge tests or LP models",
		Long: `Write the rows of one or more runs to the folder OUT, which appears whole or not at all.
Rows are chosen by --status, --where, --unique, then --balance and --limit, and then split.

A board's rotations and reflections form its class. --split keeps each class in one
split, so a test set holds no turned or mirrored copy of a training board.`,
		Example: `  boardmill export runs/night -o dataset --unique --split train=80,validation=10,test=10
  boardmill export runs/night -o hard --where 'greedy_blind_spots > blind_spots' --labels blind_mask
  boardmill export runs/easy runs/hard -o prompts --format prompts --balance run,answer --limit 20000
  boardmill export runs/night -o tests --format judge
  boardmill export runs/night -o models --format lp --status unsolved`,
		Args:              folders,
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkOutFolder(out); err != nil {
				return err
			}
			options.Labels, options.Balance = fieldsNamed(expressionsIn(labels)), expressionsIn(balance)
			return a.export(cmd.Context(), args, out, options)
		},
	}
	choices := map[string][]string{
		"format": {"parquet", "jsonl", "csv", "judge", "oj", "lp", "prompts"},
		"ask":    {"answer", "facings"},
		"status": {"solved", "unsolved", "all"},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVarP(&out, "output", "o", "", "the dataset's folder, `OUT`: new or empty")
	cmd.Flags().StringVar(&options.Format, "format", "parquet", "the `FORMAT`: "+english.WordSeries(choices["format"], "or"))
	cmd.Flags().StringVar(&options.Ask, "ask", "", "`WHAT` prompts ask for: answer or facings (default answer)")
	addSetting(cmd, &labels, "labels", "NAME,...", "add these fields as columns, such as greedy_blind_spots or blind_mask")
	cmd.Flags().StringVar(&options.Status, "status", "solved", "take the rows of this `STATUS`: solved, unsolved or all")
	addWhere(cmd, &options.Where, "blind_spots == 0")
	cmd.Flags().BoolVar(&options.Unique, "unique", false, "keep only the first row of each class")
	addSetting(cmd, &balance, "balance", "EXPR,...", "spread the rows evenly over the values of these fields or expressions")
	cmd.Flags().Var(newValue(&options.Limit, "N", parseLimit), "limit", "keep at most this many rows, the lowest ids first")
	addSetting(cmd, &options.Split, "split", "NAME=SHARE,...",
		"the splits, with percentages that add up to 100 (default train=100)")
	cobra.CheckErr(cmd.MarkFlagDirname("output"))
	for flag, values := range choices {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
	}
	return cmd
}

// checkOutFolder checks the -o of a command that makes a folder.
func checkOutFolder(out string) error {
	switch out {
	case "":
		return &solver.InputError{Cause: "-o OUT is missing: name a new or empty folder"}
	case "-":
		return &solver.InputError{Place: "-o", Cause: `found "-", expected a new or empty folder, which cannot go to stdout`}
	}
	return nil
}

func (a *app) sayIfStopped(out string, err error) {
	if errors.Is(err, context.Canceled) {
		_, _ = fmt.Fprintf(a.stderr, "Stopped; nothing was written to %s.\n", terminal.Safe(out))
	}
}

func parseLimit(text string) (int64, error) {
	limit, err := gen.ParseCount(text)
	if err != nil {
		return 0, errors.New("a whole number from 1 to 1e12, such as 5000 or 1e6")
	}
	return limit, nil
}

func (a *app) export(ctx context.Context, dirs []string, out string, options export.Options) error {
	study, err := a.openStudy(ctx, dirs)
	if err != nil {
		return err
	}
	display := a.progress()
	options.Progress = display.Update
	summary, err := export.WriteStudy(ctx, study, out, options)
	display.Close()
	a.sayIfStopped(out, err)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	fmt.Fprintf(&text, "%s: %s\n", terminal.Safe(out), terminal.Counted(summary.Rows(), "row"))
	for _, split := range summary.Splits {
		if len(summary.Splits) > 1 {
			fmt.Fprintf(&text, "  %s: %s\n", split.Name, humanize.Comma(split.Rows))
		}
	}
	text.WriteString(leftOut(summary))
	if _, err := text.WriteTo(a.stdout); err != nil {
		return err
	}
	for _, note := range summary.Notes {
		a.note(note)
	}
	for i, toDo := range summary.ToDoByRun {
		if toDo > 0 {
			a.note(unfinished(study.Runs[i], toDo))
		}
	}
	return nil
}

func leftOut(summary *export.Summary) string {
	var reasons []string
	var total int64
	add := func(count int64, reason string) {
		if count > 0 {
			reasons = append(reasons, humanize.Comma(count)+" "+reason)
			total += count
		}
	}
	add(summary.Solved, "solved")
	add(summary.Unmatched, "not matching")
	add(summary.Duplicates, english.PluralWord(int(summary.Duplicates), "duplicate", ""))
	add(summary.Surplus, "not chosen")
	add(summary.Timeout, "timeout")
	add(summary.Failed, "failed")
	if total == 0 {
		return "Left out 0 rows.\n"
	}
	return fmt.Sprintf("Left out %s: %s.\n", terminal.Counted(total, "row"), strings.Join(reasons, ", "))
}

func unfinished(run *data.Run, toDo int64) string {
	return fmt.Sprintf("The run is unfinished, with %s of %s still to do. To finish it: %s",
		humanize.Comma(toDo), terminal.Counted(run.Manifest.Planned(), "board"), commandLine("resume", pathArgument(run.Dir)))
}

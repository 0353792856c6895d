package main

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/cmd/internal/verify"
	"github.com/boardmill/boardmill/data"
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

func (a *app) verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verify DIR",
		Short: "Check a run's files, boards and answers",
		Long: `Check every part's checksum and schema, every board against the seed or the imported
copy, and every count and facing. Then solve boards again by plain methods that share
no code with the solvers: all that are cheap in a small run, a seeded sample in a large one.

The exit code is 1 if anything is wrong. Boards that are still to do are no fault.`,
		Example:           `  boardmill verify runs/night`,
		Args:              arguments("DIR"),
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := data.Open(args[0])
			if err != nil {
				return err
			}
			display := a.progress()
			report, err := verify.Run(cmd.Context(), run, display.Update)
			display.Close()
			if err != nil {
				return err
			}
			if _, err := describeChecks(run, report).WriteTo(a.stdout); err != nil {
				return err
			}
			if !report.OK() {
				return errors.New(describeFaults(run, report))
			}
			return nil
		},
	}
}

func describeChecks(run *data.Run, report *verify.Report) *bytes.Buffer {
	text := new(bytes.Buffer)
	fmt.Fprintf(text, "%s: %s, %s solved, %s timeout, %s failed, %s still to do", run.Dir, counted(report.Rows(), "row"),
		humanize.Comma(report.Solved), humanize.Comma(report.Timeout), humanize.Comma(report.Failed), humanize.Comma(report.ToDo))
	if report.Lost > 0 {
		fmt.Fprintf(text, ", %s in unreadable parts", humanize.Comma(report.Lost))
	}
	fmt.Fprintf(text, "\nChecked the checksum, schema and ids of %s.\n", counted(int64(report.Parts), "part"))
	if report.Rows() > 0 && len(report.BadCopies) == 0 {
		origin := "what the seed gives"
		if run.Manifest.From != nil {
			origin = "the imported copy"
		}
		fmt.Fprintf(text, "Compared %s with %s, and recounted the cells.\n", counted(report.Rows(), "board"), origin)
	}
	claims := report.Solved
	if report.Recounted > 0 { // a cctv timeout claims its bounds
		claims = report.Recounted
		fmt.Fprintf(text, "Recounted what the facings leave unseen on %s.\n", counted(report.Recounted, "board"))
	}
	if claims > 0 {
		fmt.Fprintln(text, describeSample(report.SolvedAgain, claims))
	}
	if report.ToDo > 0 {
		fmt.Fprintln(text, unfinished(run, report.ToDo))
	}
	if report.OK() {
		text.WriteString("OK\n")
	}
	return text
}

func describeSample(solvedAgain, claims int64) string {
	line := fmt.Sprintf("Solved %s of %s again by a plain method", humanize.Comma(solvedAgain), counted(claims, "board"))
	switch solvedAgain {
	case claims:
		return line + "."
	case 0:
		return line + ": those tried are too hard for it."
	}
	return line + ": a seeded sample of those it can do quickly."
}

// describeFaults lists what is wrong, each kind followed by the way to mend it.
func describeFaults(run *data.Run, report *verify.Report) string {
	dir := pathArgument(run.Dir)
	lines := []string{run.Dir + " has " + counted(int64(len(report.Unreadable)+len(report.BadCopies))+report.WrongRows, "fault") + ":"}
	list := func(fault any) { lines = append(lines, fmt.Sprint("  ", fault)) }
	for _, err := range report.Unreadable {
		list(err)
	}
	if slices.ContainsFunc(report.Unreadable, func(err error) bool { return errors.As(err, new(*data.DamageError)) }) {
		lines = append(lines, "To rebuild the damaged parts: "+commandLine("resume", dir, "--retry"))
	}
	for _, err := range report.BadCopies {
		list(err)
	}
	if len(report.BadCopies) > 0 {
		lines = append(lines, "The imported copy cannot be rebuilt. Restore it, or run the original files into a new folder.")
	}
	for _, fault := range report.Faults {
		list(fmt.Sprintf("%s: id %d: %s", fault.Path, fault.ID, fault.Cause))
	}
	if more := report.WrongRows - int64(len(report.Faults)); more > 0 {
		list("and " + counted(more, "more wrong row"))
	}
	if report.WrongRows > 0 {
		lines = append(lines, "To solve the wrong rows afresh, delete these parts, then: "+commandLine("resume", dir))
	}
	for _, path := range report.WrongParts {
		list(path)
	}
	return strings.Join(lines, "\n")
}

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/cmd/internal/verify"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

func (a *app) verifyCommand() *cobra.Command {
	var budget time.Duration
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "verify DIR",
		Short: "Check a run's files, boards and answers",
		Long: `Check every part's checksum and schema, every board against the seed or the imported
copy, and every count and facing. Then confirm the answers. A cctv optimum above judge size
is proven to a small checker that shares no code with the solver. Other boards are solved
again: by plain methods, and where those cannot reach, as a turned copy.
A large run has its cheap boards confirmed first, and then a seeded sample of the rest.

The exit code is 1 if anything is wrong. Boards that are still to do are no fault.`,
		Example: `  boardmill verify runs/night
  boardmill verify runs/night --budget 1h
  boardmill verify runs/night --budget 0 --json`,
		Args:              arguments("DIR"),
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := data.Open(args[0])
			if err != nil {
				return err
			}
			report, err := a.verify(cmd.Context(), run, budget)
			if err != nil {
				return err
			}
			if asJSON {
				err = json.NewEncoder(a.stdout).Encode(verifyJSONOf(report))
			} else {
				_, err = describeChecks(run, report).WriteTo(a.stdout)
			}
			if err != nil {
				return err
			}
			if !report.OK() {
				return errors.New(describeFaults(run, report))
			}
			return nil
		},
	}
	cmd.Flags().Var(newValue(&budget, "D", parseTimeout), "budget",
		"time for proofs and turned copies: for each board of a small run, or in all for a large one; 0 for no limit (default 30s)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object, with the counts of answers and the faults")
	return cmd
}

// verifyJSON is what --json prints.
type verifyJSON struct {
	Rows        int64    `json:"rows"`
	Solved      int64    `json:"solved"`
	Proven      int64    `json:"proven"`
	SolvedAgain int64    `json:"solved_again"`
	Unchecked   int64    `json:"unchecked"`
	Faults      []string `json:"faults"`
}

func verifyJSONOf(report *verify.Report) verifyJSON {
	faults := []string{}
	for _, err := range slices.Concat(report.Unreadable, report.BadCopies) {
		faults = append(faults, err.Error())
	}
	faults = append(faults, describeWrongRows(report)...)
	return verifyJSON{report.Rows(), report.Solved, report.Proven, report.SolvedAgain(), report.Unchecked(), faults}
}

// verify shows the progress of reading, and then that of confirming.
func (a *app) verify(ctx context.Context, run *data.Run, budget time.Duration) (*verify.Report, error) {
	display := a.progress()
	defer func() { display.Close() }()
	return verify.Run(ctx, run, verify.Options{Budget: budget, Reading: display.Update, Confirming: func(done, total int64) {
		if done == 0 {
			display.Close()
			display = a.progress()
		}
		display.Update(done, total)
	}})
}

func describeChecks(run *data.Run, report *verify.Report) *bytes.Buffer {
	text := new(bytes.Buffer)
	fmt.Fprintf(text, "%s: %s, %s solved, %s timeout, %s failed, %s still to do",
		terminal.Safe(run.Dir), terminal.Counted(report.Rows(), "row"),
		humanize.Comma(report.Solved), humanize.Comma(report.Timeout), humanize.Comma(report.Failed), humanize.Comma(report.ToDo))
	if report.Lost > 0 {
		fmt.Fprintf(text, ", %s in unreadable parts", humanize.Comma(report.Lost))
	}
	fmt.Fprintf(text, "\nChecked the checksum, schema and ids of %s.\n", terminal.Counted(int64(report.Parts), "part"))
	if report.Rows() > 0 && len(report.BadCopies) == 0 {
		origin := "what the seed gives"
		if run.Manifest.From != nil {
			origin = "the imported copy"
		}
		fmt.Fprintf(text, "Compared %s with %s, and recounted the cells.\n", terminal.Counted(report.Rows(), "board"), origin)
	}
	if withFacings := report.Rows() - report.Failed; withFacings > 0 && run.Manifest.Puzzle == solver.CCTV {
		fmt.Fprintf(text, "Recounted what the facings leave unseen on %s.\n", terminal.Counted(withFacings, "board"))
	}
	if report.LowerBounds > 0 {
		fmt.Fprintf(text, "Checked the lower bounds of %s of %s by a plain method.\n",
			humanize.Comma(report.LowerBounds), terminal.Counted(report.Timeout, "timeout"))
	}
	if report.Solved > 0 {
		describeAnswers(text, report)
	}
	if report.ToDo > 0 {
		fmt.Fprintln(text, unfinished(run, report.ToDo))
	}
	if report.OK() {
		text.WriteString("OK\n")
	}
	return text
}

func describeAnswers(text *bytes.Buffer, report *verify.Report) {
	boards := terminal.Counted(report.Solved, "board")
	if report.Proven > 0 {
		fmt.Fprintf(text, "Proved the optimum of %s of %s.\n", humanize.Comma(report.Proven), boards)
	}
	switch again := humanize.Comma(report.SolvedAgain()); {
	case report.ByTurning > 0:
		fmt.Fprintf(text, "Solved %s of %s again: %s by a plain method, and %s turned by the main solver.\n",
			again, boards, humanize.Comma(report.ByPlainMethod), humanize.Comma(report.ByTurning))
	case report.ByPlainMethod > 0:
		fmt.Fprintf(text, "Solved %s of %s again by a plain method.\n", again, boards)
	}
	var reasons []string
	give := func(count int64, reason string) {
		if count > 0 {
			reasons = append(reasons, humanize.Comma(count)+" "+reason)
		}
	}
	others := "outside the seeded sample"
	if report.WrongRows > 0 {
		others = "wrong or " + others
	}
	give(report.Unchecked()-report.BeyondBudget-report.BeyondMemory, others)
	give(report.BeyondBudget, "beyond the --budget")
	give(report.BeyondMemory, "beyond the memory limit")
	if len(reasons) > 0 {
		fmt.Fprintf(text, "Left %s unchecked: %s.\n", terminal.Counted(report.Unchecked(), "answer"), strings.Join(reasons, ", and "))
	}
}

func describeWrongRows(report *verify.Report) (lines []string) {
	for _, fault := range report.Faults {
		lines = append(lines, fmt.Sprintf("%s: id %d: %s", fault.Path, fault.ID, fault.Cause))
	}
	if more := report.WrongRows - int64(len(report.Faults)); more > 0 {
		lines = append(lines, "and "+terminal.Counted(more, "more wrong row"))
	}
	return lines
}

// describeFaults lists what is wrong, each kind followed by the way to mend it.
func describeFaults(run *data.Run, report *verify.Report) string {
	dir := pathArgument(run.Dir)
	faults := int64(len(report.Unreadable)+len(report.BadCopies)) + report.WrongRows
	lines := []string{run.Dir + " has " + terminal.Counted(faults, "fault") + ":"}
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
		lines = append(lines, "To rebuild the imported copy from the original files: "+run.Manifest.Command(run.Dir))
	}
	for _, line := range describeWrongRows(report) {
		list(line)
	}
	if report.WrongRows > 0 {
		lines = append(lines, "To solve the wrong rows afresh, delete these parts, then: "+commandLine("resume", dir))
	}
	for _, path := range report.WrongParts {
		list(path)
	}
	return strings.Join(lines, "\n")
}

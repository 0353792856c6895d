package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/boardmill/boardmill/cmd/internal/advice"
	"github.com/boardmill/boardmill/cmd/internal/draw"
	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/report"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
)

func (a *app) showCommand() *cobra.Command {
	var svg string
	cmd := &cobra.Command{
		Use:   "show DIR ID",
		Short: "Draw one board of a run with its answer",
		Long: `Draw the board with that id, and say where it came from and what is known of its answer.

A board that timed out, failed or is not solved yet is drawn too.`,
		Example: `  boardmill show runs/night 42
  boardmill show runs/night 42 --svg board.svg`,
		Args:              arguments("DIR", "ID"),
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := data.Open(args[0])
			if err != nil {
				return err
			}
			row, err := findRow(run, args[1])
			if err != nil {
				return err
			}
			return a.show(cmd.Context(), run, row, svg)
		},
	}
	cmd.Flags().StringVar(&svg, "svg", "", "draw it in `FILE` instead, as a report does")
	return cmd
}

// findRow returns the stored row with an id, or else its board, with no status.
func findRow(run *data.Run, idText string) (*data.Row, error) {
	id, err := strconv.ParseInt(idText, 10, 64)
	part, planned := run.PartOf(id)
	if err != nil || !planned {
		cause := fmt.Sprintf("found the id %q, expected one from 0 to %d", idText, run.Manifest.Planned()-1)
		return nil, &solver.InputError{Place: run.Dir, Cause: cause}
	}
	row, err := run.Row(id)
	if !errors.Is(err, data.ErrNotStored) {
		return row, err
	}
	if run.Manifest.From != nil {
		rows, err := run.Imported(part)
		if err != nil {
			return nil, err
		}
		return &rows[id-part.First], nil
	}
	settings := run.Manifest.Settings
	generator, err := gen.New(run.Manifest.Seed, settings)
	if err != nil {
		return nil, err
	}
	return &data.Row{ID: id, Setting: &settings[id%int64(len(settings))], Cells: generator.Board(id, nil).Cells, ElapsedUS: -1}, nil
}

func (a *app) show(ctx context.Context, run *data.Run, row *data.Row, svg string) (err error) {
	var text bytes.Buffer
	fmt.Fprintf(&text, "id %d: %s\n%s\n", row.ID, originOf(row), outcomeOf(row))
	if svg == "" {
		err = draw.Row(ctx, &text, row, a.style())
	} else {
		err = a.saveBoard(ctx, row, svg)
	}
	if err != nil {
		return err
	}
	if _, err := text.WriteTo(a.stdout); err != nil {
		return err
	}
	dir := pathArgument(run.Dir)
	switch row.Status {
	case data.Solved:
	case data.Timeout, data.Failed:
		if need := advice.For(row, run.Manifest.Memory); need != "" {
			a.note(fmt.Sprintf("id %d: %s", row.ID, need))
		}
		a.note("To try again, with a larger --timeout or --memory: " + commandLine("resume", dir, "--retry"))
	default:
		a.note("To finish the run: " + commandLine("resume", dir))
	}
	return nil
}

func (a *app) saveBoard(ctx context.Context, row *data.Row, path string) error {
	if path == "-" || writesTo(a.stdout, path) {
		return &solver.InputError{Place: "--svg", Cause: "found the standard output, expected the name of another file"}
	}
	return report.WriteBoard(ctx, row, path)
}

// originOf gives the setting of a generated board, or the place and the like figures of a user's own.
func originOf(row *data.Row) string {
	s := row.Setting
	if row.Source == "" {
		return s.String()
	}
	origin := fmt.Sprintf("%s, size=%dx%d", terminal.Safe(row.Source), s.Height, s.Width)
	columns := data.Columns(s.Puzzle)
	for _, flag := range gen.AllFlags() {
		name := strings.ReplaceAll(flag.Name, "-", "_")
		i := slices.IndexFunc(columns, func(c data.Field) bool { return c.Name == name })
		if i >= 0 && columns[i].Value(row) != nil {
			origin += fmt.Sprintf(" %s=%v", flag.Name, columns[i].Value(row))
		}
	}
	return origin
}

func outcomeOf(row *data.Row) string {
	after := ""
	if row.ElapsedUS > 0 {
		after = " after " + (time.Duration(row.ElapsedUS) * time.Microsecond).String()
	}
	lower, upper, bounded := row.Bounds()
	switch {
	case row.Status == data.Solved:
		plural := row.Setting.Puzzle.AnswerName()
		noun := english.PluralWord(int(row.Answer().Small), strings.TrimSuffix(plural, "s"), plural)
		return fmt.Sprintf("solved%s: %s %s", after, row.Answer(), noun)
	case row.Status == data.Timeout && bounded:
		return fmt.Sprintf("timeout%s: the answer is in %d..%d, and the facings drawn leave %[3]d", after, lower, upper)
	case row.Estimate.Groups > 0:
		return fmt.Sprintf("%v%s: %s", row.Status, after, advice.Estimate(row))
	case row.Status == data.Timeout:
		return fmt.Sprintf("timeout%s: the count is unknown", after)
	case row.Status == data.Failed:
		return fmt.Sprintf("failed%s: %s", after, terminal.Safe(row.Error))
	}
	return "not solved yet"
}

package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/boardmill/boardmill/cmd/internal/draw"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
	"github.com/spf13/cobra"
)

func (a *app) solveCommand() *cobra.Command {
	var config pipeline.SolveConfig
	var asJSON, show bool
	cmd := &cobra.Command{
		Use:   "solve PUZZLE [FILE]...",
		Short: "Print the answer to each board in files or on stdin",
		Long: `Print the answer to each board in the files, or on stdin, one line each and in order.

An unsolved board prints "timeout" (for cctv with its proven bounds) or "failed",
and the exit code is then 3.`,
		Example: `  boardmill solve cctv board.txt
  boardmill solve cctv --show --timeout 10s large.txt
  boardmill gen princess -n 5 | boardmill solve princess --json`,
		Args: puzzleFirst(cobra.ArbitraryArgs),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return puzzleNames, cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveDefault
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			config.Puzzle, config.Files, config.Stdin, config.Note = solver.Puzzle(args[0]), args[1:], a.stdin, a.note
			if asJSON && show {
				return &solver.InputError{Cause: "--json and --show do not go together; choose one"}
			}
			if len(config.Files) == 0 && terminalWidth(a.stdin) > 0 {
				a.note("Reading boards from the terminal; end with Ctrl-D.")
			}
			return a.solve(cmd.Context(), config, asJSON, show)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each board, with every column")
	cmd.Flags().BoolVar(&show, "show", false, "draw each board with its answer")
	addRuleFlags(cmd, &config.Flags)
	addSolvingFlags(cmd, &config.Solving)
	return cmd
}

func (a *app) solve(ctx context.Context, config pipeline.SolveConfig, asJSON, show bool) error {
	exitSoonAfterSignal(ctx)
	out := bufio.NewWriterSize(a.stdout, 1<<16)
	var outcome error
	err := pipeline.Solve(ctx, config, func(rows []data.Row) error {
		for i := range rows {
			row := &rows[i]
			if row.Status != data.Solved {
				outcome = errUnsolved
			}
			if row.Status == data.Failed {
				_, _ = fmt.Fprintf(a.stderr, "boardmill: %s: %s\n", row.Source, row.Error)
			}
			if err := a.printRow(ctx, out, row, asJSON, show); err != nil {
				return err
			}
		}
		return out.Flush()
	})
	if err != nil {
		return err
	}
	return outcome
}

func (a *app) printRow(ctx context.Context, out *bufio.Writer, row *data.Row, asJSON, show bool) (err error) {
	line := out.AvailableBuffer()
	if show && row.ID > 0 {
		line = append(line, '\n')
	}
	if asJSON {
		line, err = row.MarshalJSON()
	} else {
		line = appendAnswer(line, row)
	}
	if err == nil {
		_, err = out.Write(append(line, '\n'))
	}
	if err == nil && show {
		err = a.drawRow(ctx, out, row)
	}
	return err
}

// appendAnswer appends the bare answer, or what is known of an unsolved board.
func appendAnswer(line []byte, row *data.Row) []byte {
	switch answer := row.Answer(); {
	case row.Status == data.Solved && answer.Big == nil:
		return strconv.AppendInt(line, answer.Small, 10)
	case row.Status == data.Solved:
		return answer.Big.Append(line, 10)
	case row.Status == data.Timeout && row.Setting.Puzzle == solver.CCTV:
		return fmt.Appendf(line, "timeout %d..%d", row.LowerBound, row.UpperBound)
	}
	return append(line, row.Status.String()...)
}

// drawRow draws a row's board with what is known of its answer.
func (a *app) drawRow(ctx context.Context, out io.Writer, row *data.Row) error {
	if row.Setting.Puzzle == solver.CCTV {
		facings := append([]byte{}, row.Facings...)
		if row.Status != data.Solved && row.Status != data.Timeout {
			facings = nil
		}
		return draw.CCTV(out, row.Grid(), facings, a.style())
	}
	const groupsShown = 6
	detail, err := princess.Explain(ctx, row.Grid(), princess.Rule{GroupSize: row.Setting.GroupSize, MinS: row.Setting.MinS}, groupsShown)
	if err != nil {
		return err
	}
	return draw.Princess(out, row.Grid(), detail.PerCell, detail.Groups, a.style())
}

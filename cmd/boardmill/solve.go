package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/boardmill/boardmill/cmd/internal/advice"
	"github.com/boardmill/boardmill/cmd/internal/draw"
	"github.com/boardmill/boardmill/cmd/internal/progress"
	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/spf13/cobra"
)

func (a *app) solveCommand() *cobra.Command {
	var config pipeline.SolveConfig
	var output solveOutput
	cmd := &cobra.Command{
		Use:   "solve PUZZLE [FILE]...",
		Short: "Print the answer to each board in files or on stdin",
		Long: `Print the answer to each board in the files, or on stdin, one line each and in order.

An unsolved board prints "timeout" (for cctv with its proven bounds) or "failed",
and the exit code is then 3. For princess, stderr has an estimate, and what the count would take.
On Ctrl-C, the boards in progress print as timeouts.`,
		Example: `  boardmill solve cctv board.txt
  boardmill solve cctv --show --timeout 10s large.txt
  boardmill solve cctv --log --timeout 0 hard.txt
  boardmill gen princess -n 5 | boardmill solve princess --json`,
		Args:              puzzleFirst(cobra.ArbitraryArgs),
		ValidArgsFunction: completePuzzleThenFiles,
		RunE: func(cmd *cobra.Command, args []string) error {
			config.Puzzle, config.Files, config.Stdin, config.Note = solver.Puzzle(args[0]), args[1:], a.stdin, a.note
			if output.asJSON && output.show {
				return &solver.InputError{Cause: "--json and --show do not go together; choose one"}
			}
			if len(config.Files) == 0 && terminal.Width(a.stdin) > 0 {
				a.note("Reading boards from the terminal; end with Ctrl-D.")
			}
			return a.solve(cmd.Context(), config, output)
		},
	}
	cmd.Flags().BoolVar(&output.asJSON, "json", false, "print one JSON object for each board, with every column")
	cmd.Flags().BoolVar(&output.show, "show", false, "draw each board with its answer")
	cmd.Flags().BoolVar(&output.log, "log", false, "follow a hard board on stderr: cctv's bounds, or princess's share done and estimate")
	addRuleFlags(cmd, &config.Flags)
	addWorkersFlag(cmd, &config.Workers)
	cmd.Flags().Var(newValue(&config.Timeout, "D", parseTimeout), "timeout",
		"time for each board, such as 30s or 10m; 0 for no limit (default 1m)")
	addMemoryFlag(cmd, &config.Memory, "up to 1GiB")
	return cmd
}

// solveOutput holds the flags that say what solve prints.
type solveOutput struct{ asJSON, show, log bool }

func (a *app) solve(ctx context.Context, config pipeline.SolveConfig, output solveOutput) error {
	exitSoonAfterSignal(ctx)
	out := bufio.NewWriterSize(a.stdout, 1<<16)
	log := progress.NewLog(a.stderr)
	if output.log {
		config.Watch = log.Watch
	}
	config.EmitOnStop = true
	printing := context.WithoutCancel(ctx) // --show draws the stopped boards too
	var outcome error
	err := pipeline.Solve(ctx, config, func(rows []data.Row) error {
		for i := range rows {
			row := &rows[i]
			if output.log {
				log.End(row)
			}
			if row.Status != data.Solved {
				outcome = errUnsolved
				a.explainUnsolved(ctx, row, config.Memory)
			}
			if err := a.printRow(printing, out, row, output); err != nil {
				return err
			}
		}
		return out.Flush()
	})
	return cmp.Or(err, outcome)
}

func (a *app) explainUnsolved(ctx context.Context, row *data.Row, memory int64) {
	lower, upper, bounded := row.Bounds()
	switch {
	case row.Status == data.Failed:
		_, _ = fmt.Fprintf(a.stderr, "boardmill: %s: %s\n", terminal.Safe(row.Source), row.Error)
	case ctx.Err() != nil && bounded:
		a.note(fmt.Sprintf("%s: stopped at %d..%d", row.Source, lower, upper))
	}
	if row.Estimate.Groups > 0 {
		a.note(row.Source + ": " + advice.Estimate(row))
	}
	if need := advice.For(row, memory); need != "" {
		a.note(row.Source + ": " + need)
	}
}

func (a *app) printRow(ctx context.Context, out *bufio.Writer, row *data.Row, output solveOutput) (err error) {
	line := out.AvailableBuffer()
	if output.show && row.ID > 0 {
		line = append(line, '\n')
	}
	if output.asJSON {
		line, err = row.MarshalJSON()
	} else {
		line = appendAnswer(line, row)
	}
	if err == nil {
		_, err = out.Write(append(line, '\n'))
	}
	if err == nil && output.show {
		err = draw.Row(ctx, out, row, a.style())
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
	}
	if lower, upper, bounded := row.Bounds(); bounded && row.Status == data.Timeout {
		return fmt.Appendf(line, "timeout %d..%d", lower, upper)
	}
	return append(line, row.Status.String()...)
}

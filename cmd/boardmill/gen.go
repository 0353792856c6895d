package main

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/boardmill/boardmill/cmd/internal/suite"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/boardtext"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/spf13/cobra"
)

func (a *app) genCommand() *cobra.Command {
	var config pipeline.Config
	var fromSuite bool
	cmd := &cobra.Command{
		Use:   "gen PUZZLE",
		Short: "Print random boards, or the test suite, as judge text",
		Long:  "Print the boards that run would solve with the same flags, in order of id, or with --suite those that test tries.",
		Example: `  boardmill gen cctv -n 3
  boardmill gen princess --size 6 -n 100 --seed 7 | boardmill solve princess
  boardmill gen cctv --suite -n 100 > tests.txt`,
		Args:      puzzleFirst(arguments()),
		ValidArgs: puzzleNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			config.Puzzle = solver.Puzzle(args[0])
			if fromSuite {
				return a.genSuite(cmd.Context(), config)
			}
			return a.genRandom(cmd.Context(), config)
		},
	}
	addBoardFlags(cmd, &config)
	cmd.Flags().BoolVar(&fromSuite, "suite", false,
		"print boards designed to break wrong programs, within the judge's limits; 500 unless -n is given")
	return cmd
}

// sweep is the boards that some flags generate.
type sweep struct {
	generator *gen.Generator
	settings  []gen.Setting
	count     int64
}

func (a *app) sweep(config pipeline.Config, defaultN int64) (sweep, error) {
	settings, err := data.SweepWithNotes(config.Puzzle, config.Flags, "", a.note)
	if err != nil {
		return sweep{}, err
	}
	count := cmp.Or(config.N, defaultN) * int64(len(settings))
	if count > gen.MaxBoards {
		return sweep{}, &solver.InputError{Place: "-n", Cause: fmt.Sprintf("%d boards in all are over the limit of 1e12", count)}
	}
	generator, err := gen.New(config.Seed, settings)
	return sweep{generator, settings, count}, err
}

func (a *app) genRandom(ctx context.Context, config pipeline.Config) error {
	boards, err := a.sweep(config, gen.DefaultCount)
	if err != nil {
		return err
	}
	for _, flag := range gen.AllFlags() {
		if flag.Rule && *flag.In(&config.Flags) != "" {
			a.note("--" + flag.Name + " has no effect on a board's text; give it to solve, run --from or test")
		}
	}
	return a.printBoards(ctx, config.Puzzle, boards.count, boards.generator.Board)
}

func (a *app) genSuite(ctx context.Context, config pipeline.Config) error {
	for _, flag := range gen.AllFlags() {
		if *flag.In(&config.Flags) != "" {
			return &solver.InputError{Place: "--" + flag.Name, Cause: "does not go with --suite, which keeps to the judge's limits"}
		}
	}
	next, stop := iter.Pull(suite.Boards(config.Puzzle, config.Seed))
	defer stop()
	return a.printBoards(ctx, config.Puzzle, cmp.Or(config.N, suite.DefaultCount), func(int64, []byte) solver.Grid {
		board, _ := next() // the suite has no end
		return board
	})
}

// printBoards asks for the boards in order, and offers each the cells of the one before as a buffer.
func (a *app) printBoards(
	ctx context.Context, puzzle solver.Puzzle, count int64, boardOf func(id int64, buffer []byte) solver.Grid,
) error {
	exitSoonAfterSignal(ctx)
	const writeSize = 1 << 16
	var board solver.Grid
	var text []byte
	for id := range count {
		if id > 0 {
			text = append(text, '\n')
		}
		board = boardOf(id, board.Cells)
		text = boardtext.Append(text, puzzle, board)
		if len(text) >= writeSize || id == count-1 {
			if _, err := a.stdout.Write(text); err != nil || ctx.Err() != nil {
				return cmp.Or(err, ctx.Err())
			}
			text = text[:0]
		}
	}
	return nil
}

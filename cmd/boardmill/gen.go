package main

import (
	"bufio"
	"cmp"
	"fmt"

	"github.com/boardmill/boardmill/data/boardtext"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/spf13/cobra"
)

func (a *app) genCommand() *cobra.Command {
	var config pipeline.Config
	cmd := &cobra.Command{
		Use:   "gen PUZZLE",
		Short: "Print random boards as judge text",
		Long:  "Print the boards that run would solve with the same flags, in order of id.",
		Example: `  boardmill gen cctv -n 3
  boardmill gen princess --size 6 -n 100 --seed 7 | boardmill solve princess`,
		Args:      puzzleFirst(arguments()),
		ValidArgs: puzzleNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			puzzle := solver.Puzzle(args[0])
			settings, merged, err := gen.Sweep(puzzle, config.Flags)
			if err != nil {
				return err
			}
			if merged > 0 {
				a.note(fmt.Sprintf("%d of %d settings came out equal to an earlier one, and were merged", merged, merged+len(settings)))
			}
			generator, err := gen.New(config.Seed, settings)
			if err != nil {
				return err
			}
			count := cmp.Or(config.N, gen.DefaultCount) * int64(len(settings))
			if count > gen.MaxBoards {
				return &solver.InputError{Place: "-n", Cause: fmt.Sprintf("%d boards in all are over the limit of 1e12", count)}
			}
			exitSoonAfterSignal(cmd.Context())
			out := bufio.NewWriterSize(a.stdout, 1<<16)
			var board solver.Grid
			var text []byte
			for id := range count {
				board = generator.Board(id, board.Cells)
				text = boardtext.Append(text, puzzle, board)
				if _, err := out.Write(text); err != nil || cmd.Context().Err() != nil {
					break
				}
				text = append(text[:0], '\n')
			}
			return cmp.Or(out.Flush(), cmd.Context().Err())
		},
	}
	addBoardFlags(cmd, &config)
	return cmd
}

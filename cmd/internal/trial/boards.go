package trial

import (
	"context"
	"iter"

	"github.com/boardmill/boardmill/cmd/internal/suite"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

// Board is a board to try.
type Board struct {
	solver.Grid
	ID     int64
	Rule   princess.Rule // zero for cctv, and for the judge's rule
	Source string        // "file:line" for a user's own board
}

// Boards is a list of boards, which are made or read as they are asked for.
type Boards struct {
	Puzzle solver.Puzzle
	Count  int64
	All    iter.Seq2[Board, error]
}

func ruleOf(setting *gen.Setting) princess.Rule {
	return princess.Rule{GroupSize: setting.GroupSize, MinS: setting.MinS}
}

// Suite returns the first boards of the suite.
func Suite(puzzle solver.Puzzle, seed uint64, count int64) Boards {
	return Boards{puzzle, count, func(yield func(Board, error) bool) {
		var id int64
		for grid := range suite.Boards(puzzle, seed) {
			if id == count || !yield(Board{Grid: grid, ID: id}, nil) {
				return
			}
			id++
		}
	}}
}

// Generated returns the first boards of a generator, which was made with those settings.
func Generated(generator *gen.Generator, settings []gen.Setting, count int64) Boards {
	return Boards{settings[0].Puzzle, count, func(yield func(Board, error) bool) {
		for id := range count {
			setting := &settings[id%int64(len(settings))]
			if !yield(Board{Grid: generator.Board(id, nil), ID: id, Rule: ruleOf(setting)}, nil) {
				return
			}
		}
	}}
}

// Imported returns the boards of config.From. They are read as run reads them, into a run at config.Dir that is never solved,
// so all of the input is checked before a program starts.
func Imported(ctx context.Context, config pipeline.Config) (Boards, error) {
	if err := pipeline.Create(ctx, config); err != nil {
		return Boards{}, err
	}
	run, err := data.Open(config.Dir)
	if err != nil {
		return Boards{}, err
	}
	return Boards{config.Puzzle, run.Manifest.Planned(), func(yield func(Board, error) bool) {
		for part, planned := run.PartOf(0); planned; part, planned = run.PartOf(part.End) {
			rows, err := run.Imported(part)
			if err != nil {
				yield(Board{}, err)
				return
			}
			for _, row := range rows {
				if !yield(Board{Grid: row.Grid(), ID: row.ID, Rule: ruleOf(row.Setting), Source: row.Source}, nil) {
					return
				}
			}
		}
	}}, nil
}

package pipeline

import (
	"bytes"
	"context"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

func princessSolvers(memory int64) solvers {
	first := &princess.Solver{Memory: memory}
	first.Fork() // makes the shared tables now, so that later forks only read
	forWorker := func() boardSolver {
		s := princessSolver{first.Fork()}
		return boardSolver{solveAll: s.solveAll, solve: s.solve}
	}
	return solvers{forWorker: forWorker}
}

type princessSolver struct{ solver *princess.Solver }

// solve spells the grid out: the copy that row.Grid makes costs a tenth of a judge-size board.
func (s princessSolver) solve(ctx context.Context, row *data.Row, _ *search, _ func()) (err error) {
	row.SCells = int32(bytes.Count(row.Cells, []byte{'S'}))
	setting := row.Setting
	row.GroupCount, err = s.solver.Solve(ctx, solver.Grid{Height: setting.Height, Width: setting.Width, Cells: row.Cells},
		princess.Rule{GroupSize: setting.GroupSize, MinS: setting.MinS})
	return err
}

func (s princessSolver) solveAll(rows []data.Row) error {
	for i := range rows {
		if err := s.solve(context.Background(), &rows[i], nil, nil); err != nil {
			return err
		}
	}
	return nil
}

// princessShape takes each number of the rule from a flag, else from the table, else the default.
func princessShape(d *describer, _ []byte, table rule) {
	s := &d.shape.rule
	s.groupSize = firstSet(d.flags.groupSize, table.groupSize, d.defaultGroupSize)
	majority := s.groupSize/2 + 1
	s.minS = firstSet(d.flags.minS, table.minS, majority)
}

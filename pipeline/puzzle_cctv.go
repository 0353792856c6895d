package pipeline

import (
	"context"
	"slices"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv"
)

func cctvSolvers(memory int64) solvers {
	crew := new(cctv.Crew)
	forWorker := func() boardSolver {
		s := &cctvSolver{solver: cctv.Solver{Memory: memory}}
		s.options = cctv.Options{Crew: crew, Watch: s.report}
		return boardSolver{solveAll: s.solveAll, solve: s.solve, state: s.solver.State}
	}
	return solvers{forWorker: forWorker, help: crew.Help}
}

type cctvSolver struct {
	solver  cctv.Solver
	options cctv.Options

	// These are solveAll's.
	boards  [judgeStride]solver.Grid
	results [judgeStride]cctv.Result

	// These are solve's, for report.
	row   *data.Row
	watch func()
}

// solveAll sets one field at a time, as copying a whole Grid or Result shows on judge-size boards.
func (s *cctvSolver) solveAll(all []data.Row) error {
	for rows := range slices.Chunk(all, judgeStride) {
		boards, results := s.boards[:len(rows)], s.results[:len(rows)]
		for i := range rows {
			row, board := &rows[i], &boards[i]
			board.Height, board.Width = row.Setting.Height, row.Setting.Width
			board.Cells = row.Cells
			results[i].Facings = row.Facings
		}
		if _, err := s.solver.SolveAll(context.Background(), boards, results); err != nil {
			return err
		}
		for i := range rows {
			row, result := &rows[i], &results[i]
			row.LowerBound, row.UpperBound = int32(result.LowerBound), int32(result.UpperBound)
			row.Facings, row.Nodes = result.Facings, result.Nodes
		}
	}
	return nil
}

func (s *cctvSolver) solve(ctx *boardContext, row *data.Row, from *search, watch func()) error {
	s.row, s.watch = row, watch
	s.options.State = from.state
	s.options.Known = cctv.Result{
		LowerBound: int(from.reached.LowerBound), UpperBound: int(from.reached.UpperBound),
		Facings: from.reached.Facings, Nodes: from.reached.Nodes,
	}
	result, err := s.solver.SolveWith(ctx, row.Grid(), &s.options)
	putResult(row, &result)
	return err
}

func (s *cctvSolver) report(result cctv.Result) {
	putResult(s.row, &result)
	s.watch()
}

func putResult(row *data.Row, result *cctv.Result) {
	row.LowerBound, row.UpperBound = int32(result.LowerBound), int32(result.UpperBound)
	row.Facings, row.Nodes = append(row.Facings[:0], result.Facings...), result.Nodes
}

package pipeline

import (
	"bytes"
	"context"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

func princessSolvers(memory int64) solvers {
	first, crew := &princess.Solver{Memory: memory}, new(princess.Crew)
	first.Fork() // makes the shared tables now, so that later forks only read
	forWorker := func() boardSolver {
		s := &princessSolver{solver: first.Fork()}
		s.options = princess.Options{Crew: crew, Watch: s.report}
		s.timeLeft = func() time.Duration { return s.board.timeLeft() }
		return boardSolver{solveAll: s.solveAll, solve: s.solve, state: s.solver.State}
	}
	return solvers{forWorker: forWorker, help: crew.Help}
}

type princessSolver struct {
	solver   *princess.Solver
	options  princess.Options
	timeLeft func() time.Duration // bound once, as that allocates

	// These are solve's, for report and timeLeft.
	board *boardContext
	row   *data.Row
	watch func()
}

// solveAll spells the grid out: the copy that row.Grid makes costs a tenth of a judge-size board.
func (s *princessSolver) solveAll(rows []data.Row) (err error) {
	for i := 0; i < len(rows) && err == nil; i++ {
		row, setting := &rows[i], rows[i].Setting
		row.SCells = countS(row)
		board := solver.Grid{Height: setting.Height, Width: setting.Width, Cells: row.Cells}
		row.GroupCount, err = s.solver.Solve(context.Background(), board, ruleOf(setting))
	}
	return err
}

func (s *princessSolver) solve(ctx *boardContext, row *data.Row, from *search, watch func()) error {
	s.board, s.row, s.watch = ctx, row, watch
	s.options.State, s.options.Known = from.state, from.reached.Estimate
	s.options.TimeLeft = nil
	if ctx.end != 0 {
		s.options.TimeLeft = s.timeLeft
	}
	row.SCells = countS(row)
	result, err := s.solver.SolveWith(ctx, row.Grid(), ruleOf(row.Setting), &s.options)
	s.put(&result)
	return err
}

func (s *princessSolver) report(result princess.Result) {
	s.put(&result)
	s.watch()
}

func (s *princessSolver) put(result *princess.Result) {
	s.row.GroupCount, s.row.Estimate = result.Count, result.Estimate
	s.row.Done = float32(result.Done)
}

func countS(row *data.Row) int32 { return int32(bytes.Count(row.Cells, []byte{'S'})) }

func ruleOf(setting *gen.Setting) princess.Rule {
	return princess.Rule{GroupSize: setting.GroupSize, MinS: setting.MinS}
}

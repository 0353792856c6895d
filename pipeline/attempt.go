package pipeline

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/boardmill/boardmill/data"
)

// attempter gives each board its timeout, and turns whatever the solver does into a status.
type attempter struct {
	newSolver func() boardSolver
	solver    boardSolver
	clock     *clock
	watch     func(*data.Row) // hears now and then what a hard board has reached; may be nil
	report    func()          // reportReached, bound once, as that allocates
	shown     shownBoard

	// These are of the latest board above judge size.
	row     *data.Row
	from    *search
	started time.Duration
	board   *boardContext // used again for the next, unless it was armed
}

func newAttempter(newSolver func() boardSolver, clock *clock, watch func(*data.Row)) *attempter {
	a := &attempter{newSolver: newSolver, solver: newSolver(), clock: clock, watch: watch, board: new(boardContext)}
	a.report = a.reportReached
	return a
}

// attemptJudgeSize neither times nor stops a board: it takes microseconds at most.
func (a *attempter) attemptJudgeSize(rows []data.Row) {
	for i := range rows {
		rows[i].Status, rows[i].ElapsedUS = data.Solved, -1
	}
	err := a.guarded(func() error { return a.solver.solveAll(rows) })
	if err != nil && len(rows) == 1 {
		fail(&rows[0], err)
	} else if err != nil {
		for i := range rows { // one at a time, a failure falls on its own board
			a.attemptJudgeSize(rows[i : i+1])
		}
	}
}

// attemptTimed takes a board above judge size, with a timeout of zero or less for none.
// If ctx ends first, the row gets no Status: it is no timeout, but still to do.
func (a *attempter) attemptTimed(ctx context.Context, row *data.Row, from *search, timeout time.Duration) {
	a.clock.start()
	a.row, a.from = row, from
	a.started = a.clock.now()
	a.shown.set(row.ID, &from.reached, a.started)
	a.board.reset(ctx, a.clock, a.started, timeout)
	err := a.guarded(func() error { return a.solver.solve(a.board, row, from, a.report) })
	a.stampElapsed()
	if a.board.cancel != nil {
		a.board.cancel()
		a.board = new(boardContext)
	}
	switch {
	case err == nil:
		row.Status = data.Solved
	case !isStop(err):
		fail(row, err)
	case ctx.Err() == nil:
		row.Status = data.Timeout
	default:
		row.Status = 0
	}
}

func fail(row *data.Row, err error) {
	row.Status, row.Error = data.Failed, strings.ToValidUTF8(err.Error(), "?")
}

// took returns the time of this attempt so far.
func (a *attempter) took() time.Duration { return a.clock.now() - a.started }

func (a *attempter) stampElapsed() {
	a.row.ElapsedUS = a.from.reached.ElapsedUS + a.took().Microseconds()
}

func (a *attempter) reportReached() {
	if a.watch != nil {
		a.stampElapsed()
		a.shown.set(a.row.ID, a.row, a.clock.now())
		a.watch(a.row)
	}
}

// guarded turns a solver's panic into an error.
func (a *attempter) guarded(solve func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the solver panicked: %v", cause)
			a.solver = a.newSolver() // the old one's buffers may be in any state
		}
	}()
	return solve()
}

package pipeline

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/boardmill/boardmill/data"
	"golang.org/x/sys/cpu"
)

// attempter gives each board its timeout, and turns whatever the solver does into a status.
type attempter struct {
	newSolver func() solveFunc
	solve     solveFunc
	timeout   time.Duration // zero or less for none
	epoch     time.Time     // time.Since reads one clock, where time.Now reads two
	board     *boardContext // used again for each board, unless it was armed
}

func newAttempter(newSolver func() solveFunc, timeout time.Duration) attempter {
	return attempter{newSolver, newSolver(), timeout, time.Now(), new(boardContext)}
}

// attempt solves a row. It reports false if ctx ended first: such a board is not a timeout, but not done.
func (a *attempter) attempt(ctx context.Context, row *data.Row) bool {
	var err error
	if row.Setting.JudgeSize() {
		row.ElapsedUS = -1
		err = a.guarded(context.Background(), row)
	} else {
		err = a.timed(ctx, row)
	}
	switch {
	case err == nil:
		row.Status = data.Solved
	case ctx.Err() != nil:
		return false
	case errors.Is(err, context.DeadlineExceeded):
		row.Status = data.Timeout
	default:
		row.Status, row.Error = data.Failed, strings.ToValidUTF8(err.Error(), "?")
	}
	return true
}

func (a *attempter) timed(ctx context.Context, row *data.Row) error {
	start := time.Since(a.epoch)
	a.board.Context = ctx
	if a.timeout > 0 {
		a.board.deadline = a.epoch.Add(start).Add(a.timeout)
	}
	err := a.guarded(a.board, row)
	row.ElapsedUS = (time.Since(a.epoch) - start).Microseconds()
	if a.board.cancel != nil {
		a.board.cancel()
		a.board = new(boardContext)
	}
	return err
}

func (a *attempter) guarded(ctx context.Context, row *data.Row) (err error) {
	returned := false
	defer func() {
		if !returned {
			err = fmt.Errorf("the solver panicked: %v", recover())
			a.solve = a.newSolver() // the old one's buffers may be in any state
		}
	}()
	err = a.solve(ctx, row)
	returned = true
	return err
}

// boardContext is context.WithDeadline for callers that poll. Arming a timer costs more than solving
// many a board, so it waits until someone asks for Done.
type boardContext struct {
	context.Context
	deadline time.Time // zero for none

	arm    sync.Once
	done   <-chan struct{}
	cancel context.CancelFunc

	_ cpu.CacheLinePad // each worker writes its own for every board
}

// Deadline leaves out the parent's, whose passing must not look like the board's timeout.
func (c *boardContext) Deadline() (time.Time, bool) { return c.deadline, !c.deadline.IsZero() }

func (c *boardContext) Err() error {
	err := c.Context.Err()
	if err == nil && !c.deadline.IsZero() && time.Until(c.deadline) <= 0 {
		return context.DeadlineExceeded
	}
	return err
}

func (c *boardContext) Done() <-chan struct{} {
	if c.deadline.IsZero() {
		return c.Context.Done()
	}
	c.arm.Do(func() {
		var timed context.Context
		timed, c.cancel = context.WithDeadline(c.Context, c.deadline)
		c.done = timed.Done()
	})
	return c.done
}

package verify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"golang.org/x/sync/errgroup"
)

const progressInterval = 100 * time.Millisecond

// confirmer checks the answers above judge size that no plain method has: by a proof, or by a turned copy.
type confirmer struct {
	*verifier
	budget    time.Duration
	isSampled bool
	solving   pipeline.Solving

	// The verifier's mutex guards these.
	done, total int64
	spent       time.Duration
	shown       time.Time
}

// confirmRest reads the parts once more, and checks the answers that are due as far as the budget goes.
func (v *verifier) confirmRest(ctx context.Context) error {
	c := &confirmer{verifier: v, budget: cmp.Or(v.Budget, defaultBudget)}
	v.report.BeyondBudget = countDue(v.due)
	c.isSampled = c.budget > 0 && v.report.BeyondBudget > smallRun
	if c.isSampled {
		fitBudget(v.due, c.budget, v.run.Manifest.Seed)
	}
	c.total = countDue(v.due)
	v.report.BeyondBudget -= c.total
	if c.total == 0 {
		return nil
	}
	// A run that gave each worker much memory may have had few workers, so take no more in all than a default run does.
	cpus, memory := int64(runtime.GOMAXPROCS(0)), max(v.run.Manifest.Memory, solver.DefaultMemory)
	atOnce := min(c.total, max(1, cpus*solver.DefaultMemory/memory))
	c.solving = pipeline.Solving{Workers: int(cpus / atOnce), Memory: memory}
	c.show()

	checks, checking := errgroup.WithContext(ctx)
	checks.SetLimit(int(atOnce))
	err := v.readDue(checking, func(row *data.Row) {
		checks.Go(func() error { return c.confirm(checking, row) })
	})
	return cmp.Or(checks.Wait(), err)
}

// readDue hands out a copy of each row that is due.
func (v *verifier) readDue(ctx context.Context, take func(*data.Row)) error {
	return v.study.Scan(ctx, data.Scan{Detail: data.Everything}, func(ctx context.Context, piece *data.Piece) error {
		due := v.due[piece.Index]
		if !slices.ContainsFunc(due, func(g grade) bool { return g != notDue }) {
			return nil
		}
		return piece.Read(func(rows []data.Row) error {
			for _, row := range rows {
				if due[row.ID-piece.Part.First] != notDue && row.Status == data.Solved && ctx.Err() == nil {
					row.Setting = new(*row.Setting)
					row.Cells, row.Facings = bytes.Clone(row.Cells), bytes.Clone(row.Facings)
					take(&row)
				}
			}
			return ctx.Err()
		})
	})
}

func (c *confirmer) confirm(ctx context.Context, row *data.Row) error {
	start := time.Now()
	cause, err := "", context.DeadlineExceeded
	if !c.isOverspent() {
		solving := c.solving
		solving.Timeout = timeLimit(row, c.budget)
		cause, err = c.puzzle.confirm(ctx, row, solving)
	}
	if cause != "" {
		c.addFault(row, cause)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch {
	case cause != "":
	case errors.Is(err, context.DeadlineExceeded):
		c.report.BeyondBudget++
	case errors.Is(err, solver.ErrMemory):
		c.report.BeyondMemory++
	case err != nil:
		return err
	case c.puzzle.hasFacings:
		c.report.Proven++
	default:
		c.report.ByTurning++
	}
	c.spent += time.Since(start)
	c.done++
	if c.done == c.total || time.Since(c.shown) >= progressInterval {
		c.show()
	}
	return ctx.Err()
}

// isOverspent reports whether the stored times have turned out to be far off.
func (c *confirmer) isOverspent() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.isSampled && c.spent/slowdown > c.budget
}

func (c *confirmer) show() {
	if c.Confirming != nil {
		c.Confirming(c.done, c.total)
	}
	c.shown = time.Now()
}

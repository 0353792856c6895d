package verify

import (
	"context"
	"fmt"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

// puzzle is how the rows of one puzzle are checked. Each check returns what is wrong, or "".
type puzzle struct {
	// hasFacings says that a row which did not fail has facings, and bounds even if it timed out.
	// Above judge size, its optimum is proven and not solved again.
	hasFacings bool
	// checkCounts holds the columns that count cells against the board.
	checkCounts func(row *data.Row) string
	// checkPlainly solves the board by a plain method. It returns false if that takes more than maxSteps.
	checkPlainly func(row *data.Row, maxSteps int64) (cause string, solved bool)
	// confirm checks a solved row above judge size. Its only errors are those that end the whole check.
	confirm func(ctx context.Context, row *data.Row, solving pipeline.Solving) (finding, error)
}

// finding is what came of confirming an answer.
type finding struct {
	outcome outcome
	cause   string // why it is refuted
}

type outcome uint8

const (
	outOfTime outcome = iota
	outOfMemory
	proven
	solvedTurned
	refuted
)

var puzzles = map[solver.Puzzle]*puzzle{
	solver.CCTV:     &cctvChecks,
	solver.Princess: &princessChecks,
}

func (p *puzzle) rowHasFacings(row *data.Row) bool { return p.hasFacings && row.Status != data.Failed }

func compareCount(column string, stored, counted int) string {
	if stored == counted {
		return ""
	}
	return fmt.Sprintf("%s is %d, but the board has %d", column, stored, counted)
}

package verify

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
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
	// confirm checks a solved row above judge size. It may end in solver.ErrMemory or context.DeadlineExceeded.
	confirm func(ctx context.Context, row *data.Row, solving pipeline.Solving) (cause string, err error)
}

var puzzles = map[solver.Puzzle]puzzle{solver.CCTV: cctvChecks, solver.Princess: princessChecks}

func compareCount(column string, stored, counted int) string {
	if stored == counted {
		return ""
	}
	return fmt.Sprintf("%s is %d, but the board has %d", column, stored, counted)
}

// rowChecker makes the checks that are cheap enough for every row of a part.
type rowChecker struct {
	puzzle    puzzle
	generator *gen.Generator // nil for the user's own boards
	copies    []data.Row     // those boards, from the id first on; nil if their file is damaged
	first     int64
	buffer    []byte
}

func (c *rowChecker) check(row *data.Row) string {
	return cmp.Or(c.checkBoard(row), c.puzzle.checkCounts(row), c.checkResult(row))
}

func (c *rowChecker) checkBoard(row *data.Row) string {
	switch {
	case c.generator != nil:
		c.buffer = c.generator.Board(row.ID, c.buffer).Cells
		if !bytes.Equal(row.Cells, c.buffer) {
			return "its board is not the one that the seed gives"
		}
	case c.copies != nil:
		original := &c.copies[row.ID-c.first]
		stored, want := row.Setting, original.Setting
		switch {
		case stored.Height != want.Height || !bytes.Equal(row.Cells, original.Cells):
			return "its board is not the one that was imported"
		case stored.GroupSize != want.GroupSize || stored.MinS != want.MinS:
			return fmt.Sprintf("group_size and min_s are %d and %d, but were imported as %d and %d",
				stored.GroupSize, stored.MinS, want.GroupSize, want.MinS)
		case row.Source != original.Source:
			return fmt.Sprintf("source is %q, but the board was imported from %q", row.Source, original.Source)
		}
	}
	return ""
}

func (c *rowChecker) checkResult(row *data.Row) string {
	switch {
	case row.Status == data.Failed && row.Error == "":
		return "it failed, but error is null"
	case row.Status != data.Failed && row.Error != "":
		return fmt.Sprintf("its status is %s, but error is %q", row.Status, row.Error)
	case row.Status != data.Failed && c.puzzle.hasFacings:
		return checkFacings(row)
	}
	return ""
}

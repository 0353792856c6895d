package verify

import (
	"bytes"
	"fmt"

	"github.com/boardmill/boardmill/cmd/internal/plain"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// rowChecker makes the checks that are cheap enough for every row of a part. Each returns what is wrong, or "".
type rowChecker struct {
	generator *gen.Generator // nil for the user's own boards
	copies    []data.Row     // those boards, from the id first on; nil if their file is damaged
	first     int64
	buffer    []byte
	recounter recounter
}

func (c *rowChecker) check(row *data.Row) string {
	if cause := c.checkBoard(row); cause != "" {
		return cause
	}
	if cause := checkCounts(row); cause != "" {
		return cause
	}
	return c.checkResult(row)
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
		switch stored, want := row.Setting, original.Setting; {
		case stored.Height != want.Height || !bytes.Equal(row.Cells, original.Cells):
			return "its board is not the one that was imported"
		case stored.GroupSize != want.GroupSize || stored.MinS != want.MinS:
			return fmt.Sprintf("group_size and min_s are %d and %d, but were imported as %d and %d", stored.GroupSize, stored.MinS, want.GroupSize, want.MinS)
		case row.Source != original.Source:
			return fmt.Sprintf("source is %q, but the board was imported from %q", row.Source, original.Source)
		}
	}
	return ""
}

func checkCounts(row *data.Row) string {
	count := func(cell byte) int { return bytes.Count(row.Cells, []byte{cell}) }
	if row.Setting.Puzzle == solver.Princess {
		return compareCount("s_cells", int(row.SCells), count('S'))
	}
	walls := count('6')
	if cause := compareCount("walls", row.Setting.Walls, walls); cause != "" {
		return cause
	}
	return compareCount("cameras", row.Setting.Cameras, len(row.Cells)-walls-count('0'))
}

func compareCount(column string, stored, counted int) string {
	if stored == counted {
		return ""
	}
	return fmt.Sprintf("%s is %d, but the board has %d", column, stored, counted)
}

func hasFacings(row *data.Row) bool {
	return row.Setting.Puzzle == solver.CCTV && row.Status != data.Failed
}

func (c *rowChecker) checkResult(row *data.Row) string {
	switch {
	case row.Status == data.Failed && row.Error == "":
		return "it failed, but error is null"
	case row.Status != data.Failed && row.Error != "":
		return fmt.Sprintf("its status is %s, but error is %q", row.Status, row.Error)
	case !hasFacings(row):
		return ""
	}
	if blind, ok := c.recounter.blindSpots(row.Grid(), row.Facings); ok && blind == int(row.UpperBound) {
		return ""
	}
	blind, err := plain.BlindSpots(row.Grid(), row.Facings)
	if err != nil {
		return err.Error()
	}
	if blind != int(row.UpperBound) {
		return fmt.Sprintf("upper_bound is %d, but its facings leave %d blind spots", row.UpperBound, blind)
	}
	return ""
}

// checkAnswer solves a board again. It returns false if that takes more than maxSteps.
func checkAnswer(row *data.Row, maxSteps int64) (cause string, solved bool) {
	if row.Setting.Puzzle == solver.Princess {
		count, solved := plain.CountGroups(row.Grid(), row.Setting.GroupSize, row.Setting.MinS, maxSteps)
		if solved && (row.GroupCount.Big != nil || row.GroupCount.Small != count) {
			cause = fmt.Sprintf("its count is %s, but counting the groups one by one gives %d", row.GroupCount, count)
		}
		return cause, solved
	}
	// The facings have shown that the upper bound can be reached.
	fewest, solved := plain.MinBlindSpots(row.Grid(), maxSteps)
	if solved && fewest < int(row.LowerBound) {
		column := "lower_bound"
		if row.Status == data.Solved {
			column = "blind_spots"
		}
		cause = fmt.Sprintf("%s is %d, but trying every facing finds %d", column, row.LowerBound, fewest)
	}
	return cause, solved
}

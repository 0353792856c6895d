package verify

import (
	"bytes"
	"context"
	"fmt"

	"github.com/boardmill/boardmill/cmd/internal/plain"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

var princessChecks = puzzle{
	checkCounts: func(row *data.Row) string {
		return compareCount("s_cells", int(row.SCells), bytes.Count(row.Cells, []byte("S")))
	},

	checkPlainly: func(row *data.Row, maxSteps int64) (string, bool) {
		count, solved := plain.CountGroups(row.Grid(), row.Setting.GroupSize, row.Setting.MinS, maxSteps)
		if !solved || row.GroupCount == (solver.Count{Small: count}) {
			return "", solved
		}
		return fmt.Sprintf("its count is %s, but counting the groups one by one gives %d", row.GroupCount, count), true
	},

	confirm: countTurned,
}

// countTurned holds a row against the count of a turned copy, whose cells the solver meets in another order.
// So the main solver can check what is beyond the plain method, though not against a mistake that it makes on both.
func countTurned(ctx context.Context, row *data.Row, solving pipeline.Solving) (cause string, err error) {
	board, rule := row.Grid(), princess.Rule{GroupSize: row.Setting.GroupSize, MinS: row.Setting.MinS}
	for range 1 + row.ID%3 {
		board = quarterTurn(board)
	}
	turned, err := pipeline.SolveGrid(ctx, board, pipeline.GridConfig{Puzzle: solver.Princess, Rule: rule, Solving: solving})
	switch {
	case err != nil:
		return "", err
	case turned.Status == data.Timeout:
		return "", context.DeadlineExceeded
	case turned.Status == data.Failed:
		return "", solver.ErrMemory
	case row.GroupCount.String() == turned.GroupCount.String():
		return "", nil
	}
	return fmt.Sprintf("its count is %s, but that of a turned copy is %s", row.GroupCount, turned.GroupCount), nil
}

func quarterTurn(board solver.Grid) solver.Grid {
	turned := solver.Grid{Height: board.Width, Width: board.Height}
	for column := range board.Width {
		for row := board.Height - 1; row >= 0; row-- {
			turned.Cells = append(turned.Cells, board.Cells[row*board.Width+column])
		}
	}
	return turned
}

package verify

// Turning or mirroring a board keeps its answer, and changes the order in which the solver meets its cells.
// So the main solver can check what is beyond the plain methods, though not against a mistake that it makes on both.

import (
	"context"
	"fmt"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

// countTurned holds a princess row against the count of a turned or mirrored copy.
func countTurned(ctx context.Context, row *data.Row, solving pipeline.Solving) (finding, error) {
	rule := princess.Rule{GroupSize: row.Setting.GroupSize, MinS: row.Setting.MinS}
	board := symmetries[row.ID%int64(len(symmetries))].apply(row.Grid())
	turned, err := pipeline.SolveGrid(ctx, board, pipeline.GridConfig{Puzzle: solver.Princess, Rule: rule, Solving: solving})
	switch {
	case err != nil:
		return finding{}, err
	case turned.Status == data.Timeout:
		return finding{outcome: outOfTime}, nil
	case turned.Status == data.Failed:
		return finding{outcome: outOfMemory}, nil
	case row.GroupCount.String() == turned.GroupCount.String():
		return finding{outcome: solvedTurned}, nil
	}
	cause := fmt.Sprintf("its count is %s, but that of a turned or mirrored copy is %s", row.GroupCount, turned.GroupCount)
	return finding{refuted, cause}, nil
}

type symmetry struct{ flipRows, flipColumns, transpose bool }

// symmetries lacks the plain transposition, which a solver that works along the longer side would undo.
var symmetries = []symmetry{
	{flipRows: true, transpose: true},
	{flipRows: true, flipColumns: true},
	{flipColumns: true, transpose: true},
	{flipRows: true},
	{flipRows: true, flipColumns: true, transpose: true},
	{flipColumns: true},
}

func (s symmetry) apply(board solver.Grid) solver.Grid {
	turned := solver.Grid{Height: board.Height, Width: board.Width, Cells: make([]byte, len(board.Cells))}
	if s.transpose {
		turned.Height, turned.Width = board.Width, board.Height
	}
	for i, cell := range board.Cells {
		row, column := i/board.Width, i%board.Width
		if s.flipRows {
			row = board.Height - 1 - row
		}
		if s.flipColumns {
			column = board.Width - 1 - column
		}
		if s.transpose {
			row, column = column, row
		}
		turned.Cells[row*turned.Width+column] = cell
	}
	return turned
}

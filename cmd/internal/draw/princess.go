package draw

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strconv"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

const (
	maxUncroppedSide = 9 // of a board that is drawn whole around each group
	groupsShown      = 6
)

var inks = map[byte]ink{'S': yellow, 'Y': noInk}

// princessRow draws an unsolved board bare: explaining it would set about counting its groups again.
func princessRow(ctx context.Context, row *data.Row, width int) (string, error) {
	if row.Status != data.Solved {
		return princessBoard(row.Grid(), nil, nil, width), nil
	}
	rule := princess.Rule{GroupSize: row.Setting.GroupSize, MinS: row.Setting.MinS}
	detail, err := princess.Explain(ctx, row.Grid(), rule, groupsShown)
	if err != nil {
		return "", err
	}
	return princessBoard(row.Grid(), detail.PerCell, detail.Groups, width), nil
}

// princessBoard draws the board, the number of groups that hold each cell unless perCell is nil,
// and each of the groups, which are lists of cell indices.
func princessBoard(board solver.Grid, perCell []int64, groups [][]int, width int) string {
	whole := image.Rect(0, 0, board.Width, board.Height)
	panels := picture("board", whole, 1, width, func(row, column int) (string, ink) {
		cell := board.Cells[row*board.Width+column]
		return string(cell), inks[cell]
	})
	if perCell != nil {
		digits := len(strconv.FormatInt(slices.Max(perCell), 10))
		panels = append(panels, picture("groups per cell", whole, digits, width, func(row, column int) (string, ink) {
			i := row*board.Width + column
			return strconv.FormatInt(perCell[i], 10), inks[board.Cells[i]]
		})...)
	}
	if len(groups) == 0 {
		return flow(panels, width)
	}
	var examples []panel
	for i, group := range groups {
		examples = append(examples, groupPicture(fmt.Sprintf("group %d", i+1), board, group, width)...)
	}
	return flow(panels, width) + "\n" + flow(examples, width)
}

// groupPicture shows a group's cells among dots. On a large board it is cropped to the group.
func groupPicture(title string, board solver.Grid, group []int, width int) []panel {
	var area image.Rectangle
	if max(board.Height, board.Width) <= maxUncroppedSide {
		area = image.Rect(0, 0, board.Width, board.Height)
	}
	members := map[int]bool{}
	for _, cell := range group {
		members[cell] = true
		row, column := cell/board.Width, cell%board.Width
		area = area.Union(image.Rect(column, row, column+1, row+1))
	}
	return picture(title, area, 1, width, func(row, column int) (string, ink) {
		if i := row*board.Width + column; members[i] {
			return string(board.Cells[i]), inks[board.Cells[i]]
		}
		return ".", faint
	})
}

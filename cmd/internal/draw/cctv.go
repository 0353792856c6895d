package draw

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"strings"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver/cctv/label"
)

// cctvRow draws each camera's type and facing, the seen cells and the blind spots, or the bare board if it has no facings.
func cctvRow(_ context.Context, row *data.Row, width int) (_ string, err error) {
	board := row.Grid()
	legend := []panel{{cyan.paint("1-5") + " camera type"}, {"## wall"}, {faint.paint(".") + " empty"}}
	var blindMask []byte
	arrows := map[int]string{} // by the camera's cell
	if row.Status == data.Solved || row.Status == data.Timeout {
		if blindMask, err = label.AppendBlindMask(nil, board, row.Facings); err != nil {
			return "", err
		}
		for i, cell := range board.Cells {
			if cell != '0' && cell != '6' {
				arrows[i] = string("^>v<"[strings.IndexByte("URDL", row.Facings[len(arrows)])])
			}
		}
		legend = []panel{
			{cyan.paint("1>") + " camera type and facing (^ > v <)"}, {"## wall"}, {green.paint(".") + " seen"},
			{fmt.Sprintf("%s blind spot (%d)", red.paint("X"), bytes.Count(blindMask, []byte("1")))},
		}
	}
	cells := picture("", image.Rect(0, 0, board.Width, board.Height), 2, width, func(row, column int) (string, ink) {
		switch i := row*board.Width + column; {
		case board.Cells[i] == '6':
			return "##", noInk
		case board.Cells[i] != '0':
			return string(board.Cells[i]) + arrows[i], cyan
		case blindMask == nil:
			return ".", faint
		case blindMask[i] == '0':
			return ".", green
		}
		return "X", red
	})
	return flow(cells, width) + flow(legend, width), nil
}

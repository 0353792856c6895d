// Package draw draws boards and their answers in a terminal.
package draw

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

// Style describes the terminal.
type Style struct {
	Colour bool
	Width  int // terminal columns; 0 when unknown
}

var drawings = map[solver.Puzzle]func(ctx context.Context, row *data.Row, width int) (string, error){
	solver.CCTV:     cctvRow,
	solver.Princess: princessRow,
}

// Row draws a row's board with what is known of its answer.
func Row(ctx context.Context, w io.Writer, row *data.Row, style Style) error {
	const defaultWidth = 100
	if err := row.Grid().Check(row.Setting.Puzzle); err != nil {
		return err
	}
	drawing, err := drawings[row.Setting.Puzzle](ctx, row, cmp.Or(style.Width, defaultWidth))
	if err != nil {
		return err
	}
	if !style.Colour {
		drawing = plain(drawing)
	}
	_, err = io.WriteString(w, drawing)
	return err
}

// ink is the parameter of an ANSI colour sequence.
type ink string

const (
	noInk  ink = "0"
	faint  ink = "2"
	bold   ink = "1"
	green  ink = "32"
	red    ink = "1;31"
	cyan   ink = "1;36"
	yellow ink = "1;33"
)

// paint takes ASCII text, which has one column a byte in every terminal and locale.
func (i ink) paint(text string) string { return "\x1b[" + string(i) + "m" + text + "\x1b[0m" }

func plain(painted string) string {
	runs := strings.Split(painted, "\x1b")
	for i := 1; i < len(runs); i++ {
		_, runs[i], _ = strings.Cut(runs[i], "m")
	}
	return strings.Join(runs, "")
}

// panel is some lines that stay together.
type panel []string

// picture draws an area of cells under any title, with rows and columns numbered from 1.
// It takes several panels if it is wider than width.
func picture(title string, area image.Rectangle, cellWidth, width int, cell func(row, column int) (string, ink)) (panels []panel) {
	const gutter = " |" // keeps a row's number from being read as one of its cells
	rowDigits := len(strconv.Itoa(area.Max.Y))
	margin, pitch := rowDigits+len(gutter), cellWidth+1
	columns := max(1, (width-margin)/pitch)
	for first := area.Min.X; first < area.Max.X; first += columns {
		end := min(first+columns, area.Max.X)
		var lines panel
		if title != "" {
			lines = append(lines, bold.paint(title))
		}
		lines = append(lines, faint.paint(ruler(first, end, margin, pitch)))
		for row := area.Min.Y; row < area.Max.Y; row++ {
			var line strings.Builder
			line.WriteString(faint.paint(fmt.Sprintf("%*d%s", rowDigits, row+1, gutter)))
			for column := first; column < end; column++ {
				text, colour := cell(row, column)
				line.WriteString(strings.Repeat(" ", pitch-len(text)) + colour.paint(text))
			}
			lines = append(lines, line.String())
		}
		panels = append(panels, lines)
	}
	return panels
}

// ruler numbers the columns: all of them where there is room, and otherwise the first and every fifth.
// A number ends above its cell.
func ruler(first, end, margin, pitch int) (line string) {
	crowded := len(strconv.Itoa(end)) >= pitch
	for number := first + 1; number <= end; number++ {
		room := margin + (number-first)*pitch - len(line)
		wanted := !crowded || number == first+1 || number%5 == 0
		if wanted && room > len(strconv.Itoa(number)) {
			line += fmt.Sprintf("%*d", room, number)
		}
	}
	return line
}

// flow puts as many panels side by side as fit, and the others below them.
func flow(panels []panel, width int) string {
	const gap = 4
	var lines []string
	top, left := 0, 0
	for _, p := range panels {
		own := 0
		for _, line := range p {
			own = max(own, len(plain(line)))
		}
		if left > 0 && left+own > width {
			if len(p) > 1 {
				lines = append(lines, "")
			}
			top, left = len(lines), 0
		}
		for i, line := range p {
			if top+i == len(lines) {
				lines = append(lines, "")
			}
			lines[top+i] += strings.Repeat(" ", left-len(plain(lines[top+i]))) + line
		}
		left += own + gap
	}
	return strings.Join(lines, "\n") + "\n"
}

package draw

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

func grid(rows ...string) solver.Grid {
	return solver.Grid{Height: len(rows), Width: len(rows[0]), Cells: []byte(strings.Join(rows, ""))}
}

type drawing func(width int) (string, error)

func drawCCTV(board solver.Grid, facings []byte) drawing {
	row := &data.Row{Setting: &gen.Setting{Puzzle: solver.CCTV, Height: board.Height, Width: board.Width}, Cells: board.Cells}
	if facings != nil {
		row.Status, row.Facings = data.Solved, facings
	}
	return func(width int) (string, error) { return cctvRow(context.Background(), row, width) }
}

func drawPrincess(board solver.Grid, perCell []int64, groups ...[]int) drawing {
	return func(width int) (string, error) { return princessBoard(board, perCell, groups, width), nil }
}

func (d drawing) text(t *testing.T, style Style) string {
	t.Helper()
	painted, err := d(cmp.Or(style.Width, 100))
	if err != nil {
		t.Fatal(err)
	}
	if style.Colour {
		return painted
	}
	return plain(painted)
}

var colourCodes = regexp.MustCompile("\x1b\\[[0-9;]*m")

func TestDrawings(t *testing.T) {
	for name, c := range map[string]struct {
		drawing
		width int
		want  string
	}{
		"facings": {drawCCTV(grid("1060", "0003", "0200"), []byte("RDU")), 0, `
     1  2  3  4
1 | 1>  . ##  X
2 |  .  .  . 3v
3 |  X 2^  X  .
1> camera type and facing (^ > v <)    ## wall    . seen    X blind spot (3)
`},
		"a bare board in bands": {drawCCTV(grid("10600200004"), nil), 24, `
     1  2  3  4  5  6  7
1 |  1  . ##  .  .  2  .

     8  9 10 11
1 |  .  .  .  4
1-5 camera type
## wall    . empty
`},
		"counts and groups": {drawPrincess(grid("SYS", "YYS"), []int64{1, 20, 3, 0, 5, 6}, []int{0, 1}, []int{2, 5}, []int{4, 5}), 30, `
board        groups per cell
    1 2 3         1  2  3
1 | S Y S    1 |  1 20  3
2 | Y Y S    2 |  0  5  6

group 1      group 2
    1 2 3        1 2 3
1 | S Y .    1 | . . S
2 | . . .    2 | . . S

group 3
    1 2 3
1 | . . .
2 | . Y S
`},
		"cropped groups": {drawPrincess(grid("SYSYSYSYSYSY", "YYYYYYSSSSSS"), nil, []int{13, 14}, []int{10, 11, 23}), 0, `
board
    1       5        10
1 | S Y S Y S Y S Y S Y S Y
2 | Y Y Y Y Y Y S S S S S S

group 1    group 2
    2 3       11
2 | Y Y    1 | S Y
           2 | . S
`},
	} {
		if got := c.text(t, Style{Width: c.width}); got != c.want[1:] {
			t.Errorf("%s: got\n%swant%s", name, got, c.want)
		}
		coloured := c.text(t, Style{Colour: true, Width: c.width})
		if coloured == c.want[1:] || colourCodes.ReplaceAllString(coloured, "") != c.want[1:] {
			t.Errorf("%s: colour should add colour alone, got\n%s", name, coloured)
		}
	}
}

func TestWideBoardsFitAndLoseNoCell(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 20 {
		height, width, style := 1+random.IntN(12), 1+random.IntN(solver.MaxSide), Style{Width: 40 + random.IntN(100)}
		area := height * width
		filled := func(cell string) solver.Grid {
			return solver.Grid{Height: height, Width: width, Cells: bytes.Repeat([]byte(cell), area)}
		}
		counts := make([]int64, area)
		counts[0] = random.Int64()
		text := drawCCTV(filled("4"), bytes.Repeat([]byte("D"), area)).text(t, style) +
			drawPrincess(filled("S"), counts, []int{0, area - 1}, []int{area - 1}, []int{0}).text(t, style)
		for line := range strings.Lines(text) {
			if len(line)-1 > style.Width {
				t.Fatalf("%dx%d in %d columns: the line %q is too long", height, width, style.Width, line)
			}
		}
		if cameras, students := strings.Count(text, "4v"), strings.Count(text, "S"); cameras != area || students != area+min(area, 2)+2 {
			t.Fatalf("%dx%d in %d columns: drew %d cameras and %d students", height, width, style.Width, cameras, students)
		}
	}
}

func TestBadInputDrawsNothing(t *testing.T) {
	for want, row := range map[string]data.Row{
		"expected a digit":    {Cells: []byte("0\x1b")},
		"facings of length 0": {Cells: []byte("01"), Status: data.Solved},
		"expected U, R, D":    {Cells: []byte("01"), Status: data.Solved, Facings: []byte("x")},
	} {
		row.Setting = &gen.Setting{Puzzle: solver.CCTV, Height: 1, Width: 2}
		var out bytes.Buffer
		if err := Row(t.Context(), &out, &row, Style{}); err == nil || !strings.Contains(err.Error(), want) || out.Len() > 0 {
			t.Errorf("got %v and the drawing %q, want only an error with %q", err, &out, want)
		}
	}
}

func TestWriteErrorsComeBack(t *testing.T) {
	reader, writer := io.Pipe()
	full := errors.New("disk full")
	reader.CloseWithError(full)
	row := &data.Row{Setting: &gen.Setting{Puzzle: solver.Princess, Height: 1, Width: 2}, Cells: []byte("SY")}
	if err := Row(t.Context(), writer, row, Style{}); !errors.Is(err, full) {
		t.Errorf("got %v, want %v", err, full)
	}
}

package picture

import (
	"encoding/base64"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv"
)

func decode(t *testing.T, element string) *image.Paletted {
	t.Helper()
	_, encoded, _ := strings.Cut(strings.TrimSuffix(element, `"/></svg>`), "base64,")
	picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil {
		t.Fatal(err)
	}
	return picture.(*image.Paletted)
}

func TestDrawnBlindSpotsAreTheSolvers(t *testing.T) {
	settings, _, _ := gen.Sweep(solver.CCTV, gen.Flags{Size: "5x9,7x30"})
	generator, err := gen.New(1, settings)
	if err != nil {
		t.Fatal(err)
	}
	for id := range int64(40) {
		board := generator.Board(id, nil)
		result, err := new(cctv.Solver).Solve(t.Context(), board)
		if err != nil {
			t.Fatal(err)
		}
		drawing := CCTV(board, result.Facings, 256)
		var blind int
		if isLarge(board) {
			blind = strings.Count(string(decode(t, drawing).Pix), string(rune(orange))) / (zoomOf(board) * zoomOf(board))
		} else {
			before, _, _ := strings.Cut(drawing, `fill="`+hex(orange))
			blind = strings.Count(before[strings.LastIndex(before, "<path"):], "M")
		}
		if blind != result.UpperBound {
			t.Fatalf("board %d is drawn with %d blind spots, want %d", id, blind, result.UpperBound)
		}
	}
}

func TestLargeBoardsAreCropped(t *testing.T) {
	cells := []byte(strings.Repeat("Y", 300*2))
	cells[300+5] = 'S'
	picture := decode(t, Princess(solver.Grid{Height: 2, Width: 300, Cells: cells}, nil, 256))
	if picture.Rect.Size() != image.Pt(256, 2) || picture.ColorIndexAt(5, 1) != blue {
		t.Errorf("drew %v, with the colour %d for S", picture.Rect, picture.ColorIndexAt(5, 1))
	}
}

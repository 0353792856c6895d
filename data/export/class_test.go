package export

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"pgregory.net/rapid"
)

// images returns a board's eight rotations and reflections, the slow way.
func images(board solver.Grid) (all []solver.Grid) {
	for range 4 {
		turned := solver.Grid{Height: board.Width, Width: board.Height}
		for column := range board.Width {
			for row := board.Height - 1; row >= 0; row-- {
				turned.Cells = append(turned.Cells, board.Cells[row*board.Width+column])
			}
		}
		mirrored := solver.Grid{Height: turned.Height, Width: turned.Width, Cells: slices.Clone(turned.Cells)}
		for row := range slices.Chunk(mirrored.Cells, mirrored.Width) {
			slices.Reverse(row)
		}
		all, board = append(all, turned, mirrored), turned
	}
	return all
}

func classOfBoard(board solver.Grid) class {
	return classOf(appendCanonical(nil, &board))
}

func plainCanonical(board solver.Grid) string {
	var forms []string
	for _, view := range images(board) {
		forms = append(forms, string([]byte{byte(view.Height >> 8), byte(view.Height), byte(view.Width >> 8), byte(view.Width)})+string(view.Cells))
	}
	return slices.Min(forms)
}

func TestCanonicalFormIsTheLeastImage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		height, width := rapid.IntRange(1, 9).Draw(t, "height"), rapid.IntRange(1, 19).Draw(t, "width")
		puzzle := rapid.SampledFrom(solver.Puzzles()).Draw(t, "puzzle")
		cells := rapid.SliceOfN(rapid.SampledFrom([]byte(puzzle.Alphabet())), height*width, height*width).Draw(t, "cells")
		board := solver.Grid{Height: height, Width: width, Cells: cells}
		for _, view := range images(board) {
			if got, want := string(appendCanonical(nil, &view)), plainCanonical(board); got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	})
}

func TestPackedBoardsHaveTheSameCanonicalForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cells := rapid.SliceOfN(rapid.SampledFrom([]byte("SY")), packedCells, packedCells).Draw(t, "cells")
		board := solver.Grid{Height: packedSide, Width: packedSide, Cells: cells}
		for _, view := range images(board) {
			if got, want := string(packLeast(view.Cells).appendCanonical(nil)), plainCanonical(board); got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	})
}

// Burnside's lemma gives these numbers of black and white boards (OEIS A054247 for the squares).
func TestNumberOfClasses(t *testing.T) {
	for size, want := range map[[2]int]int{{2, 2}: 6, {3, 3}: 102, {4, 4}: 8548, {2, 3}: 24, {4, 1}: 10} {
		seen := map[class]bool{}
		board := solver.Grid{Height: size[0], Width: size[1], Cells: make([]byte, size[0]*size[1])}
		for mask := range 1 << len(board.Cells) {
			for i := range board.Cells {
				board.Cells[i] = "SY"[mask>>i&1]
			}
			seen[classOfBoard(board)] = true
		}
		if len(seen) != want {
			t.Errorf("%v has %d classes, want %d", size, len(seen), want)
		}
	}
}

// Published datasets depend on these values. They must never change.
func TestSplitsAreFrozen(t *testing.T) {
	board := solver.Grid{Height: 3, Width: 2, Cells: []byte("610003")}
	if got, want := fmt.Sprintf("%016x", classOfBoard(board)), "{9d089c7a905f1f5a bd21dd3566078ee2}"; got != want {
		t.Errorf("the class is %s, want %s", got, want)
	}
	const want = "ccaababbaabaaaabbcbccbaabaaaacbaaaabcaacabbabacabaabccbaabacbcbb"
	for _, text := range []string{"a=50,b=30,c=20", "c=20,a=50,b=30", "b=0.3, c=.2, a=0.5", "b=30%,a=50.0%,c=20%"} {
		shares, got := must(parseShares(text)), ""
		for mask := range 64 {
			cells := strings.NewReplacer("0", "Y", "1", "S").Replace(fmt.Sprintf("%025b", mask*mask*7919))
			got += shares.names[shares.pick(classOfBoard(solver.Grid{Height: 5, Width: 5, Cells: []byte(cells)}))]
		}
		if got != want {
			t.Errorf("%s deals %s, want %s", text, got, want)
		}
	}
}

func TestBadShares(t *testing.T) {
	for text, want := range map[string]string{
		"train":                           "expected NAME=SHARE",
		"train=100,":                      "expected NAME=SHARE",
		"train=80,test=30":                "add up to 110",
		"a=33.3,b=33.3,c=33.3":            "add up to 99.9",
		"a=0.5%,b=0.5%":                   "add up to 1,",
		"train=100,test=0":                `share "0" for test`,
		"train=110,test=-10":              `share "110" for train`,
		"train=NaN":                       `share "NaN"`,
		"train=":                          `share ""`,
		"a=99.9999999,b=0.0000001":        "six decimals",
		"train=50,Train=50":               "twice",
		"=100":                            `name ""`,
		"../up=100":                       `name "../up"`,
		"a-b=100":                         `name "a-b"`,
		"a\nb=100":                        `name "a\nb"`,
		"NUL=100":                         "reserves",
		"all=100":                         "reserves",
		strings.Repeat("a=1,", maxSplits): "at most 100",
	} {
		_, err := parseShares(text)
		if !errors.As(err, new(*solver.InputError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want an input error with %q", text, err, want)
		}
	}
}

func FuzzParseShares(f *testing.F) {
	f.Add("train=80,validation=10,test=10")
	f.Add("a=0.25, b=.75")
	f.Add("a=99.999999%,b=0.000001%")
	f.Fuzz(func(t *testing.T, text string) {
		shares, err := parseShares(text)
		if err != nil {
			if strings.ContainsAny(err.Error(), "\r\n") {
				t.Fatalf("the error is not one line: %q", err)
			}
			return
		}
		var sum uint64
		for _, size := range shares.sizes {
			sum += size
		}
		again, err := parseShares(shares.String())
		if sum != whole || err != nil || !slices.Equal(again.sizes, shares.sizes) {
			t.Fatalf("%q adds up to %d, and reads back as %v, %v", shares, sum, again, err)
		}
	})
}

func BenchmarkClasses(b *testing.B) {
	for _, puzzle := range solver.Puzzles() {
		settings, _, err := gen.Sweep(puzzle, gen.Flags{})
		generator := must(gen.New(1, must(settings, err)))
		boards := make([]solver.Grid, 1<<13)
		for id := range boards {
			boards[id] = generator.Board(int64(id), nil)
		}
		b.Run(string(puzzle), func(b *testing.B) {
			var form []byte
			for b.Loop() {
				for _, board := range boards {
					form = appendCanonical(form[:0], &board)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(boards)), "ns/board")
		})
	}
}

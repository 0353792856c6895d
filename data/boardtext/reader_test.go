package boardtext_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/boardmill/boardmill/data/boardtext"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv"
	"github.com/boardmill/boardmill/solver/princess"
)

func readAll(text io.Reader, puzzle solver.Puzzle) (boards []solver.Grid, err error) {
	reader := boardtext.NewReader(text, "in", puzzle)
	for {
		board, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return boards, nil
		}
		if err != nil {
			return boards, err
		}
		board.Cells = slices.Clone(board.Cells)
		boards = append(boards, board.Grid)
	}
}

// outcome writes a reading as textCase.want does.
func outcome(boards []solver.Grid, err error) string {
	var words []string
	for _, board := range boards {
		words = append(words, string(bytes.Join(slices.Collect(slices.Chunk(board.Cells, board.Width)), []byte("/"))))
	}
	if fault, is := errors.AsType[*solver.InputError](err); is {
		words = append(words, "!"+strings.TrimPrefix(fault.Place, "in:"))
	} else if err != nil {
		words = append(words, err.Error())
	}
	return strings.Join(words, " ")
}

func TestCases(t *testing.T) {
	for puzzle, cases := range textCases {
		for _, c := range cases {
			boards, err := readAll(strings.NewReader(c.input()), puzzle)
			if got := outcome(boards, err); got != c.want {
				t.Errorf("%s, %s: got %q (%v), want %q", puzzle, c.name, got, err, c.want)
			}
		}
	}
}

func TestForms(t *testing.T) {
	paths, _ := filepath.Glob("testdata/forms/*.in")
	if len(paths) == 0 {
		t.Fatal("no forms")
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		puzzle, _, _ := strings.Cut(filepath.Base(path), "-")
		boards, err := readAll(bytes.NewReader(text), solver.Puzzle(puzzle))
		stem := strings.TrimSuffix(path, ".in")
		if place, missing := os.ReadFile(stem + ".err"); missing == nil {
			if want := strings.TrimSpace(strings.TrimPrefix(string(place), filepath.Base(stem)+".")); err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%s: got %v, want a fault at %s", path, err, want)
			}
			continue
		}
		var got []string
		for _, board := range boards {
			got = append(got, answer(t, solver.Puzzle(puzzle), board))
		}
		if want, _ := os.ReadFile(stem + ".ans"); err != nil || !slices.Equal(got, strings.Fields(string(want))) {
			t.Errorf("%s: got %v, %v, want %q", path, got, err, want)
		}
	}
}

func TestEncodings(t *testing.T) {
	for _, code := range []encoding.Encoding{
		unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	} {
		text, err := code.NewEncoder().String("2 3\r\n0 1 0\r\n0 0 6\r\n답: 3\r\n")
		if got := outcome(readAll(strings.NewReader(text), solver.CCTV)); err != nil || got != small {
			t.Errorf("%v: got %q, %v", code, got, err)
		}
	}
}

// endless repeats a byte for ever.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(e)}, len(p))), nil
}

func TestLimits(t *testing.T) {
	over := solver.MaxSide + 1
	for want, text := range map[string]io.Reader{
		"5 !3:1":  io.MultiReader(strings.NewReader("1 1\n5\n"), endless('x')),
		"!1:1":    strings.NewReader(strings.Repeat("0 ", over)),
		"!2:1":    strings.NewReader("title\n1 " + strconv.Itoa(over)),
		"!1025:1": strings.NewReader(strings.Repeat("0 0 0\n", over)),
		"5":       strings.NewReader(strings.Repeat("x", boardtext.MaxLine) + "\n1 1\n5"),
	} {
		if got := outcome(readAll(text, solver.CCTV)); got != want {
			t.Errorf("got %.40q, want %q", got, want)
		}
	}
}

func TestFailedReadIsNotBadInput(t *testing.T) {
	broken := errors.New("broken disk")
	for _, text := range []string{"", "2 3\n0 1 0\n0 0", "0 1 0\n0 0 6\n"} {
		boards, err := readAll(io.MultiReader(strings.NewReader(text), iotest.ErrReader(broken)), solver.CCTV)
		if len(boards) > 0 || !errors.Is(err, broken) {
			t.Errorf("%q: got %d boards and %v", text, len(boards), err)
		}
	}
}

func TestNoteAndLines(t *testing.T) {
	for text, want := range map[string]string{
		"2\n1 1\n5\n\n# 1 1\n# 0\n": "2 5 ",
		"1 1\n5 # camera\n":         "1 in: skipped text on line 2",
		"\nTitle\n0 1 0\n0\n":       "3 in: skipped text on 2 lines, from line 2",
	} {
		reader, got := boardtext.NewReader(strings.NewReader(text), "in", solver.CCTV), ""
		for board, err := reader.Next(); err == nil; board, err = reader.Next() {
			got += strconv.Itoa(board.Line) + " "
		}
		if got += reader.Note(); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func answer(t *testing.T, puzzle solver.Puzzle, board solver.Grid) string {
	t.Helper()
	if puzzle == solver.CCTV {
		result, err := new(cctv.Solver).Solve(t.Context(), board)
		if err != nil {
			t.Fatal(err)
		}
		return strconv.Itoa(result.UpperBound)
	}
	count, err := new(princess.Solver).Solve(t.Context(), board, princess.Rule{GroupSize: 7, MinS: 4})
	if err != nil {
		t.Fatal(err)
	}
	return count.String()
}

package boardtext_test

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"testing"

	"github.com/boardmill/boardmill/data/boardtext"
	"github.com/boardmill/boardmill/solver"
	"pgregory.net/rapid"
)

// conversation is a pipe whose writer waits for each answer. A read of more than was written would hang.
type conversation struct {
	bytes.Buffer
	hung bool
}

func (c *conversation) Read(p []byte) (int, error) {
	c.hung = c.hung || c.Len() == 0
	return c.Buffer.Read(p)
}

func TestABoardIsReadAsSoonAsTheEndMarkFollows(t *testing.T) {
	for puzzle, cells := range map[solver.Puzzle]string{solver.CCTV: "0123456", solver.Princess: "SY"} {
		rapid.Check(t, func(t *rapid.T) {
			pipe := new(conversation)
			reader := boardtext.NewReader(pipe, "stdin", puzzle)
			ending := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending")
			for range rapid.IntRange(1, 6).Draw(t, "boards") {
				want := solver.Grid{Height: rapid.IntRange(1, 6).Draw(t, "height"), Width: rapid.IntRange(1, 6).Draw(t, "width")}
				area := want.Height * want.Width
				want.Cells = rapid.SliceOfN(rapid.SampledFrom([]byte(cells)), area, area).Draw(t, "cells")
				text := append(boardtext.Append(nil, puzzle, want), "---\n"...)
				if puzzle == solver.CCTV && rapid.Bool().Draw(t, "unseparated") {
					header, rows, _ := bytes.Cut(text, []byte("\n"))
					text = bytes.Join([][]byte{header, bytes.ReplaceAll(rows, []byte(" "), nil)}, []byte("\n"))
				}
				pipe.Write(bytes.ReplaceAll(text, []byte("\n"), []byte(ending)))
				if got, err := reader.Next(); err != nil || pipe.hung || !reflect.DeepEqual(got.Grid, want) {
					t.Fatalf("%q gave %v and %v; it waited for more: %v", text, got, err, pipe.hung)
				}
			}
			if _, err := reader.Next(); !errors.Is(err, io.EOF) || reader.Note() != "" {
				t.Fatalf("ended with %v and the note %q", err, reader.Note())
			}
		})
	}
}

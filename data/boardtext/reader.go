// Package boardtext reads boards as people keep them, in notes, comments and spreadsheets, and writes the judge's form.
//
// A board is never dropped or guessed at: text that may be part of a board, and is not a whole one, is an error.
package boardtext

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/boardmill/boardmill/solver"
)

// Board is a board and its place in the text.
type Board struct {
	solver.Grid
	Line int // where it starts, from 1: its header, else its first row
}

// Reader reads boards from a stream, in memory that does not grow with the stream.
type Reader struct {
	name   string
	puzzle solver.Puzzle
	input  splitter
	empty  []byte // kept by emptyRows

	line       line   // the first non-blank line not yet dealt with
	above      shape  // the line of skipped text before it; blank if there is none
	aboveCells []byte // its cells
	readErr    error  // why line is the end, if the input went on

	// Boards wait here until the lines after them show that they are whole.
	held   []heldBoard
	cells  []byte
	served int
	err    error // due once held is served

	boards   int   // read so far
	count    shape // the leading count; blank if there is none
	label    int   // the last lone number since the last board
	numbered bool  // every board so far had its own number above it

	skipped, firstSkipped int // lines with skipped text
}

type heldBoard struct{ height, width, line, offset int }

// NewReader returns a Reader of the puzzle's boards in r. The name stands in its messages.
func NewReader(r io.Reader, name string, puzzle solver.Puzzle) *Reader {
	return &Reader{name: name, puzzle: puzzle, input: splitter{source: Decode(r)}, numbered: true}
}

// Next returns the next board, or io.EOF after the last. Its cells are digits, or S and Y, and are valid until the next call.
//
// A fault in the text is a *solver.InputError whose Place is "name:line:column". The boards before the fault come
// first, except those that the fault puts in doubt. Once Next has returned an error, it returns the same again.
func (r *Reader) Next() (Board, error) {
	for r.served == len(r.held) {
		if r.err != nil {
			return Board{}, r.err
		}
		r.held, r.cells, r.served = r.held[:0], r.cells[:0], 0
		if r.err = r.readMore(); r.err != nil && r.readErr != nil {
			r.err = r.readErr // the cause of whatever seemed to be missing
		}
	}
	board := &r.held[r.served]
	r.served++
	stop := board.offset + board.height*board.width
	return Board{solver.Grid{Height: board.height, Width: board.width, Cells: r.cells[board.offset:stop:stop]}, board.line}, nil
}

// Note returns one short note about the text that was skipped, or "". It is complete once Next has returned io.EOF.
func (r *Reader) Note() string {
	switch r.skipped {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("%s: skipped text on line %d", r.name, r.firstSkipped)
	}
	return fmt.Sprintf("%s: skipped text on %d lines, from line %d", r.name, r.skipped, r.firstSkipped)
}

// readMore reads up to the end of the next board, and of those that cannot be told from it by a gap.
func (r *Reader) readMore() error {
	if r.takeRepeats() {
		return nil
	}
	if r.line.kind == blank {
		r.advance()
		if r.line.kind == number && !r.line.glued && r.line.values[0] < hugeValue {
			r.count = r.line.shape
		}
	}
	if err := r.skipText(); err != nil {
		return err
	}
	switch {
	case r.above.kind == number && r.startsAbove():
		return r.readLoneGrid()
	case r.line.kind == end:
		return r.finish()
	case r.puzzle == solver.CCTV && r.line.kind != pair && (r.above.kind != pair || !r.startsAbove()):
		return r.readLoneGrid()
	}
	return r.readBoards()
}

// advance moves to the next line that is not blank.
func (r *Reader) advance() {
	if r.line.remark && r.line.kind != prose {
		r.noteSkipped(r.line.start.line)
	}
	for gap := 0; ; {
		text, err := r.input.next()
		if err == nil && len(text) == 0 {
			gap++
			continue
		}
		r.line.parse(r.puzzle, text)
		r.line.start.line, r.line.gap = r.input.count, gap
		switch {
		case err != nil:
			r.stop(err)
		case r.line.kind == prose && bytes.IndexByte(text, 0) >= 0:
			r.readErr = r.fault(r.line.start, "found a zero byte, expected text in one encoding")
			r.line.shape = shape{kind: end, start: r.line.start}
		case r.line.kind == blank:
			gap++
			continue
		case r.line.kind == tableRule:
			continue
		}
		return
	}
}

func (r *Reader) stop(err error) {
	r.line.kind = end
	r.line.start.line++
	if errors.Is(err, errLongLine) {
		r.readErr = r.fault(r.line.start, "found a line of over %d bytes, expected a shorter one", MaxLine)
	} else if !errors.Is(err, io.EOF) {
		r.readErr = fmt.Errorf("reading %s: %w", r.name, err)
	}
}

func (r *Reader) noteSkipped(line int) {
	if r.skipped++; r.skipped == 1 {
		r.firstSkipped = line
	}
}

// countBoard checks a board that starts against the leading count.
func (r *Reader) countBoard(first *shape) error {
	if r.boards++; r.count.kind == blank {
		return nil
	}
	if r.boards == 1 && r.count.commented && !first.commented {
		r.noteSkipped(r.count.start.line) // a title, such as "# 15683"
		r.count = shape{}
		return nil
	}
	r.numbered, r.label = r.numbered && r.label == r.boards, 0
	if r.boards > r.count.values[0] && !r.numbered {
		return r.fault(first.start, "found board %d, expected only the %d that line %d counts", r.boards, r.count.values[0], r.count.start.line)
	}
	return nil
}

// finish returns io.EOF if the input may end here.
func (r *Reader) finish() error {
	switch {
	case r.boards == 0:
		expected := `a line "height width" and rows of digits from 0 to 6`
		if r.puzzle != solver.CCTV {
			expected = "rows of S and Y"
		}
		return r.fault(place{1, 1}, "found no %s board, expected %s", r.puzzle, expected)
	case r.boards < r.count.values[0]:
		return r.fault(r.count.start, "found %s, expected the %d that this line counts", plural(r.boards, "board"), r.count.values[0])
	}
	return io.EOF
}

func (r *Reader) fault(at place, format string, args ...any) error {
	return &solver.InputError{Place: fmt.Sprintf("%s:%d:%d", r.name, at.line, at.column), Cause: fmt.Sprintf(format, args...)}
}

// badCell is the fault of a line with a character that does not belong in a row.
func (r *Reader) badCell(s *shape) error {
	found, expected := fmt.Sprintf("%q", string(s.badRune)), "a digit from 0 to 6"
	if r.puzzle != solver.CCTV {
		expected = "S or Y"
	}
	switch s.badRune {
	case emptyCell:
		found = "an empty cell"
	case joinedCells:
		found, expected = "several characters in one cell", expected+" with a separator after every cell or after none"
	}
	return r.fault(place{s.start.line, s.badColumn}, "found %s, expected %s", found, expected)
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

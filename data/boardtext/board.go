package boardtext

import (
	"fmt"
	"slices"

	"github.com/boardmill/boardmill/solver"
)

// maxHeldCells bounds the boards that wait for the end of an unbroken run of rows.
const maxHeldCells = 1 << 16

// frame is the board being read.
type frame struct {
	heldBoard
	rows      int  // read so far
	lastLine  int  // of the last row read, or the header
	headed    bool // it has a header
	spacing   int  // blank lines between its first rows
	separated bool // its first row has separators
}

func (f frame) String() string {
	return fmt.Sprintf("the %dx%d board that starts on line %d", f.height, f.width, f.line)
}

// touches reports whether a line is no further from the board than its rows are from each other.
func (f *frame) touches(s *shape) bool { return s.gap <= f.spacing }

// readBoards reads a board, and the princess boards that follow it with nothing between. If their rows do not come out
// even, any of them may be the one with a row too many or too few, so none is returned.
func (r *Reader) readBoards() error {
	for {
		var f frame
		if err := r.openBoard(&f); err != nil {
			r.held = r.held[:0]
			return err
		}
		if err := r.readRows(&f); err != nil {
			if len(r.held) > 0 && r.startsOtherSize() {
				r.held = r.held[:0]
			}
			return err
		}
		r.advance()
		if doubt, err := r.checkAfter(&f); err != nil {
			if r.held = append(r.held, f.heldBoard); doubt {
				r.held = r.held[:0]
			}
			return err
		}
		r.held = append(r.held, f.heldBoard)
		if r.line.kind != cellsOnly || !f.touches(&r.line.shape) || len(r.held) > 1 && len(r.cells) > maxHeldCells {
			return nil
		}
		r.above.kind = blank
	}
}

// startsOtherSize reports whether a row that did not fit its board is the first of two alike.
// Then the rows before it did not come out even.
func (r *Reader) startsOtherSize() bool {
	misfit := r.line.shape
	r.advance()
	return misfit.isRow() && r.line.isRow() && r.line.good == misfit.good
}

// openBoard finds the board's size. It leaves the header or the first row as the current line.
func (r *Reader) openBoard(f *frame) error {
	first := &r.line.shape
	if r.above.kind == pair && r.startsAbove() {
		first = &r.above
	}
	f.line, f.lastLine, f.offset = first.start.line, first.start.line, len(r.cells)
	f.height, f.width = first.good, first.good
	if f.headed = first.kind == pair; f.headed {
		f.height, f.width = first.values[0], first.values[1]
	}
	if !validSide(f.height) || !validSide(f.width) {
		if f.headed {
			return r.fault(first.start, "found the header %s, expected a height and a width from 1 to %d", r.line.describe(), solver.MaxSide)
		}
		return r.wideRow(first)
	}
	if err := r.countBoard(first); err != nil {
		return err
	}
	r.cells = slices.Grow(r.cells, f.height*f.width)[:f.offset+f.height*f.width]
	if first == &r.above || !f.headed {
		return r.addRow(f)
	}
	return nil
}

func validSide(side int) bool { return side >= 1 && side <= solver.MaxSide }

func (r *Reader) wideRow(s *shape) error {
	return r.fault(s.start, "found a row of %d cells, expected at most %d", s.good, solver.MaxSide)
}

func (r *Reader) readRows(f *frame) error {
	for f.rows < f.height {
		if f.spacing == 0 && r.takeCleanRows(f) {
			continue
		}
		r.advance()
		for f.rows == 0 && r.line.kind == prose && r.line.words == 0 { // a fence under the header
			r.noteSkipped(r.line.start.line)
			r.advance()
		}
		if err := r.addRow(f); err != nil {
			return err
		}
	}
	return nil
}

// takeCleanRows is the short way for rows in the judge's form. It reports whether there were any.
func (r *Reader) takeCleanRows(f *frame) bool {
	var rows int
	rest := r.cells[f.offset+f.rows*f.width:]
	switch {
	case r.puzzle != solver.CCTV:
		rows = r.input.takeLetterRows(rest, f.width)
	case f.rows == 0 || f.separated || f.width == 1:
		rows = r.input.takeDigitRows(rest, f.width)
		f.separated = f.separated || rows > 0 && f.width > 1
	}
	if rows > 0 {
		f.rows, f.lastLine = f.rows+rows, r.input.count
	}
	return rows > 0
}

// addRow takes the current line as the board's next row.
func (r *Reader) addRow(f *frame) error {
	l := &r.line
	if f.rows == 0 {
		f.separated = l.separated()
	}
	if f.rows == 1 || f.rows == 0 && f.headed && f.height == 1 {
		f.spacing = l.gap
	}
	switch {
	case r.endsEarly(f):
		return r.missingRow(f)
	case l.bad > 0:
		return r.badCell(&l.shape)
	case l.good != f.width:
		return r.fault(l.cellPlace(f.width), "found %s, expected %d in row %d of %s", plural(l.good, "cell"), f.width, f.rows+1, *f)
	}
	copy(r.cells[f.offset+f.rows*f.width:], l.cells)
	f.rows, f.lastLine = f.rows+1, l.start.line
	return nil
}

// endsEarly reports whether the current line belongs to what comes after the board, though the board lacks a row.
func (r *Reader) endsEarly(f *frame) bool {
	l := &r.line
	header := l.kind == pair && validSide(l.values[0]) && validSide(l.values[1])
	answer := l.kind == number && !l.padded && l.values[0] <= f.height*f.width
	switch {
	case l.length() == 0, l.bad > max(l.good, 1), l.good == 0 && f.width > 1:
		return true
	case f.rows == 0:
		return false
	case !f.headed:
		return (l.gap > 0) != (f.spacing > 0)
	case f.width > 1 && (answer && f.separated || header && !f.separated):
		return true
	}
	return (header || answer) && !f.touches(&l.shape)
}

func (r *Reader) missingRow(f *frame) error {
	l := &r.line
	at, found := l.start, l.describe()
	switch {
	case len(r.held) > 0:
		first := r.held[0].line
		r.held = r.held[:0]
		return r.fault(place{f.line, 1}, "found %s left over after the boards from line %d, expected none or a whole board of %d",
			plural(f.rows, "row"), first, f.height)
	case l.kind == end:
		at = place{f.lastLine + 1, 1}
	case l.gap > f.spacing:
		at, found = place{f.lastLine + 1, 1}, "a blank line"
	case l.isRow() && !f.headed:
		return r.fault(place{f.line, 1}, "found a row on its own, expected the %d rows of a square board, evenly spaced", f.height)
	}
	return r.fault(at, "found %s, expected row %d of %s", found, f.rows+1, *f)
}

// checkAfter looks for an extra row in the current line, the first after a board.
// It reports whether the fault puts that board in doubt, as opposed to lying in the next.
func (r *Reader) checkAfter(f *frame) (doubt bool, err error) {
	l := &r.line
	cctv := r.puzzle == solver.CCTV
	var extra bool
	switch l.kind {
	case pair:
		extra = f.width == 2 && !l.glued && l.isRow() && min(l.values[0], l.values[1]) == 0
	case number:
		unseparated := !f.separated && f.width > 1
		extra = cctv && (l.length() == f.width && (unseparated || l.padded && f.width >= minGridWidth) ||
			unseparated && l.padded && f.touches(&l.shape))
	case cellsOnly:
		if cctv {
			extra = l.good == f.width || f.touches(&l.shape)
		} else if f.touches(&l.shape) && f.width == 1 && !f.headed && l.good > 1 {
			return true, r.fault(place{f.line, 1}, "found 1 cell, expected %d as in the row below", l.good)
		} else {
			extra = f.touches(&l.shape) && l.good == 1 && (f.width > 1 || f.headed)
		}
	case prose:
		if l.resembles(f.width, f.separated, r.puzzle) || l.isDamagedRow(r.puzzle) {
			err, touches := r.badCell(&l.shape), f.touches(&l.shape)
			return touches && (cctv || !r.rowFollows(f)), err
		}
		// A whole row with words behind it, as in "0 0 0 <- added".
		extra = cctv && f.touches(&l.shape) && f.width >= minGridWidth && l.singles >= f.width &&
			len(l.columns) >= f.width && l.columns[f.width-1] < l.badColumn
	}
	if !extra {
		return false, nil
	}
	at, found := l.start, l.describe()
	if !f.touches(&l.shape) && r.rowFollows(f) {
		return false, r.needsHeader(at)
	}
	return true, r.fault(at, "found the extra row %s, expected the end of %s", found, *f)
}

// rowFollows moves on a line, and reports whether that is a row too.
func (r *Reader) rowFollows(f *frame) bool {
	r.advance()
	return r.line.isRow() && r.line.good >= minGridWidth && f.touches(&r.line.shape)
}

func (r *Reader) needsHeader(at place) error {
	return r.fault(at, `found a row with no header, expected a line "height width" above it: only a file's sole board may go without`)
}

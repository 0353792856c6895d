package boardtext

import "github.com/boardmill/boardmill/solver"

// This file decides which lines outside a board are text, and which are the remains of a board.

// minGridWidth is the least width of a cctv grid with no header: narrower rows are headers and answers.
const minGridWidth = 3

// skipText moves to the line where a board starts, or to the end. A line is judged by itself and by the one below it,
// so the line where an unseparated grid or a glued header starts is left in r.above.
func (r *Reader) skipText() error {
	r.above.kind = blank
	for alike := 0; ; r.advance() {
		l, above := &r.line, &r.above
		if above.kind != blank {
			if r.startsAbove() {
				return nil
			}
			if above.start != r.count.start {
				r.noteSkipped(above.start.line)
			}
			if r.mayBeFirstRow() && above.resembles(l.good, l.separated(), r.puzzle) && l.gap <= 1 {
				return r.badCell(above)
			}
		}
		switch {
		case l.kind == end, l.kind == cellsOnly, l.kind == pair && !l.glued:
			return nil
		case l.kind == prose && l.isDamagedRow(r.puzzle):
			return r.badCell(&l.shape)
		case l.kind == number:
			r.label = l.values[0]
		}
		// Rows in a form not known here, such as "1: SSYYS", must not pass for titles.
		if alike++; above.kind == blank || l.streak <= minGridWidth || l.streak != above.streak {
			alike = 1
		}
		if alike == 3 && l.kind == prose && l.bad > 0 {
			return r.badCell(&l.shape)
		}
		*above = l.shape
		r.aboveCells = append(r.aboveCells[:0], l.cells...)
	}
}

func (r *Reader) mayBeFirstRow() bool {
	l := &r.line
	return l.kind == cellsOnly || l.kind == number && l.isRow() && l.good >= minGridWidth && r.boards == 0
}

// startsAbove reports whether the line above, which looked like an answer, starts a board after all.
func (r *Reader) startsAbove() bool {
	l, above := &r.line, &r.above
	if above.kind == pair { // "#4 6" over "#0 0 0 0 0 0"
		nextAnswer := l.kind == pair && l.values[0] == above.values[0]+1 // "#1 2" over "#2 5"
		return l.glued && l.isRow() && l.good == above.values[1] && !nextAnswer
	}
	if r.puzzle != solver.CCTV || above.kind != number || above.length() < minGridWidth || above.bad > 1 {
		return false
	}
	digits := l.kind == number && l.length() >= minGridWidth && l.bad <= 1
	if r.boards > 0 { // here, numbers that could be a list of answers are one
		const longAnswer = 5
		return digits && above.isRow() && l.isRow() && l.good == above.good && (above.padded || l.padded || l.good >= longAnswer)
	}
	if above.bad > 0 {
		return digits && l.length() == above.length()
	}
	return digits || l.resembles(above.good, false, r.puzzle) || above.padded && l.kind != pair
}

// isDamagedRow reports whether a line is too like a row to be a title, whatever stands around it.
// Shorter ones, such as "yes", "4 x 6" or "1000.", count as rows only beside rows of their width.
func (s *shape) isDamagedRow(puzzle solver.Puzzle) bool {
	if puzzle != solver.CCTV {
		return s.bad == 1 && s.good >= 4 || s.bad > 0 && s.good >= 10 && s.good >= 3*s.bad
	}
	if s.bad == 1 {
		return s.singles >= 3 || s.singles == 2 && s.length() == 3 && s.zeros > 0 || !s.separated() && s.zeros >= 4
	}
	return s.bad > 1 && s.singles >= 6 && s.singles >= 3*s.bad
}

// resembles reports whether a line of text is a damaged row of a board of this width.
func (s *shape) resembles(width int, separated bool, puzzle solver.Puzzle) bool {
	replaced, inserted := s.bad == 1 && s.good+1 == width, s.bad == 1 && s.good == width && width >= minGridWidth
	switch {
	case s.kind != prose || s.good == 0 || s.bad == 0:
		return false
	case separated && s.words == width && s.length() == width && s.singles >= 2 && 2*s.singles >= width:
		return true
	case puzzle != solver.CCTV:
		return replaced || inserted
	case separated: // but not the answer "= 120"
		return s.singles >= max(2, width-2) && (replaced || inserted || s.bad == 1 && s.words == width)
	}
	return replaced && !s.separated() && width >= minGridWidth
}

// continuesGrid reports whether a line that touches a cctv grid with no header may be one of its rows.
// Nothing else tells the height of such a grid, so this is wider than resembles.
func (s *shape) continuesGrid(width, cells int, separated bool) bool {
	switch {
	case s.kind == number:
		return !separated && s.length() >= minGridWidth && (s.padded || s.values[0] > cells)
	case s.kind != prose || s.bad == 0:
		return false
	case s.bad == 1 && s.good >= width && (s.singles > 0 || !separated):
		return true
	case separated:
		return s.streak >= max(width-1, minGridWidth) || s.words == width && s.length() <= width+2 && s.singles >= 2 && 2*s.singles >= width
	}
	return s.streak >= width || !s.separated() && s.length() >= width-1 && s.good > 2*s.bad
}

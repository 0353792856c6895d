package boardtext

import "bytes"

// This file is the part of the grammar outside boards: where one starts, and what may be skipped.

// endMark is the line with which a program shows that a board is whole, to get its answer at once. It is no stray text.
const endMark = "---"

// skipText moves to the line where a board starts, or to the end.
func (r *Reader) skipText() error {
	r.above.kind, r.traces, r.header = blank, r.traces[:0], headed{}
	for !r.startsBoard() {
		if err := r.skipLine(); err != nil {
			return err
		}
		r.above, r.line = r.line, r.above
		r.advance()
	}
	if err := r.checkTraces(); err != nil {
		return err
	}
	l := &r.line
	mayBeSecondRow := l.kind != pair && !l.embedded && l.gap <= 1
	if mayBeSecondRow && r.above.isDamagedRow(len(l.cells), l.separated()) {
		return r.badCell(&r.above)
	}
	if r.form.square && r.header.headsOblong(l) {
		return r.boardInText(r.header.start)
	}
	return nil
}

// startsBoard reports whether the current line is a header or a first row. The end counts as one.
func (r *Reader) startsBoard() bool {
	l := &r.line
	switch {
	case l.kind == end:
		return true
	case l.embedded:
		return r.startsEmbeddedBoard()
	case l.kind == pair:
		return !l.glued || r.gluedRowFollows()
	case l.kind == number:
		return r.startsUnseparatedGrid()
	case l.kind == row && l.isName(): // unless it is what is left of a first row
		next := r.lines.peek()
		return next.kind == row && next.gap == 0 && len(next.cells) > 1
	}
	return l.kind == row
}

// gluedRowFollows tells the header "#4 6" over "#0 0 0 0 0 0" from the answers "#1 2" and "#2 5".
func (r *Reader) gluedRowFollows() bool {
	l, next := &r.line, r.lines.peek()
	nextAnswer := next.kind == pair && next.values[0] == l.values[0]+1
	return next.glued && next.isRow() && len(next.cells) == l.values[1] && !nextAnswer
}

// startsUnseparatedGrid tells "010" over "006" from a count or an answer. Only the first board may be such a grid.
func (r *Reader) startsUnseparatedGrid() bool {
	mayBeRow := func(l *line) bool { return l.kind == number && l.length() >= minWidth && len(l.cells) >= l.length()-1 }
	if r.boards > 0 || !mayBeRow(&r.line) {
		return false
	}
	l, next := &r.line, r.lines.peek()
	if l.strays > 0 {
		return mayBeRow(next) && next.length() == l.length()
	}
	headerFollows := next.kind == pair && !next.embedded
	return mayBeRow(next) || next.isDamagedRow(l.length(), false) || l.padded() && !headerFollows
}

// skipLine passes over the current line, unless it is not text, or is what is left of a row.
func (r *Reader) skipLine() error {
	l := &r.line
	switch {
	case bytes.IndexByte(l.text, 0) >= 0:
		return r.fault(l.start, "found a zero byte, expected text in one encoding")
	case l.isLongDamagedRow(r.form):
		return r.badCell(l)
	case l.kind == number:
		r.count.label = l.values[0]
	}
	if l.start != r.count.start && string(bytes.TrimSpace(l.text)) != endMark {
		r.lines.skipped.add(l.start.line)
	}
	if r.passageEnds() {
		if err := r.checkTraces(); err != nil {
			return err
		}
	}
	r.traces = append(r.traces, l.traces(r.form)...)
	switch {
	case r.header.add(r.form, l):
		return r.boardInText(r.header.start)
	case l.item && l.isRow() && r.lines.peek().afterArray:
		return r.noteArray(l, false)
	}
	return nil
}

// isLongDamagedRow reports whether a line is a row but for one character, whatever stands around it.
func (l *line) isLongDamagedRow(form *form) bool {
	const longRow = 4 // shorter ones, such as "yes" and "4 x 6", count as damaged only beside a row like them
	couldBeNumber := form.spaced && !l.separated()
	if l.kind != prose || l.embedded || couldBeNumber {
		return false
	}
	return l.strays == 1 && len(l.cells) >= longRow && l.mostlyCells()
}

// passageEnds reports whether the current line is too far from the traces so far to be of one board with them.
func (r *Reader) passageEnds() bool {
	const mostTraces = 1 << 10
	count := len(r.traces)
	return count > mostTraces || count > 0 && r.line.start.line > r.traces[count-1].start.line+furthestRow
}

// checkTraces judges the traces of lines that stand together, and forgets them.
func (r *Reader) checkTraces() error {
	if len(r.traces) == 0 {
		return nil
	}
	start, found := findBoard(r.form, r.traces)
	r.traces = r.traces[:0]
	if found {
		return r.boardInText(start)
	}
	return nil
}

func (r *Reader) boardInText(start place) error {
	return r.fault(start, "found what may be a board inside other text, expected %s, each on a line of its own", r.form.rowWords)
}

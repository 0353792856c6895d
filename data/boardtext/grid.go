package boardtext

import "github.com/boardmill/boardmill/solver"

// readLoneGrid reads a cctv grid with no header, and the rest of the input, which must hold no other board.
func (r *Reader) readLoneGrid() error {
	first, cells, fromAbove := r.line.shape, r.line.cells, r.above.kind != blank && r.startsAbove()
	if fromAbove {
		first, cells = r.above, r.aboveCells
	}
	if first.start == r.count.start {
		r.count = shape{}
	}
	f := frame{heldBoard: heldBoard{height: 1, width: first.good, line: first.start.line}, separated: first.separated()}
	switch {
	case r.boards > 0:
		return r.needsHeader(first.start)
	case first.bad > 0:
		return r.badCell(&first)
	case f.width > solver.MaxSide:
		return r.wideRow(&first)
	case !fromAbove && r.above.kind == prose && first.gap == 0 && r.above.continuesGrid(f.width, 0, f.separated):
		return r.badCell(&r.above)
	}
	if err := r.countBoard(&first); err != nil {
		return err
	}
	r.cells = append(r.cells, cells...)
	if !fromAbove {
		r.advance()
	}
	if err := r.readGridRows(&f); err != nil {
		return err
	}
	if f.height == 1 && f.separated && int(r.cells[0]-'0')*int(r.cells[1]-'0') == f.width-2 {
		return r.fault(first.start, "found what may be a header and a whole board on one line, expected a line for the header and for each row")
	}

	if err := r.skipText(); err != nil {
		return err
	}
	switch {
	case r.line.kind == pair:
		return r.fault(r.line.start, `found the header %s after the grid on line %d, expected a line "height width" above every board or a row of %d cells`,
			r.line.describe(), f.line, f.width)
	case r.above.kind != blank && r.startsAbove():
		return r.needsHeader(r.above.start)
	case r.line.kind != end:
		return r.needsHeader(r.line.start)
	case r.readErr == nil:
		r.held = append(r.held, f.heldBoard)
	}
	return r.finish()
}

// readGridRows reads the rows after the first, up to a line that cannot be one.
func (r *Reader) readGridRows(f *frame) error {
	for l := &r.line; ; r.advance() {
		isRow := l.kind == cellsOnly || l.kind == number && l.length() == f.width && (!f.separated || l.padded)
		if isRow && f.height == 1 {
			f.spacing = l.gap
		}
		switch {
		case !isRow && !l.resembles(f.width, f.separated, solver.CCTV) &&
			(!f.touches(&l.shape) || !l.continuesGrid(f.width, len(r.cells), f.separated)):
			return nil
		case l.bad > 0:
			return r.badCell(&l.shape)
		case !f.touches(&l.shape) || l.gap == 0 && f.spacing > 0:
			return r.fault(l.start, `found rows that blank lines split unevenly, expected one grid, or a line "height width" above each board`)
		case l.good != f.width:
			return r.fault(l.cellPlace(f.width), "found %s, expected %d as on line %d", plural(l.good, "cell"), f.width, f.line)
		case f.height == solver.MaxSide:
			return r.fault(l.start, "found row %d, expected at most %d", f.height+1, solver.MaxSide)
		}
		r.cells = append(r.cells, l.cells...)
		f.height++
	}
}

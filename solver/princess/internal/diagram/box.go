package diagram

// box is a rectangle of cells, from its top left up to, but without, its bottom right. The zero box is empty.
type box struct{ top, bottom, left, right int16 }

func (b box) height() int { return int(b.bottom - b.top) }
func (b box) width() int  { return int(b.right - b.left) }
func (b box) empty() bool { return b.top >= b.bottom || b.left >= b.right }

// firstDiagonal and lastDiagonal give the least and the greatest sum of a row and a column.
func (b box) firstDiagonal() int { return int(b.top + b.left) }
func (b box) lastDiagonal() int  { return int(b.bottom+b.right) - 2 }

// rowsOn returns the rows in which a diagonal crosses the box. There are none if top >= end.
func (b box) rowsOn(diagonal int) (top, end int) {
	return max(int(b.top), diagonal-int(b.right)+1), min(int(b.bottom), diagonal-int(b.left)+1)
}

func (b box) moved(e edge) box {
	down, right := int16(e.down), int16(e.right())
	return box{b.top + down, b.bottom + down, b.left + right, b.right + right}
}

// inside returns the cells that have a margin of room on a board.
func (b box) inside(board box, m margin) box {
	b.top = max(b.top, int16(m.above))
	b.bottom = min(b.bottom, board.bottom-int16(m.below))
	b.left = max(b.left, int16(m.left))
	b.right = min(b.right, board.right-int16(m.right))
	if b.empty() {
		return box{}
	}
	return b
}

// hull returns the least box round this one and another, which is not empty.
func (b box) hull(other box) box {
	if b.empty() {
		return other
	}
	return box{min(b.top, other.top), max(b.bottom, other.bottom), min(b.left, other.left), max(b.right, other.right)}
}

// halves cuts across the shorter side, which sets the length of the diagonals.
func (b box) halves() (first, second box) {
	first, second = b, b
	if b.width() == 1 || b.height() > 1 && b.height() <= b.width() {
		first.bottom = (b.top + b.bottom) / 2
		second.top = first.bottom
	} else {
		first.right = (b.left + b.right) / 2
		second.left = first.right
	}
	return first, second
}

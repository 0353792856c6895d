package diagram

import "math/bits"

// front is all that the rest of a shape needs to know of its cells so far: those that a later cell can touch,
// and which of them are already joined into a piece.
//
// A cell is the bit for its row less its column, so it touches just the cells one bit away. The even bits are the
// current diagonal, up to the cell just taken. The odd bits above that cell are the rest of the diagonal before.
type front struct {
	pieces [MaxSize / 2]uint64
	count  int
	cells  uint64 // of all pieces; the lowest is at origin
}

// origin leaves room below a front for the first cell of the next diagonal.
const origin = 32

const (
	evenBits = 0x5555555555555555
	oddBits  = evenBits << 1
)

func lowest(cells uint64) int  { return bits.TrailingZeros64(cells) }
func highest(cells uint64) int { return bits.Len64(cells) - 1 }

func firstFront() front {
	return front{pieces: [MaxSize / 2]uint64{1 << origin}, count: 1, cells: 1 << origin}
}

// latest returns the cell just taken.
func (f *front) latest() int { return highest(f.cells & evenBits) }

// lastChance returns the highest cell that can be taken next, on this diagonal or the next, and leave no piece behind.
func (f *front) lastChance(diagonals int) int {
	last := 63
	for _, piece := range f.pieces[:f.count] {
		current := piece & evenBits
		switch {
		case diagonals == 1:
			last = min(last, highest(current)+1)
		case current == 0:
			last = min(last, highest(piece)+1)
		}
	}
	return last
}

// take sets next to the front after a cell is taken, which is on the next diagonal if its bit is odd.
func (f *front) take(cell int, next *front) {
	taken := uint64(1) << cell
	passed := taken - 1
	inReach := ^(passed & oddBits)
	start := origin
	if cell%2 == 1 {
		inReach = evenBits &^ passed
		start = cell
	}
	neighbours := taken<<1 | taken>>1
	joined := taken
	next.count = 1
	for _, piece := range f.pieces[:f.count] {
		if piece&neighbours != 0 {
			joined |= piece & inReach
			continue
		}
		next.pieces[next.count] = bits.RotateLeft64(piece&inReach, origin-start)
		next.count++
	}
	next.cells = bits.RotateLeft64(f.cells&inReach|taken, origin-start)
	joined = bits.RotateLeft64(joined, origin-start)

	// An empty cell between two of one piece has no neighbour that they lack. Filling it in makes equal fronts look equal.
	between := joined << 2 & (joined >> 2) &^ next.cells
	next.pieces[0] = joined | between
	next.cells |= between
}

// joining returns a lower bound on the cells that join all the pieces. Each bit of a gap that is bridged takes
// a cell, so that is the weight of a minimum spanning tree of the gaps, which Prim's method finds.
func (f *front) joining() (cells int) {
	tree := f.pieces[0]
	for tree != f.cells {
		outside := f.cells &^ tree
		reach := tree<<1 | tree>>1
		for reach&outside == 0 {
			reach |= reach<<1 | reach>>1
			cells++
		}
		nearest := uint64(1) << lowest(reach&outside)
		for _, piece := range f.pieces[1:f.count] {
			if piece&nearest != 0 {
				tree |= piece
			}
		}
	}
	return cells
}

// frontKey spells a front. Pieces cannot cross, so their first and last cells fix them, as brackets would.
type frontKey struct{ cells, firsts, lasts uint32 }

func (f *front) key() frontKey {
	key := frontKey{cells: uint32(f.cells >> origin)}
	for _, piece := range f.pieces[:f.count] {
		key.firsts |= 1 << ((lowest(piece) - origin) & 31)
		key.lasts |= 1 << ((highest(piece) - origin) & 31)
	}
	return key
}

package windows

// gather tells the vector code how to pick 32 bits out of a board of at most 64 cells, in any order:
// lane i takes one byte of the board, tests one bit of it, and becomes bit i of the result.
type gather struct {
	bytes, bits [32]uint8
}

// pick puts a window of the board into the result from a lane on, row by row.
func (g *gather) pick(lane, height, width int, cell func(row, column int) int) {
	for i := range height * width {
		index := cell(i/width, i%width)
		g.bytes[lane+i], g.bits[lane+i] = uint8(index/8), 1<<(index%8)
	}
}

// emptyGather returns a gather whose result is 0.
func emptyGather() (g gather) {
	for lane := range g.bytes {
		g.bytes[lane], g.bits[lane] = 0x80, 1 // a shuffle reads this byte as 0
	}
	return g
}

// program holds the look-ups that slide makes on one size of small board, laid out for the vector code.
// It has no branch that is hard to predict, so the cache misses overlap.
type program struct {
	wide  []lookup // one window each, of more than 16 cells
	pairs []lookup // two windows each
}

type lookup struct {
	gather gather
	tables [2]*uint16
}

// programBytes bounds the size of a program.
const programBytes = 16 << 10

func compile(strips []strip, height, width int) *program {
	p := new(program)
	nothing := new(uint16)
	half := 0
	add := func(table []uint16, windowRows, windowColumns, lastRow, firstColumn int) {
		cell := func(row, column int) int { return (lastRow-row)*width + firstColumn + column }
		next := lookup{emptyGather(), [2]*uint16{&table[0], nothing}}
		switch {
		case table[len(table)-1] == 0: // not even all S make a group
		case len(table) > 1<<16:
			next.gather.pick(0, windowRows, windowColumns, cell)
			p.wide = append(p.wide, next)
		default:
			if half == 0 {
				p.pairs = append(p.pairs, next)
			}
			pair := &p.pairs[len(p.pairs)-1]
			pair.gather.pick(16*half, windowRows, windowColumns, cell)
			pair.tables[half] = &table[0]
			half = 1 - half
		}
	}
	for _, s := range strips {
		for column := range width - s.width + 1 {
			add(s.head, s.headRows, s.width, s.headRows-1, column)
			for row := s.headRows; row < height; row++ {
				add(s.step, s.stepRows, s.width, row, column)
			}
		}
	}
	return p
}

package bitboard

const (
	// maxCombinations bounds one side. Eight cameras have 4^8 combinations, and the sides are within a factor of 4.
	maxCombinations = 1 << indexBits
	indexBits       = 9

	combinationsPerNode = 64
)

// combinations lists every way to make some of the choices.
type combinations struct {
	blind [maxCombinations]uint64
	picks [maxCombinations]uint32 // two bits for each choice of the position
	size  int
}

// extend multiplies the list by one choice, whose picks go to the bits at shift.
func (l *combinations) extend(rays *[4]uint64, inversion uint64, options directions, shift int) {
	blind, picks := l.blind[:l.size], l.picks[:l.size]
	size := options.size()
	// The first option overwrites the old entries, so it goes last.
	for at := (size - 1) * l.size; at >= 0; at -= l.size {
		option := options.first()
		options &= options - 1
		view, pick := rays[option]^inversion, uint32(option)<<(shift&31)
		for i := range blind {
			l.blind[(at+i)%maxCombinations], l.picks[(at+i)%maxCombinations] = blind[i]&^view, picks[i]|pick
		}
	}
	l.size *= size
}

// exhaust tries every combination of the options, of which there may be 4^8, and keeps the best if it is a record.
// It deals the choices to two lists, so that a combination costs one AND and one count.
func (s *Solver) exhaust(p *position) {
	short, long := &s.left, &s.right
	short.blind[0], short.picks[0], short.size = p.blind, 0, 1
	long.blind[0], long.picks[0], long.size = p.blind, 0, 1
	for i, c := range p.choices[:p.open] {
		short.extend(&s.rays[c.camera%maxCells], s.inversion(c.camera), c.options, 2*i)
		if short.size > long.size {
			short, long = long, short
		}
	}
	s.nodes += int64(short.size*long.size+combinationsPerNode-2) / combinationsPerNode

	best := bestPair(short.blind[:short.size], long.blind[:long.size])
	if best.blind() >= s.fewestBlind {
		return
	}
	s.fewestBlind, s.bestLooks = best.blind(), p.looks
	picks := short.picks[best.row()] | long.picks[best.column()]
	for _, c := range p.choices[:p.open] {
		s.bestLooks[c.camera%maxCells] |= looksOfOption[s.kinds[c.camera%maxCells]&7][picks&3]
		picks >>= 2
	}
}

// pair packs the blind spots of a row and a column above their indices, so that the least is the first best.
type pair uint32

func (p pair) blind() int  { return int(p >> (2 * indexBits)) }
func (p pair) row() int    { return int(p >> indexBits % maxCombinations) }
func (p pair) column() int { return int(p % maxCombinations) }

// bestPairInWords finds the row and the column with the fewest cells in common.
func bestPairInWords(rows, columns []uint64) pair {
	best := ^pair(0)
	for i, row := range rows {
		for j, column := range columns {
			best = min(best, pair(count(row&column)<<(2*indexBits)|i<<indexBits|j))
		}
	}
	return best
}

package export

// marks says, for each id of a part, which split its row goes to, if any. An id is given by its offset in the part.
// It takes 1, 2, 4 or 8 bits, which hold 0 or one more than the split.
type marks struct {
	words []uint64
	width uint
}

func newMarks(ids int64, splits int) marks {
	width := uint(1)
	for splits >= 1<<width {
		width *= 2
	}
	return marks{make([]uint64, (ids*int64(width)+63)/64), width}
}

func (m marks) locate(offset int) (word *uint64, shift uint) {
	bit := uint(offset) * m.width
	return &m.words[bit/64], bit % 64
}

func (m marks) mask() uint64 { return 1<<(m.width&63) - 1 }

// add marks a row that has no mark.
func (m marks) add(offset, split int) {
	word, shift := m.locate(offset)
	*word |= uint64(split+1) << shift
}

func (m marks) remove(offset int) {
	word, shift := m.locate(offset)
	*word &^= m.mask() << shift
}

// at returns 0 for a row that is left out, else one more than its split.
func (m marks) at(offset int) int {
	word, shift := m.locate(offset)
	return int(*word >> shift & m.mask())
}

// all yields the offset and the split of each marked row, in order. The row may be removed meanwhile.
func (m marks) all(yield func(offset, split int) bool) {
	for offset := range 64 * len(m.words) / int(m.width) {
		if mark := m.at(offset); mark != 0 && !yield(offset, mark-1) {
			return
		}
	}
}

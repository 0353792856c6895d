// Package vector holds the loops over words that the counting methods spend their time in.
// Each has an AVX2 version and a plain twin.
package vector

import "math/bits"

const (
	// Words is the number of words in a vector. The length of a plane is a multiple of it.
	Words = 4
	// MaxPlane is the greatest length of a plane: the bit counts of 31 vectors still fit in bytes.
	MaxPlane = 31 * Words
)

func addPlain(sum, term []uint64) (union uint64) {
	sum = sum[:len(term)]
	for i, word := range term {
		sum[i] += word
		union |= sum[i]
	}
	return union
}

func extendPlain(child, parent, cell []uint64) {
	plane := len(cell) / 2
	isS, onBoard := cell[:plane], cell[plane:][:plane]
	for start := 0; start < len(child); start += plane {
		out, same, next := child[start:][:plane], parent[start:][:plane], parent[start+plane:][:plane]
		for i := range out {
			out[i] = same[i]&isS[i] | next[i]&onBoard[i]
		}
	}
}

func finishPlain(parent, cells []uint64, last []int32) (count int) {
	plane := len(parent) / 2
	same, next := parent[:plane], parent[plane:][:plane]
	for _, index := range last {
		cell := cells[int(index)*2*plane:]
		isS, onBoard := cell[:plane], cell[plane:][:plane]
		for i := range same {
			count += bits.OnesCount64(same[i]&isS[i] | next[i]&onBoard[i])
		}
	}
	return count
}

// Add adds term to the start of sum, word by word, and returns the OR of the results.
func Add(sum, term []uint64) (union uint64) {
	if hasAVX2 {
		return addAVX2(sum[:len(term)], term)
	}
	return addPlain(sum, term)
}

// Extend sets each plane t of child to parent[t]&isS | parent[t+1]&onBoard.
// A cell is two planes, isS and onBoard. The parent has one plane more than the child, which has at least one.
func Extend(child, parent, cell []uint64) {
	if hasAVX2 {
		extendAVX2(child, parent[:len(child)+len(cell)/2], cell)
		return
	}
	extendPlain(child, parent, cell)
}

// Finish extends a parent of two planes by each of the last cells in turn, and counts the bits of the results.
// The indices in last must lie within cells.
func Finish(parent, cells []uint64, last []int32) int {
	if hasAVX2 {
		return finishAVX2(parent, cells, last)
	}
	return finishPlain(parent, cells, last)
}

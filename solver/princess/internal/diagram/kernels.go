package diagram

import "unsafe"

// The two loops that a sweep spends its time in. Each has an AVX2 version and a plain twin.

// overrun is the most bytes that a kernel may read, or spoil, past the end of its counts.
const overrun = 64

// lookAhead is how many runs ahead of itself a kernel prefetches. A list of runs has that much spare capacity.
const lookAhead = 8

// run adds a child's counts on some rows to its parent's sums. Its offsets are in bytes.
type run struct {
	from   int
	to     int32
	counts int32
}

// rows takes a node's sums to their place among the counts. Its offsets are in bytes.
type rows struct {
	to        int
	from      int32
	top, end  int16
	wordBytes int
}

type count interface{ uint16 | uint32 | uint64 }

// addPlain has the twin for each word of the parent and of the child.
var addPlain = [words][words]func(sums, counts []byte, runs []run){
	{addAs[uint16, uint16]},
	{addAs[uint32, uint16], addAs[uint32, uint32]},
	{addAs[uint64, uint16], addAs[uint64, uint32], addAs[uint64, uint64]},
}

func addAs[Parent, Child count](sums, counts []byte, runs []run) {
	for _, r := range runs {
		terms := view[Child](counts[r.from:], int(r.counts))
		sum := view[Parent](sums[r.to:], len(terms))[:len(terms)]
		for i, term := range terms {
			sum[i] += Parent(term)
		}
	}
}

// view reads the start of some bytes as that many counts.
func view[Count count](bytes []byte, length int) []Count {
	bytes = bytes[:length*int(unsafe.Sizeof(Count(0)))]
	return unsafe.Slice((*Count)(unsafe.Pointer(unsafe.SliceData(bytes))), length)
}

// placePlain copies rows of sums, which have so many columns before and after. On a row whose cell is tracked,
// each sum moves up by one column, and drops out if there is none.
func placePlain(counts, sums, isTracked []byte, all []rows, before, after int) {
	for _, r := range all {
		from, to := sums[r.from:], counts[r.to:]
		for _, tracked := range isTracked[r.top:r.end] {
			row := to[:after*r.wordBytes]
			clear(row)
			copy(row[int(tracked)*r.wordBytes:], from[:before*r.wordBytes])
			from, to = from[before*r.wordBytes:], to[len(row):]
		}
	}
}

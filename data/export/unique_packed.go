package export

// A princess board of the judge's problem is solved faster than its class could be hashed and spilled to disk.
// But it packs into 25 bits, so one bitmap tells the repeats, and only the rows that stay need a hash, for their split.
// Without this, --unique would take 1.5 times as long on such a run.

import (
	"encoding/binary"
	"sync"

	"github.com/boardmill/boardmill/gen"
)

const (
	packedSide  = 5
	packedCells = packedSide * packedSide
	lastEight   = packedCells - 8
)

func packs(s *gen.Setting) bool {
	hasJudgeRule := s.GroupSize == 7 && s.MinS == 4
	return hasJudgeRule && s.Height == packedSide && s.Width == packedSide
}

// packedBoard has a bit for each cell, from the highest down. It is set for Y, so boards sort as their cells do.
type packedBoard uint32

// The cells are taken eight at a time, from these starts. That the last two eights overlap does no harm.
var eightStarts = [...]int{0, 8, 16, lastEight}

// packedViews says, for each start and eight packed cells, where those land in each view of the board.
var packedViews = sync.OnceValue(func() *[len(eightStarts)][256][8]packedBoard {
	table := new([len(eightStarts)][256][8]packedBoard)
	for i, v := range viewsOf(packedSide, packedSide) {
		for place := range packedCells {
			cell := v.start + place/packedSide*v.down + place%packedSide*v.right
			for at, start := range eightStarts {
				for eight := range 256 {
					if cell >= start && cell < start+8 && eight&(0x80>>(cell-start)) != 0 {
						table[at][eight][i] |= 1 << (packedCells - 1 - place)
					}
				}
			}
		}
	}
	return table
})

// packEight returns the first eight cells as a byte.
func packEight(cells []byte) byte {
	const (
		yBit       = 3 // of the character: set in Y and clear in S
		everyByte  = 0x0101010101010101
		gatherBits = 0x8040201008040201 // as a factor, moves the lowest bit of byte i to bit 7-i of the highest byte
	)
	lowBits := binary.LittleEndian.Uint64(cells) >> yBit & everyByte
	return byte(lowBits * gatherBits >> 56)
}

// packLeast returns the view that sorts first.
func packLeast(cells []byte) packedBoard {
	table := packedViews()
	a := &table[0][packEight(cells)]
	b := &table[1][packEight(cells[8:])]
	c := &table[2][packEight(cells[16:])]
	d := &table[3][packEight(cells[lastEight:])]
	view := func(i int) packedBoard { return a[i] | b[i] | c[i] | d[i] }
	return min(view(0), view(1), view(2), view(3), view(4), view(5), view(6), view(7))
}

// spellings undoes packEight.
var spellings = func() (table [256][8]byte) {
	for eight := range table {
		for i := range table[eight] {
			table[eight][i] = "SY"[eight>>(7-i)&1]
		}
	}
	return table
}()

// appendCanonical is the function of that name, for a board that is its own least view.
func (b packedBoard) appendCanonical(form []byte) []byte {
	form = append(appendSides(form, packedSide, packedSide), make([]byte, packedCells)...)
	cells := (*[packedCells]byte)(form[len(form)-packedCells:])
	for _, start := range eightStarts {
		*(*[8]byte)(cells[start:]) = spellings[byte(b>>(lastEight-start))]
	}
	return form
}

// packedRow is a row's least view, and its offset in its part.
type packedRow struct {
	board  packedBoard
	offset uint32
}

// seenBoards has a bit for each packedBoard.
type seenBoards [1 << packedCells / 64]uint64

// keepNew adds the rows' boards, and returns the rows that were the first with theirs.
func (s *seenBoards) keepNew(rows []packedRow) []packedRow {
	kept := 0
	for _, row := range rows {
		word, bit := &s[row.board/64], row.board%64
		rows[kept] = row
		kept += int(^*word >> bit & 1) // a branch would often be mispredicted
		*word |= 1 << bit
	}
	return rows[:kept]
}

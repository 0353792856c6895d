// Package shapes counts small groups on large boards, one shape at a time and all its positions at once.
//
// Every group is a translate of exactly one fixed polyomino, and Redelmeier's method walks those as a tree that
// adds one cell per level. A node keeps planes with a bit for each position of its first cell: plane t marks
// where the shape so far is on the board and can still afford t more Y. Adding a cell takes three logical
// operations a plane, and only as many planes matter as there are cells to come, so most nodes need one or two.
//
// The board is one string of bits with an off-board bit after each row. A connected shape that would wrap round
// to another row must cover such a bit, and so drops out.
package shapes

import (
	"slices"

	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/princess/internal/packed"
	"github.com/boardmill/boardmill/solver/princess/internal/vector"
)

// MaxSize is the largest group. Its shapes times the cells of any board still fit an int64.
const MaxSize = 24

// Counter holds the scratch space of a count. The zero value is ready.
type Counter struct {
	meter *poll.Meter
	size  int
	count int64

	isS, onBoard []uint64 // the board as a string of bits
	offsets      []int    // by cell of a shape: its distance in that string from the first cell
	neighbours   [][4]int32
	reached      []bool
	waiting      []int32
	numbers      []int32 // by place round the first cell: its cell, while the cells are being numbered

	plane  int      // words in a plane of the current tile of positions
	cells  []uint64 // by cell: the planes isS and onBoard, shifted by its offset
	planes []uint64 // the planes of each node on the path from the root
}

// Bytes bounds the memory that a count needs.
func Bytes(height, width, size int) int64 {
	plane, _ := tiling(height, width)
	const cellBytes = 64 // its offset, neighbours and numbers
	cells := size * size // that a shape can cover
	planes := 2*cells + pathPlanes(size)
	boardBits := 2 * (height + size) * (width + 1)
	return int64(8*plane*planes + cellBytes*cells + boardBits/8)
}

// Cost estimates the nanoseconds of a count, given the number of shapes of that size.
func Cost(height, width, size int, shapes float64) float64 {
	plane, tiles := tiling(height, width)
	walking := shapes * float64(14+plane)
	shifting := float64(size * size * (20 + 4*plane))
	return 200 + float64(tiles)*(walking+shifting)
}

// tiling splits the positions into tiles of equal length, small enough for the cache.
func tiling(height, width int) (plane, tiles int) {
	ceiling := func(a, b int) int { return (a + b - 1) / b }
	vectors := ceiling(height*(width+1)-1, 64*vector.Words)
	tiles = ceiling(vectors, vector.MaxPlane/vector.Words)
	return ceiling(vectors, tiles) * vector.Words, tiles
}

// Tiles returns the number of tiles, whose counts add up to the board's.
func Tiles(height, width int) int {
	_, tiles := tiling(height, width)
	return tiles
}

// Load prepares for the groups of 2 to MaxSize cells with at most maxY Y.
func (c *Counter) Load(board *packed.Board, size, maxY int) {
	plane, tiles := tiling(board.Height, board.Width)
	c.size, c.plane = size, plane
	c.numberCells(board.Height, board.Width)
	farthestOffset := size * (board.Width + 1)
	c.spread(board, plane*tiles+farthestOffset/64+2)
	c.cells = resize(c.cells, 2*plane*len(c.offsets))
	c.planes = resize(c.planes, plane*pathPlanes(size))
	root := c.planes[:(size+1)*plane]
	clear(root)
	for i := range root[:(maxY+1)*plane] {
		root[i] = ^uint64(0)
	}
}

// Count returns the number of groups whose first cell is in a tile. It is partial if the meter stops.
func (c *Counter) Count(meter *poll.Meter, tile int) int64 {
	c.meter, c.count = meter, 0
	meter.Charge(len(c.cells))
	for cell, offset := range c.offsets {
		shift(c.cells[2*cell*c.plane:][:c.plane], c.isS[tile*c.plane:], offset)
		shift(c.cells[(2*cell+1)*c.plane:][:c.plane], c.onBoard[tile*c.plane:], offset)
	}
	c.waiting[0] = 0
	c.grow(c.planes, c.size, 0, 1)
	return c.count
}

// pathPlanes counts the planes on a path from the root: a node has one more than it lacks cells.
func pathPlanes(size int) int { return (size + 1) * (size + 2) / 2 }

// grow adds each waiting cell in turn to a shape that lacks at least two.
// The shape's planes open the slice, and its children's follow.
func (c *Counter) grow(planes []uint64, lacking, first, end int) {
	parent, rest := planes[:(lacking+1)*c.plane], planes[(lacking+1)*c.plane:]
	child := rest[:lacking*c.plane]
	waiting, reached := c.waiting, c.reached
	for i := first; i < end && !c.meter.Stopped(32+4*c.plane); i++ {
		cell := int(waiting[i])
		vector.Extend(child, parent, c.cells[2*cell*c.plane:][:2*c.plane])
		top := end
		for _, neighbour := range &c.neighbours[cell] {
			waiting[top] = neighbour
			top += int(1 - flag(reached[neighbour])) // keeps a new neighbour, without a branch
		}
		if lacking == 2 {
			c.count += int64(vector.Finish(child, c.cells, waiting[i+1:top]))
			continue
		}
		for _, neighbour := range waiting[end:top] {
			reached[neighbour] = true
		}
		c.grow(rest, lacking-1, i+1, top)
		for _, neighbour := range waiting[end:top] {
			reached[neighbour] = false
		}
	}
}

func flag(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}

// numberCells lists the cells that a shape can cover, by their distance from its first cell, which is number 0.
// That cell is always reached, so it also stands for any neighbour that no shape may use.
func (c *Counter) numberCells(height, width int) {
	span := 2*c.size + 1
	c.numbers = resize(c.numbers, (c.size+1)*span)
	clear(c.numbers)
	type place struct{ down, across int }
	places := make([]place, 1, MaxSize*MaxSize)
	c.offsets, c.neighbours = c.offsets[:0], c.neighbours[:0]
	for cell := 0; cell < len(places); cell++ {
		down, across := places[cell].down, places[cell].across
		var neighbours [4]int32
		for i, to := range [...]place{{down, across + 1}, {down + 1, across}, {down, across - 1}, {down - 1, across}} {
			sideways := max(to.across, -to.across)
			afterFirst := to.down > 0 || to.down == 0 && to.across > 0
			inReach := to.down+sideways < c.size
			fitsBoard := to.down < height && sideways < width
			if !afterFirst || !inReach || !fitsBoard {
				continue
			}
			number := &c.numbers[to.down*span+c.size+to.across]
			if *number == 0 {
				*number = int32(len(places))
				places = append(places, to)
			}
			neighbours[i] = *number
		}
		c.offsets = append(c.offsets, down*(width+1)+across)
		c.neighbours = append(c.neighbours, neighbours)
	}
	c.reached = resize(c.reached, len(places))
	clear(c.reached)
	c.reached[0] = true
	c.waiting = resize(c.waiting, 3*c.size+4)
}

// spread lays the board out with a gap after each row, in strings of that many words.
func (c *Counter) spread(board *packed.Board, words int) {
	c.isS, c.onBoard = resize(c.isS, words), resize(c.onBoard, words)
	clear(c.isS)
	clear(c.onBoard)
	for row := range board.Height {
		for column := 0; column < board.Width; column += 64 {
			inRow := ^uint64(0) >> max(0, column+64-board.Width)
			at := row*(board.Width+1) + column
			insert(c.isS, at, board.From(row*board.Width+column)&inRow)
			insert(c.onBoard, at, inRow)
		}
	}
}

func insert(words []uint64, at int, word uint64) {
	words[at/64] |= word << (at % 64)
	words[at/64+1] |= word >> (64 - at%64)
}

// shift fills a plane with the bits of the source from an offset on.
func shift(plane, source []uint64, offset int) {
	low, high, by := source[offset/64:][:len(plane)], source[offset/64+1:][:len(plane)], uint(offset)%64
	for i := range plane {
		plane[i] = packed.Straddle(low[i], high[i], by)
	}
}

func resize[T any](slice []T, length int) []T {
	return slices.Grow(slice[:0], length)[:length]
}

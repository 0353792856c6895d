package diagram

import (
	"math"

	"github.com/boardmill/boardmill/solver"
)

// These were measured for sizes from 10 to 26.
const (
	growth        = 1.75 // of the nodes, with each cell
	frontsPerNode = 1.6

	keptNodeBytes     = 42  // in the layers
	buildingNodeBytes = 160 // while they are built
)

func nodesFor(size int) float64 { return 2.3 * math.Pow(growth, float64(size)) }

// BuildCost estimates the nanoseconds of building. A node costs more as the tables outgrow the caches.
func BuildCost(size int) float64 { return nodesFor(size) * max(500, float64(250*(size-15))) }

// Built estimates the share of the building that is done.
func (d *Diagram) Built() float64 {
	if d.Whole() {
		return 1
	}
	return min(float64(d.explored.Load())/(frontsPerNode*nodesFor(d.Size())), 0.99)
}

// Bytes estimates the memory that the diagram holds.
func (d *Diagram) Bytes() int64 {
	if d.Whole() {
		return int64(keptNodeBytes * nodesFor(d.Size()))
	}
	return int64(buildingNodeBytes * d.Built() * nodesFor(d.Size()))
}

// boxSide estimates the side of a node's box. It is smoothed, since the nodes of slim shapes need less room.
func boxSide(side, size int) float64 {
	spare := float64(side) - 0.35*float64(size)
	return (spare + math.Hypot(spare, 3)) / 2
}

// rowBytes estimates a node's counts at one cell. Most nodes have half of the cells to go, and narrow words.
func rowBytes(size, limit int) float64 { return 2.3 * float64(min(size/2, limit)+1) }

func cellCost(size, limit int) float64 { return nodesFor(size) * (4 + rowBytes(size, limit)/6) }

// Cost estimates the nanoseconds of sweeping a board for groups with at most so many tracked cells.
func Cost(board solver.Grid, size, limit int) float64 {
	const perDiagonal, perLayer = 30, 150
	height, width := boxSide(board.Height, size), boxSide(board.Width, size)
	diagonals := float64(board.Height + board.Width)
	return cellCost(size, limit)*height*width + (nodesFor(size)*perDiagonal+float64(size)*perLayer)*diagonals
}

// LeastBytes estimates the memory with which the diagram can be built, and a board swept in bands that are not too thin.
func LeastBytes(board solver.Grid, size, limit int) int64 {
	rows := min(0.8*boxSide(min(board.Height, board.Width), size), 0.4*float64(size))
	sweeping := keptNodeBytes + nodeBytes + rows*rowBytes(size, limit)
	return int64(nodesFor(size) * max(buildingNodeBytes, sweeping))
}

// Tile is a rectangle of first cells.
type Tile box

// Tiles cuts a board into equal tiles that each take about that many nanoseconds.
// Their groups overlap, so a sweep of small ones would mostly repeat its neighbours' work.
func Tiles(board solver.Grid, size, limit int, cost float64) (tiles []Tile) {
	const leastSide, mostSide = 24, 512
	side := int(min(max(math.Sqrt(cost/cellCost(size, limit)), leastSide), mostSide))
	down, across := (board.Height+side-1)/side, (board.Width+side-1)/side
	row := func(i int) int16 { return int16(i * board.Height / down) }
	column := func(j int) int16 { return int16(j * board.Width / across) }
	for i := range down {
		for j := range across {
			tiles = append(tiles, Tile{row(i), row(i + 1), column(j), column(j + 1)})
		}
	}
	return tiles
}

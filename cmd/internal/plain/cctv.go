// Package plain solves both puzzles by slow methods that are easy to check by eye.
// It shares no code with the solvers, so that it can be their witness.
package plain

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/boardmill/boardmill/solver"
)

const (
	empty = '0'
	wall  = '6'

	// directions are in clockwise order. A direction or a facing is an index into it.
	directions = "URDL"

	// A set of rays has a bit for each direction.
	up, right, down, left, all = 1, 2, 4, 8, 15
)

var (
	rowStep    = [4]int{-1, 0, 1, 0}
	columnStep = [4]int{0, 1, 0, -1}

	// looks holds the rays of each type of camera when it faces U.
	looks = [6]uint8{1: up, 2: up | down, 3: up | right, 4: left | up | right, 5: all}
	// lets holds the rays that each kind of cell lets through.
	lets = [256]uint8{empty: all, '1': all, '2': all, '3': all, '4': all, '5': all}
	// distinctFacings is the number of quarter turns after which each type's picture repeats.
	distinctFacings = [6]int{1: 4, 2: 2, 3: 4, 4: 4, 5: 1}
)

// BlindSpots counts the empty cells that the facings leave unseen. There must be one for each camera, in reading order.
func BlindSpots(board solver.Grid, facings []byte) (int, error) {
	if err := board.Check(solver.CCTV); err != nil {
		return 0, err
	}
	walls := bytes.Count(board.Cells, []byte{wall})
	if cameras := len(board.Cells) - walls - bytes.Count(board.Cells, []byte{empty}); len(facings) != cameras {
		return 0, fmt.Errorf("found %d facings, expected %d, one for each camera", len(facings), cameras)
	}
	rays := make([]uint8, len(board.Cells)) // by cell: those that leave it
	cell := 0
	for i := range facings {
		for !isCamera(board.Cells[cell]) {
			cell++
		}
		facing := strings.IndexByte(directions, facings[i])
		if facing < 0 {
			return 0, fmt.Errorf("found the facing %q for camera %d, expected U, R, D or L", facings[i:i+1], i+1)
		}
		rays[cell] = raysOf(board.Cells[cell], facing)
		cell++
	}
	// One sweep from the first cell carries the rays right and down. One from the last carries them left and up.
	sweep(board, rays, 0, +1, right, down)
	sweep(board, rays, len(rays)-1, -1, left, up)
	return bytes.Count(rays, []byte{0}) - walls, nil
}

func raysOf(camera byte, facing int) uint8 {
	turned := looks[camera-empty] << facing
	return (turned | turned>>4) & all
}

// sweep gives each cell the ray along the row from the cell before it, and the ray across from the row before.
func sweep(board solver.Grid, rays []uint8, cell, step int, along, across uint8) {
	for row := range board.Height {
		var arriving uint8
		for range board.Width {
			if row > 0 {
				arriving |= rays[cell-step*board.Width] & across
			}
			rays[cell] |= arriving & lets[board.Cells[cell]]
			arriving = rays[cell] & along
			cell += step
		}
	}
}

// MinBlindSpots tries every facing of every camera. It returns false, without searching, if that
// would take more than maxSteps steps of a few nanoseconds, or if the grid is not a cctv board.
func MinBlindSpots(board solver.Grid, maxSteps int64) (answer int, ok bool) {
	if int64(len(board.Cells)) > maxSteps || board.Check(solver.CCTV) != nil {
		return 0, false
	}
	stepsLeft := maxSteps - int64(len(board.Cells))
	var cameras [][][]int // for each camera and facing, the empty cells in view
	ways := int64(1)      // to turn the cameras so far
	for _, camera := range cameraCells(board) {
		views, steps := viewsOf(board, camera)
		if steps > stepsLeft/ways {
			return 0, false
		}
		stepsLeft -= steps * ways
		ways *= int64(len(views))
		cameras = append(cameras, views)
	}
	blind := bytes.Count(board.Cells, []byte{empty})
	return tryFacings(cameras, make([]int32, len(board.Cells)), blind), true
}

// tryFacings returns the fewest blind spots that the cameras can leave, given how many earlier cameras watch each cell.
func tryFacings(cameras [][][]int, watchers []int32, blind int) int {
	if len(cameras) == 0 {
		return blind
	}
	fewest := blind
	for _, view := range cameras[0] {
		newlySeen := 0
		for _, cell := range view {
			if watchers[cell] == 0 {
				newlySeen++
			}
			watchers[cell]++
		}
		fewest = min(fewest, tryFacings(cameras[1:], watchers, blind-newlySeen))
		for _, cell := range view {
			watchers[cell]--
		}
	}
	return fewest
}

// viewsOf lists the empty cells that a camera sees with each facing, and the steps it takes to try them all once.
func viewsOf(board solver.Grid, camera int) (views [][]int, steps int64) {
	for facing := range distinctFacings[board.Cells[camera]-empty] {
		var view []int
		steps++
		for direction := range 4 {
			if raysOf(board.Cells[camera], facing)>>direction&1 == 0 {
				continue
			}
			row, column := camera/board.Width, camera%board.Width
			for inside(board, row, column) && board.Cells[row*board.Width+column] != wall {
				steps++
				if cell := row*board.Width + column; board.Cells[cell] == empty {
					view = append(view, cell)
				}
				row, column = row+rowStep[direction], column+columnStep[direction]
			}
		}
		views = append(views, view)
	}
	return views, steps
}

func inside(board solver.Grid, row, column int) bool {
	return row >= 0 && row < board.Height && column >= 0 && column < board.Width
}

func isCamera(cell byte) bool { return cell > empty && cell < wall }

func cameraCells(board solver.Grid) (cameras []int) {
	for i, cell := range board.Cells {
		if isCamera(cell) {
			cameras = append(cameras, i)
		}
	}
	return cameras
}

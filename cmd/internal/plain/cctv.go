// Package plain solves both puzzles by slow methods that are easy to check by eye.
// It shares no code with the solvers, so that it can be their witness.
package plain

import (
	"fmt"
	"strings"

	"github.com/boardmill/boardmill/solver"
)

const (
	empty = '0'
	wall  = '6'

	// directions are in clockwise order. A direction or a facing is an index into it.
	directions = "URDL"
)

var (
	rowStep    = [4]int{-1, 0, 1, 0}
	columnStep = [4]int{0, 1, 0, -1}

	// looks holds the directions that each type of camera sees when it faces U.
	looks = [6][]int{1: {0}, 2: {0, 2}, 3: {0, 1}, 4: {3, 0, 1}, 5: {0, 1, 2, 3}}
	// distinctFacings is the number of quarter turns after which each type's picture repeats.
	distinctFacings = [6]int{1: 4, 2: 2, 3: 4, 4: 4, 5: 1}
)

// Seen reports for each cell whether it is empty and a camera sees it.
// There must be one facing for each camera, in reading order.
func Seen(board solver.Grid, facings []byte) ([]bool, error) {
	if err := board.Check(solver.CCTV); err != nil {
		return nil, err
	}
	cameras := cameraCells(board)
	if len(facings) != len(cameras) {
		return nil, fmt.Errorf("found %d facings, expected %d, one for each camera", len(facings), len(cameras))
	}
	seen := make([]bool, len(board.Cells))
	// A ray ends where another has gone the same way before, which keeps the work linear in the area.
	crossed := make([][4]bool, len(board.Cells))
	for i, camera := range cameras {
		facing := strings.IndexByte(directions, facings[i])
		if facing < 0 {
			return nil, fmt.Errorf("found the facing %q for camera %d, expected U, R, D or L", facings[i:i+1], i+1)
		}
		for _, look := range looks[board.Cells[camera]-empty] {
			direction := (look + facing) % 4
			followRay(board, camera, direction, func(cell int) bool {
				fresh := !crossed[cell][direction]
				crossed[cell][direction] = true
				seen[cell] = board.Cells[cell] == empty
				return fresh
			})
		}
	}
	return seen, nil
}

// BlindSpots counts the empty cells that the facings leave unseen.
func BlindSpots(board solver.Grid, facings []byte) (int, error) {
	seen, err := Seen(board, facings)
	if err != nil {
		return 0, err
	}
	blind := 0
	for i, cell := range board.Cells {
		if cell == empty && !seen[i] {
			blind++
		}
	}
	return blind, nil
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
	blind := strings.Count(string(board.Cells), string(empty))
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
	cameraType := board.Cells[camera] - empty
	for facing := range distinctFacings[cameraType] {
		var view []int
		steps++
		for _, look := range looks[cameraType] {
			followRay(board, camera, (look+facing)%4, func(cell int) bool {
				steps++
				if board.Cells[cell] == empty {
					view = append(view, cell)
				}
				return true
			})
		}
		views = append(views, view)
	}
	return views, steps
}

// followRay visits the cells beyond start, up to a wall or the edge, while visit returns true.
func followRay(board solver.Grid, start, direction int, visit func(cell int) bool) {
	row, column := start/board.Width, start%board.Width
	for {
		row, column = row+rowStep[direction], column+columnStep[direction]
		cell := row*board.Width + column
		if !inside(board, row, column) || board.Cells[cell] == wall || !visit(cell) {
			return
		}
	}
}

func inside(board solver.Grid, row, column int) bool {
	return row >= 0 && row < board.Height && column >= 0 && column < board.Width
}

func cameraCells(board solver.Grid) []int {
	var cameras []int
	for i, cell := range board.Cells {
		if cell != empty && cell != wall {
			cameras = append(cameras, i)
		}
	}
	return cameras
}

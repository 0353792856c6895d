package shrink

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/boardmill/boardmill/cmd/internal/suite"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv"
)

const (
	empty     = '0'
	wall      = '6'
	cameras   = "12345"
	plainArea = 16
	tinyArea  = 6
	judgeSide = 8
)

func cctvMethod() method {
	return method{
		weight: officeWeight,
		steps: []func(solver.Grid) boards{
			droppingRows,
			droppingColumns,
			replacing(cameras, empty),
			replacing(string(wall), empty),
			replacing(cameras, wall),
			replacing("2345", '1'),
			replacing("345", '2'),
			replacing("45", '3'),
			onlyBlindSpots,
		},
		leap:  rearranged,
		leaps: officeLeaps,
	}
}

// officeWeight is the cells, then the cameras, the walls, and the sum of the types.
func officeWeight(board solver.Grid) []int {
	places, types := placesOf(board, cameras), 0
	for _, place := range places {
		types += int(board.Cells[place] - empty)
	}
	return []int{len(board.Cells), len(places), len(placesOf(board, string(wall))), types}
}

// onlyBlindSpots has the same answer and no camera, for the bug that hangs on the answer alone.
func onlyBlindSpots(board solver.Grid) boards {
	return func(yield func(solver.Grid) bool) {
		if !suite.JudgeAllows(solver.CCTV, board) {
			return
		}
		result, _ := new(cctv.Solver).Solve(context.Background(), board) // a judge's board is always solved
		blind := max(1, result.UpperBound)
		for height := 1; height <= judgeSide; height++ {
			width := (blind + height - 1) / height
			cells := slices.Concat(slices.Repeat([]byte{empty}, blind), slices.Repeat([]byte{wall}, height*width-blind))
			if !yield(solver.Grid{Height: height, Width: width, Cells: cells}) {
				return
			}
		}
	}
}

// officeLeaps tries hardest for a board that is not yet plain enough to check by eye.
func officeLeaps(board solver.Grid) int {
	switch area := len(board.Cells); {
	case area <= tinyArea:
		return 0
	case area <= plainArea:
		return fewLeaps
	}
	return 10 * fewLeaps
}

// rearranged puts the same cameras, in the same reading order, on a smaller board of any shape.
// It serves the bugs that hang on their number or order. Half of the time the types are made weaker, to leave blind spots.
func rearranged(board solver.Grid, random *rand.Rand) solver.Grid {
	longest := max(board.Height, board.Width, judgeSide)
	area := len(board.Cells)
	if area > plainArea && random.IntN(2) == 0 {
		area = plainArea
	}
	height := 1 + random.IntN(min(longest, area))
	width := min(longest, area/height)
	if height*width == len(board.Cells) {
		width = max(1, width-1)
	}
	if random.IntN(2) == 0 {
		height, width = width, height
	}
	fresh := solver.Grid{Height: height, Width: width, Cells: slices.Repeat([]byte{empty}, height*width)}
	old, places := placesOf(board, cameras), random.Perm(height*width)
	count := min(len(old), len(places))
	slices.Sort(places[:count])
	weaken := random.IntN(2) == 0
	for i, place := range places[:count] {
		fresh.Cells[place] = board.Cells[old[i]]
		if weaken && random.IntN(2) == 0 {
			fresh.Cells[place] = '1'
		}
	}
	others := places[count:]
	return with(fresh, wall, others[:random.IntN(1+len(others)/2)]...)
}

package suite

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv"
	"github.com/boardmill/boardmill/solver/cctv/label"
)

// cctvRules are the rules that draw at random. Each makes the i-th board of its series.
type cctvRules struct {
	random *rand.Rand
	solver *cctv.Solver
}

// mostTelling draws some boards, and keeps the one with the fewest best solutions. A tie would hide a slip.
func mostTelling(draws int, draw func() solver.Grid) (best solver.Grid) {
	fewest := int64(math.MaxInt64)
	for range draws {
		board := draw()
		if ways, _ := label.OptimalCount(board); ways < fewest { // a judge's board is always counted
			best, fewest = board, ways
		}
	}
	return best
}

func (r cctvRules) shape(leastArea, mostArea int) (height, width int) {
	for height*width < leastArea || height*width > mostArea {
		height, width = between(r.random, 1, maxSide), between(r.random, 1, maxSide)
	}
	return height, width
}

// scatter places cameras of the given types, and walls on up to that share of the other cells.
func (r cctvRules) scatter(height, width, cameras int, types string, mostWallPercent int) solver.Grid {
	board := filled(height, width, empty)
	cameras = min(cameras, len(board.Cells))
	walls := r.random.IntN(1 + (len(board.Cells)-cameras)*mostWallPercent/100)
	for i, cell := range r.random.Perm(len(board.Cells))[:cameras+walls] {
		board.Cells[cell] = wall
		if i < cameras {
			board.Cells[cell] = types[r.random.IntN(len(types))]
		}
	}
	return board
}

func (r cctvRules) smallOffice(int) solver.Grid {
	height, width := r.shape(8, smallArea)
	cameras := between(r.random, 2, height*width*2/5)
	return mostTelling(draws, func() solver.Grid { return r.scatter(height, width, cameras, cameraTypes, 30) })
}

// oneType has 3, 5 or the most cameras, all alike.
func (r cctvRules) oneType(i int) solver.Grid {
	kind := string(cameraTypes[i%len(cameraTypes)])
	cameras := []int{3, 5, maxCameras}[i/len(cameraTypes)]
	return mostTelling(draws/4, func() solver.Grid {
		height, width := r.shape(5*cameras, 7*cameras)
		return r.scatter(height, width, cameras, kind, 40)
	})
}

// ofShape goes through every height and width.
func (r cctvRules) ofShape(i int) solver.Grid {
	height, width := 1+i/maxSide, 1+i%maxSide
	cameras := between(r.random, 1, min(5, 1+height*width/4))
	return mostTelling(draws, func() solver.Grid { return r.scatter(height, width, cameras, cameraTypes, 25) })
}

// withAnswer has i blind spots, for the program that mistakes one answer for "not set", or prints a debug line at it.
func (r cctvRules) withAnswer(i int) solver.Grid {
	for {
		height, width := r.shape(max(i, 1), 2*i+6)
		board := r.scatter(height, width, r.random.IntN(4), cameraTypes, 20)
		if result, _ := r.solver.Solve(context.Background(), board); result.UpperBound == i {
			return board
		}
	}
}

// largeOffice has many cameras only now and then, since each one makes a brute force four times slower.
func (r cctvRules) largeOffice(i int) solver.Grid {
	cameras := []int{4, 8, 5, 6, 3, 7}[i%6]
	return mostTelling(draws, func() solver.Grid {
		height, width := r.shape(5*cameras, maxArea)
		return r.scatter(height, width, cameras, cameraTypes, 30)
	})
}

// mixed has every size, count and share of walls. Every sixteenth board is as large and full as the judge allows.
func (r cctvRules) mixed(i int) solver.Grid {
	if i%16 == 0 {
		return r.scatter(maxSide, maxSide, maxCameras, cameraTypes, 20)
	}
	height, width := r.shape(6, maxArea)
	most := min(maxCameras, height*width/3)
	cameras := min(between(r.random, 2, most), between(r.random, 2, most))
	return r.scatter(height, width, cameras, cameraTypes, []int{0, 15, 30, 80}[r.random.IntN(4)])
}

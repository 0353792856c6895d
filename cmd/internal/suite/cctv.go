package suite

import (
	"bytes"
	"math/rand/v2"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv"
)

// The limits of BOJ 15683. It sets no least number of cameras.
const (
	maxSide    = 8
	maxCameras = 8
)

const (
	empty       = '0'
	wall        = '6'
	cameraTypes = "12345"
	smallArea   = 16
	maxArea     = maxSide * maxSide
)

// turns gives, for each type of camera, the directions that it sees in each of its facings.
// A direction is 0 to 3: up, right, down, left.
var turns = map[byte][][]int{
	'1': {{0}, {1}, {2}, {3}},
	'2': {{0, 2}, {1, 3}},
	'3': {{0, 1}, {1, 2}, {2, 3}, {3, 0}},
	'4': {{3, 0, 1}, {0, 1, 2}, {1, 2, 3}, {2, 3, 0}},
	'5': {{0, 1, 2, 3}},
}

var cctvDesign = design{
	allows: func(board solver.Grid) bool {
		cameras := len(board.Cells) - bytes.Count(board.Cells, []byte{empty}) - bytes.Count(board.Cells, []byte{wall})
		return max(board.Height, board.Width) <= maxSide && cameras <= maxCameras
	},
	suite: func(random *rand.Rand) []boards {
		r := cctvRules{random, new(cctv.Solver)}
		return []boards{
			edgeOffices(),
			eachFacingAlone(),
			greedyTraps(),
			pairsInLine(),
			corridors(),
			longestRays(),
			pruningTraps(),
			series(4, inNiches),
			series(60, r.smallOffice),
			series(3*len(cameraTypes), r.oneType),
			series(maxArea, r.ofShape),
			series(maxArea, r.withAnswer),
			series(maxArea/4, onDiagonal),
			series(100, r.largeOffice),
			series(len(cameraTypes), slowest),
			series(endless, r.mixed),
		}
	},
	opposites: func() boards { return these(rows("10"), rows("0000", "0100", "0000", "0000")) },
}

// edgeOffices are the extreme shapes, counts and answers. The first cannot be shrunk, so a program that always hangs costs little.
func edgeOffices() boards {
	return these(
		rows("0"), rows("6"), rows("1"), rows("5"),
		rows("10"), rows("0", "1"), rows("006", "000"), rows("00", "60", "00"), // sides that differ
		rows("010"), rows("020"), rows("030"), rows("160"), rows("060", "646", "060"),
		rows("110", "606"), // a ray must pass cameras
		rows("10000000"), rows("00000001"),
		with(filled(maxSide, 1, empty), '1', 0), with(filled(maxSide, 1, empty), '1', maxSide-1),
		rows("1234", "5432"),                              // every camera allowed, and nothing to see
		rows("00500", "00500", "55055", "00500", "00500"), // all of them see one cell
		filled(maxSide, maxSide, empty), filled(maxSide, maxSide, wall),
		with(filled(maxSide, maxSide, wall), empty, maxArea-1),
	)
}

// greedyTraps beat the methods in cctv_shortcuts_test.go, however those break their ties.
func greedyTraps() boards {
	return these(
		rows("00000", "01040"), rows("12000", "60000"), rows("00213", "00000"),
		rows("430", "001", "600"), rows("000360", "040001"), rows("210001", "030000"),
		rows("02", "02", "60", "20", "01"), rows("30", "00", "06", "10", "10"),
		rows("001", "002", "130", "000"), rows("610", "003", "300", "300"),
		rows("0300", "0030", "0061"), rows("021010", "003000"), rows("6000000", "0012003"),
		rows("06", "20", "60", "01", "04", "00", "00"),
		rows("0000000", "0040400", "0000000"), // this and the next are for greed in every order
		rows("000", "000", "000", "040", "040", "000", "006", "000"),
	)
}

// eachFacingAlone puts each type in the open, where it must not see too much, and then among walls that leave one facing right.
func eachFacingAlone() boards {
	const side, centre = 3, 4
	var list []solver.Grid
	for _, kind := range []byte(cameraTypes) {
		list = append(list, with(filled(side, side, empty), kind, centre))
		for _, directions := range turns[kind] {
			board := with(filled(side, side, wall), kind, centre)
			list = append(list, opened(board, centre, directions))
		}
	}
	return these(list...)
}

// opened clears the cells beside a camera that is not on an edge, and returns the board.
func opened(board solver.Grid, camera int, directions []int) solver.Grid {
	steps := [4]int{-board.Width, 1, board.Width, -1}
	for _, direction := range directions {
		board.Cells[camera+steps[direction]] = empty
	}
	return board
}

// pairsInLine have one type look through another, at cells that the optimum needs. The other pairs can do without.
func pairsInLine() boards {
	return these(
		rows("0", "1", "0", "1", "0"), rows("006", "021"), rows("01030"),
		rows("00", "01", "62"), rows("022", "006"),
		rows("023", "000"), rows("0", "3", "0", "3", "0"), rows("000", "040", "000", "630", "000"),
		rows("04", "01", "00"), rows("04", "02", "00"), rows("60006", "04040", "00000"),
		rows("000", "036", "000", "040", "600"),
		rows("00", "10", "50"), rows("00", "20", "50"),
	)
}

// corridors block two opposite sides, so that a camera with several rays cannot turn away from a blocked one.
func corridors() boards {
	var list []solver.Grid
	for _, kind := range []string{"4", "5"} {
		list = append(list, rows("666", "0"+kind+"0", "666"), rows("606", "6"+kind+"6", "606"))
		list = append(list, rows("0"+kind+"0"), rows("0", kind, "0"))
	}
	return these(list...)
}

// longestRays has each type look from one edge to the other, in every direction.
func longestRays() boards {
	var list []solver.Grid
	for _, end := range []int{0, maxSide - 1} {
		list = append(list, with(filled(1, maxSide, empty), '2', end), with(filled(maxSide, 1, empty), '2', end))
		for _, kind := range []byte("345") {
			list = append(list, with(filled(maxSide, maxSide, empty), kind, end*maxSide+end))
		}
	}
	return these(list...)
}

// pruningTraps are for the search that cuts a branch for looking poor.
func pruningTraps() boards {
	list := []solver.Grid{rows("0000", "0400", "0000", "0611")} // the 4 must take the facing that sees least
	// The first camera's best facing wins by one cell, and the last sees all that a camera can: a bound that allows it less
	// cuts the winning branch.
	for _, height := range []int{2, maxSide} {
		for _, start := range []string{"106", "016"} { // in any order of the facings, one of these tries a worse one first
			board := with(filled(height, maxSide, empty), '5', height*maxSide-1)
			copy(board.Cells, start)
			if height > 2 { // the first camera must gain nothing by looking down
				copy(board.Cells[maxSide:], "66")
			}
			list = append(list, board)
		}
	}
	return these(list...)
}

// inNiches has the most cameras, each among walls that leave one facing right.
func inNiches(direction int) solver.Grid {
	// No two of these share a neighbour.
	niches := [maxCameras]struct{ row, column int }{{1, 1}, {1, 4}, {2, 6}, {3, 2}, {4, 4}, {5, 1}, {5, 6}, {6, 3}}
	board := filled(maxSide, maxSide, wall)
	for _, niche := range niches {
		cell := niche.row*maxSide + niche.column
		opened(with(board, '1', cell), cell, []int{direction})
	}
	return board
}

// onDiagonal has four cameras that are all needed. The boards together put one on every cell.
func onDiagonal(i int) solver.Grid {
	board := filled(maxSide, maxSide, empty)
	for step := range 4 {
		row, column := i%2*4+step, (i/2+step)%maxSide
		board.Cells[row*maxSide+column] = '5'
	}
	return board
}

// slowest has the most cameras, of one type, and no wall to stop a ray. Type 4, the worst for a brute force, is last.
func slowest(i int) solver.Grid {
	const typesBySlowness = "52134"
	board := filled(maxSide, maxSide, empty)
	for row := range maxCameras {
		// Two rows share each column, so that some cells stay blind and no search can stop early.
		board.Cells[row*maxSide+2+row%4] = typesBySlowness[i]
	}
	return board
}

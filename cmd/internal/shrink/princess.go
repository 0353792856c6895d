package shrink

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/boardmill/boardmill/cmd/internal/suite"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

func princessMethod() method {
	var c counter
	return method{
		// Among boards with as many S, the one with the fewest groups is the easiest to draw.
		weight: func(board solver.Grid) []int { return []int{len(board.Cells), sCells(board), c.groups(board)} },
		steps:  []func(solver.Grid) boards{droppingLines, replacing("S", 'Y'), c.sameAnswer},
		leap:   reseated,
		leaps: func(board solver.Grid) int {
			if sCells(board) <= suite.JudgeRule.MinS && c.groups(board) <= 1 {
				return 0
			}
			return fewLeaps
		},
	}
}

func sCells(board solver.Grid) int { return len(placesOf(board, "S")) }

type counter struct{ solver princess.Solver }

// groups counts a judge's board, which takes no time. It returns 0 for any other.
func (c *counter) groups(board solver.Grid) int {
	if !suite.JudgeAllows(solver.Princess, board) {
		return 0
	}
	count, _ := c.solver.Solve(context.Background(), board, suite.JudgeRule) // a judge's board is always solved
	return int(count.Small)
}

// sameAnswer has a board for each smaller number of S, if one is found, for the bug that hangs on the answer alone.
func (c *counter) sameAnswer(board solver.Grid) boards {
	const tries = 5000
	return func(yield func(solver.Grid) bool) {
		random := rand.New(rand.NewPCG(0, 0))
		groups, places := c.groups(board), placesOf(board, "S")
		blank := with(board, 'Y', places...)
		for count := suite.JudgeRule.MinS; count < len(places) && groups > 0; count++ {
			for range tries {
				other := with(blank, 'S', random.Perm(len(board.Cells))[:count]...)
				if c.groups(other) != groups {
					continue
				}
				if !yield(other) {
					return
				}
				break
			}
		}
	}
}

// droppingLines keeps a square board square, and another one not, since only the others have a header.
func droppingLines(board solver.Grid) boards {
	return func(yield func(solver.Grid) bool) {
		if board.Height != board.Width {
			for _, step := range []boards{droppingRows(board), droppingColumns(board)} {
				for rest := range step {
					if rest.Height != rest.Width && !yield(rest) {
						return
					}
				}
			}
			return
		}
		side := board.Height
		for size := side / 2; size > 0; size /= 2 {
			head, foot := span{0, size}, span{side - size, side}
			for _, corner := range [][2]span{{foot, foot}, {head, head}, {head, foot}, {foot, head}} {
				if !yield(without(board, corner[0], corner[1])) {
					return
				}
			}
		}
	}
}

// reseated moves an S or two, and half of the time drops one.
func reseated(board solver.Grid, random *rand.Rand) solver.Grid {
	board.Cells = slices.Clone(board.Cells)
	places := placesOf(board, "S")
	anyS := func() int { return places[random.IntN(len(places))] }
	for range 1 + random.IntN(2) {
		from, to := anyS(), random.IntN(len(board.Cells))
		board.Cells[from], board.Cells[to] = board.Cells[to], board.Cells[from]
	}
	if random.IntN(2) == 0 {
		board.Cells[anyS()] = 'Y'
	}
	return board
}

package suite

import (
	"context"
	"math/rand/v2"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

// BOJ 1941 has one size.
const (
	classSide = 5
	seats     = classSide * classSide
)

// JudgeRule says which groups the judge counts.
var JudgeRule = princess.Rule{GroupSize: 7, MinS: 4}

var princessDesign = design{
	allows: func(board solver.Grid) bool { return board.Height == classSide && board.Width == classSide },
	suite: func(random *rand.Rand) []boards {
		r := princessRules{random, new(princess.Solver), map[int]bool{}}
		return []boards{
			edgeClasses(),
			series(seats, r.loneGroup),
			series(seats, r.nearMiss),
			series(2*classSide, fullLine),
			series(smallAnswers, r.withAnswer),
			series(seats, func(seat int) solver.Grid { return classWith(seat) }),
			patterns(),
			series(seats, func(i int) solver.Grid { return r.scatter(i + 1) }),
			series(seats, func(seat int) solver.Grid { return with(filled(classSide, classSide, 'S'), 'Y', seat) }),
			series(endless, r.mixed),
		}
	},
	opposites: func() boards { return these(classWith(), classWith(6, 7, 8, 11, 12, 13)) },
}

// classWith returns a board whose S are at those seats.
func classWith(places ...int) solver.Grid {
	return with(filled(classSide, classSide, 'Y'), 'S', places...)
}

// edgeClasses are the extreme counts and answers. The first cannot be shrunk, so a program that always hangs costs little.
func edgeClasses() boards {
	return these(
		classWith(),
		classWith(0),
		classWith(0, 1, 2),      // one too few
		classWith(0, 4, 20, 24), // enough, but too far apart
		rows("SYSYS", "YYYYY", "YYSYY", "YYYYY", "YYYYY"), // only a T joins them, which no path covers
		rows("YYSYY", "YYYYY", "SYYSY", "YYSYY", "YYYYY"), // a cross
		classWith(0, 1, 2, 3),
		classWith(21, 22, 23, 24),
		classWith(3, 4, 5, 6),                             // in a row only if rows wrap
		rows("SSYYY", "SYSYY", "SSSYY", "YYYYY", "YYYYY"), // a group with a hole
		filled(classSide, classSide, 'S'),
	)
}

// fullLine fills one row or column.
func fullLine(i int) solver.Grid {
	return classWhere(func(row, column int) bool { return row == i || classSide+column == i })
}

// patterns are the boards that people draw by hand, and their negatives.
func patterns() boards {
	const middle = classSide / 2
	var list []solver.Grid
	for _, isS := range []func(row, column int) bool{
		func(row, column int) bool { return (row+column)%2 == 0 },
		func(row, _ int) bool { return row%2 == 0 },
		func(_, column int) bool { return column%2 == 0 },
		func(row, column int) bool { return row%2 == 0 && column%2 == 0 },
		func(row, column int) bool { return row == column },
		func(row, column int) bool { return row == middle || column == middle },
		func(row, column int) bool { return min(row, column) == 0 || max(row, column) == classSide-1 },
		func(_, column int) bool { return column == 0 || column == classSide-1 },
		func(row, _ int) bool { return row == 0 || row == classSide-1 },
	} {
		list = append(list, classWhere(isS), classWhere(func(row, column int) bool { return !isS(row, column) }))
	}
	return these(list...)
}

func classWhere(isS func(row, column int) bool) solver.Grid {
	board := classWith()
	for seat := range board.Cells {
		if isS(seat/classSide, seat%classSide) {
			board.Cells[seat] = 'S'
		}
	}
	return board
}

// princessRules are the rules that draw at random. Each makes the i-th board of its series.
type princessRules struct {
	random   *rand.Rand
	solver   *princess.Solver
	answered map[int]bool // by the mixed boards
}

func (r princessRules) groups(board solver.Grid) int {
	count, _ := r.solver.Solve(context.Background(), board, JudgeRule) // a judge's board is always solved
	return int(count.Small)
}

func (r princessRules) scatter(sCells int) solver.Grid {
	return classWith(r.random.Perm(seats)[:sCells]...)
}

// find draws boards until one has that many groups. It gives up, with any board, if there seems to be none.
func (r princessRules) find(groups int, draw func() solver.Grid) (board solver.Grid) {
	const tries = 3000
	for range tries {
		board = draw()
		if r.groups(board) == groups {
			break
		}
	}
	return board
}

// fewestWith has just enough S for a group, one of them at a given seat.
func (r princessRules) fewestWith(seat int) solver.Grid {
	return with(r.scatter(JudgeRule.MinS-1), 'S', seat)
}

// loneGroup has one group, which holds seat i: a program that misses it prints 0, and the drawing shows what it missed.
func (r princessRules) loneGroup(i int) solver.Grid {
	return r.find(1, func() solver.Grid { return r.fewestWith(i % seats) })
}

// nearMiss has enough S and no group, for the program that joins cells across an edge or a corner, or not at all.
func (r princessRules) nearMiss(i int) solver.Grid {
	return r.find(0, func() solver.Grid { return r.fewestWith(i % seats) })
}

const smallAnswers = 100

// withAnswer goes through the answers from 2 on, for the program that treats one of them apart.
func (r princessRules) withAnswer(i int) solver.Grid {
	return r.find(i+2, func() solver.Grid { return r.scatter(between(r.random, JudgeRule.MinS, 9)) })
}

// mixed leans to few S, which most programs solve faster, and to answers that have not come up.
func (r princessRules) mixed(i int) (board solver.Grid) {
	for range draws {
		board = r.scatter(between(r.random, JudgeRule.MinS, []int{9, 13, seats - 2}[i%3]))
		if groups := r.groups(board); groups > smallAnswers && !r.answered[groups] {
			r.answered[groups] = true
			break
		}
	}
	return board
}

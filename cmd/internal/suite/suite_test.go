package suite

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/boardmill/boardmill/cmd/internal/plain"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv"
	"github.com/boardmill/boardmill/solver/cctv/label"
)

func first(count int, all boards) (list []solver.Grid) {
	for board := range all {
		list = append(list, board)
		if len(list) == count {
			break
		}
	}
	return list
}

func TestBoardsAreDistinctAndWithinTheJudgesLimits(t *testing.T) {
	for _, puzzle := range solver.Puzzles() {
		list, seen := first(4*DefaultCount, Boards(puzzle, 7)), map[string]bool{}
		for _, board := range list {
			if err := board.Check(puzzle); err != nil || !JudgeAllows(puzzle, board) {
				t.Fatalf("%s: %v is not a judge's board: %v", puzzle, board, err)
			}
			seen[fmt.Sprint(board)] = true
		}
		if len(seen) != len(list) {
			t.Errorf("%s: %d of %d boards are distinct", puzzle, len(seen), len(list))
		}
		const some = 150
		if !reflect.DeepEqual(first(some, Boards(puzzle, 7)), list[:some]) || reflect.DeepEqual(first(some, Boards(puzzle, 8)), list[:some]) {
			t.Errorf("%s: the boards should depend on the seed, and on nothing else", puzzle)
		}
	}
}

func TestTheJudgesLimits(t *testing.T) {
	for _, board := range []solver.Grid{filled(9, 1, empty), filled(1, 9, empty), filled(3, 3, '1')} {
		if JudgeAllows(solver.CCTV, board) {
			t.Errorf("%v is allowed", board)
		}
	}
	if JudgeAllows(solver.Princess, filled(5, 4, 'S')) {
		t.Error("a 5x4 class is allowed")
	}
}

func TestCCTVHasEveryShapeAndAnswerAndBeatsEveryShortcut(t *testing.T) {
	shapes, answers, beaten := map[[2]int]bool{}, map[int]bool{}, map[int]bool{}
	for i, board := range first(DefaultCount, Boards(solver.CCTV, 1)) {
		result, err := new(cctv.Solver).Solve(context.Background(), board)
		if err != nil {
			t.Fatal(err)
		}
		shapes[[2]int{board.Height, board.Width}], answers[result.UpperBound] = true, true
		o := newOffice(board)
		for s, shortcut := range shortcuts {
			if early := i < 60; early && shortcut(o.cameras) < o.mostSeen() {
				beaten[s] = true
			}
		}
	}
	if len(shapes) != maxArea || len(answers) != maxArea+1 || len(beaten) != len(shortcuts) {
		t.Errorf("got %d shapes and %d answers, and beat only the shortcuts %v", len(shapes), len(answers), beaten)
	}
}

func TestNichesForceEveryCamera(t *testing.T) {
	for direction := range 4 {
		board := inNiches(direction)
		if ways, err := label.OptimalCount(board); ways != 1 || len(newOffice(board).cameras) != maxCameras {
			t.Errorf("%v has %d best solutions: %v", board, ways, err)
		}
	}
}

func TestEachPairInLineNeedsItsRay(t *testing.T) {
	for board := range pairsInLine() {
		right, needed := newOffice(board), false
		for i, other := range []int{1, 0} {
			walled := solver.Grid{Height: board.Height, Width: board.Width, Cells: slices.Clone(board.Cells)}
			blocked := newOffice(board)
			blocked.cameras[i] = newOffice(with(walled, wall, right.cameras[other].cell)).cameras[0]
			needed = needed || blocked.mostSeen() < right.mostSeen()
		}
		if !needed {
			t.Errorf("%v has the same answer if cameras block rays", board)
		}
	}
}

func TestPrincessHasEverySmallAnswer(t *testing.T) {
	answers := map[int64]bool{}
	for _, board := range first(DefaultCount/2, Boards(solver.Princess, 1)) {
		groups, _ := plain.CountGroups(board, JudgeRule.GroupSize, JudgeRule.MinS, 1e6)
		answers[groups] = true
	}
	for groups := range int64(smallAnswers) {
		if !answers[groups] {
			t.Errorf("no board has %d groups", groups)
		}
	}
}

package princess

import (
	"bytes"
	"math"
	"testing"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/princess/internal/list"
	"github.com/boardmill/boardmill/solver/princess/internal/windows"
)

// byEachMethod returns the answer of every method that applies and is estimated to take under the limit, in nanoseconds.
func byEachMethod(t *testing.T, s *Solver, board solver.Grid, rule Rule, limit float64) map[string]string {
	t.Helper()
	answers := map[string]string{"Solve": mustSolve(t, s, board, rule).String()}
	s.meter = poll.New(t.Context())
	p := s.planFor(board.Height, board.Width, rule)
	try := func(name string, cost float64, solve func() (Count, error)) {
		if cost < limit {
			count, err := solve()
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			answers[name] = count.String()
		}
	}
	walk := walkCost(p.levels, rule.GroupSize, 0)
	try("walk", walk, func() (Count, error) { return s.byWalk(board, rule, math.Inf(1)) })
	try("shapes", p.shapesCost, func() (Count, error) { return s.byShapes(p, board, rule) })
	try("sweep", p.sweepCost(board, rule), func() (Count, error) { return s.bySweep(p, board, rule) })
	if rule.MinS <= s.board.SCells {
		try("holes", p.holesCost, func() (Count, error) { return s.byHoles(p, board, rule) })
	}
	if len(board.Cells) <= list.MaxCells && rule.GroupSize < len(board.Cells) {
		try("list", 3*walk, func() (Count, error) {
			groups := list.Build(&s.meter, board.Height, board.Width, rule.GroupSize, 0)
			return s.unlessStopped(groups.Count(&s.meter, s.board.From(0), rule.MinS))
		})
	}
	if _, build, _, ok := windows.Cost(board.Height, board.Width, rule.GroupSize); ok {
		try("windows", build, func() (Count, error) {
			return s.unlessStopped(windows.Build(&s.meter, board.Height, board.Width, rule.GroupSize, rule.MinS).Count(&s.board))
		})
	}
	return answers
}

func TestMethodsAgreeWithBruteForce(t *testing.T) {
	random, s, used := seeded(1), new(Solver), map[string]int{}
	for range 600 {
		height := 1 + random.IntN(6)
		width := 1 + random.IntN(18/height)
		if random.IntN(2) == 0 {
			height, width = width, height
		}
		size := 1 + random.IntN(height*width)
		board, rule := randomBoard(random, height, width, 1.2*random.Float64()-0.1), Rule{size, random.IntN(size + 1)}
		want := Count{Small: plainScan(bruteGroups(height, width, size), sMask(board), rule.MinS)}.String()
		for name, got := range byEachMethod(t, s, board, rule, 3e6) {
			if used[name]++; got != want {
				t.Fatalf("%s on %dx%d %s %+v: got %s, want %s", name, height, width, board.Cells, rule, got, want)
			}
		}
	}
	requireUsed(t, used, "walk", "shapes", "sweep", "list", "windows", "holes")
}

func TestMethodsAgreeOnLargerBoards(t *testing.T) {
	random, s, used := seeded(2), new(Solver), map[string]int{}
	sides := []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 17, 31, 32, 33, 63, 64, 65, 127, 130}
	for range 200 {
		height, width := sides[random.IntN(len(sides))], sides[random.IntN(len(sides))]
		size := 1 + random.IntN(min(height*width, 10))
		board, rule := randomBoard(random, height, width, random.Float64()), Rule{size, random.IntN(size + 1)}
		answers := byEachMethod(t, s, board, rule, 6e6)
		for name, got := range answers {
			if used[name]++; got != answers["Solve"] {
				t.Fatalf("%dx%d %s %+v: %v", height, width, board.Cells, rule, answers)
			}
		}
	}
	requireUsed(t, used, "walk", "shapes", "sweep", "list", "windows")
}

func TestMethodsAgreeOnLargeGroups(t *testing.T) {
	random, s, used := seeded(4), new(Solver), map[string]int{}
	for range 100 {
		height, width := 3+random.IntN(5), 3+random.IntN(5)
		size := height*width - random.IntN(6)
		board, rule := randomBoard(random, height, width, 0.5), Rule{GroupSize: size}
		rule.MinS = max(0, bytes.Count(board.Cells, []byte("S"))-random.IntN(5))
		rule.MinS = min(rule.MinS, size)
		answers := byEachMethod(t, s, board, rule, 2e7)
		for name, got := range answers {
			if used[name]++; got != answers["Solve"] {
				t.Fatalf("%dx%d %s %+v: %v", height, width, board.Cells, rule, answers)
			}
		}
	}
	requireUsed(t, used, "sweep", "holes", "list")
}

func requireUsed(t *testing.T, used map[string]int, names ...string) {
	t.Helper()
	for _, name := range names {
		if used[name] < 20 {
			t.Errorf("%s was tried only %d times", name, used[name])
		}
	}
}

func TestJudgeBoardsAgreeWithBruteForce(t *testing.T) {
	random, s, groups := seeded(3), new(Solver), bruteGroups(5, 5, 7)
	for i := range 20_000 {
		board, rule := randomBoard(random, 5, 5, random.Float64()), Rule{7, i % 9}
		if got, want := mustSolve(t, s, board, rule).Small, plainScan(groups, sMask(board), rule.MinS); got != want {
			t.Fatalf("%s %+v: got %d, want %d", board.Cells, rule, got, want)
		}
	}
	for minS, tables := range s.judge {
		if tables == nil {
			t.Errorf("no tables were built for a minimum of %d", minS)
		}
	}
}

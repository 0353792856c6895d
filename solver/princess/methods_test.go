package princess

import (
	"bytes"
	"math"
	"testing"
	"time"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess/internal/list"
	"github.com/boardmill/boardmill/solver/princess/internal/windows"
)

// hold puts a board in a solver's hand, and reports whether it may have groups.
func hold(tb testing.TB, s *Solver, board solver.Grid, rule Rule) bool {
	mayHaveGroups, _ := s.load(&board, rule)
	if mayHaveGroups {
		s.kind = s.kindOf(board.Height, board.Width, rule)
		s.takeInHand(&board, rule)
		s.pace.start(tb.Context(), func() time.Duration { return 0 }, false)
		s.startTeam(tb.Context())
	}
	return mayHaveGroups
}

// byEachMethod returns the answer of every method that applies and is estimated to take under the limit, in nanoseconds.
func byEachMethod(t *testing.T, s *Solver, board solver.Grid, rule Rule, limit float64) map[string]string {
	t.Helper()
	answers := map[string]string{"Solve": mustSolve(t, s, board, rule).String()}
	if !hold(t, s, board, rule) {
		return answers
	}
	walk := walkCost(s.kind.levels, rule.GroupSize, 0)
	methods := []method{
		s.shapesMethod(), s.frontierMethod(), s.holesMethod(), s.diagramMethod(math.Inf(1)),
		{name: "walk", cost: walk, count: func(*Solver, method) error { return s.walkAlone(math.Inf(1)) }},
		{name: "walk in jobs", cost: 4*walk + 2e6, count: func(_ *Solver, m method) error { return s.walkInJobs(m, math.Inf(1)) }},
	}
	if len(board.Cells) <= list.MaxCells && rule.GroupSize < len(board.Cells) {
		methods = append(methods, method{name: "list", cost: 3 * walk, count: func(*Solver, method) error {
			groups := list.Build(&s.team.Meter, board.Height, board.Width, rule.GroupSize, 0)
			s.jobs.Sum.SetInt64(groups.Count(&s.team.Meter, s.board.From(0), rule.MinS))
			return nil
		}})
	}
	if _, build, _, ok := windows.Cost(board.Height, board.Width, rule.GroupSize); ok {
		methods = append(methods, method{name: "windows", cost: build, count: func(*Solver, method) error {
			s.jobs.Sum.SetInt64(windows.Build(&s.team.Meter, board.Height, board.Width, rule.GroupSize, rule.MinS).Count(&s.board))
			return nil
		}})
	}
	for _, m := range methods {
		if m.cost < limit {
			if err := m.count(s, m); err != nil {
				t.Fatalf("%s: %v", m.name, err)
			}
			answers[m.name] = s.sum().String()
		}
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
	requireUsed(t, used, "walk", "walk in jobs", "shapes", "frontier", "diagram", "list", "windows", "holes")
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
	requireUsed(t, used, "walk", "walk in jobs", "shapes", "frontier", "diagram", "list", "windows")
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
	requireUsed(t, used, "frontier", "holes", "list")
}

// These reach the diagram's wide words, and its count of the groups with too few S.
func TestDiagramAgreesWithFrontier(t *testing.T) {
	random, s := seeded(7), new(Solver)
	for i := range 40 {
		height, width := 1+random.IntN(7), 3+random.IntN(12)
		if i%2 == 0 {
			height, width = width, height
		}
		size := min(13+random.IntN(5), height*width)
		thresholds := []int{0, 1, 2, size / 2, size - 1, size}
		board, rule := randomBoard(random, height, width, 0.2+0.8*random.Float64()), Rule{size, thresholds[i%len(thresholds)]}
		if !hold(t, s, board, rule) {
			continue
		}
		var answers []string
		for _, m := range []method{s.frontierMethod(), s.diagramMethod(math.Inf(1))} {
			if err := m.count(s, m); err != nil {
				t.Fatal(err)
			}
			answers = append(answers, s.sum().String())
		}
		if answers[0] != answers[1] {
			t.Fatalf("%dx%d %s %+v: %v", height, width, board.Cells, rule, answers)
		}
	}
}

func TestHolesAreChosenWhereFewMayBeS(t *testing.T) {
	s, board := new(Solver), randomBoard(seeded(1), 15, 15, 0.95)
	hold(t, s, board, Rule{217, bytes.Count(board.Cells, []byte("S")) - 1})
	if first := s.methods(nil)[0]; first.name != "holes" || first.cost > 1e8 {
		t.Errorf("the cheapest is %s, at %g ns", first.name, first.cost)
	}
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

package princess

import (
	"bytes"
	"context"
	"errors"
	"math"
	"sync/atomic"
	"testing"
	"time"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess/internal/frontier"
	"github.com/boardmill/boardmill/solver/princess/internal/team"
)

// ticking is a context on a clock that moves by a millisecond at each look, so that a test does not depend on the machine.
type ticking struct {
	context.Context
	left atomic.Int64
}

func tickingFor(t *testing.T, timeout time.Duration) *ticking {
	c := &ticking{Context: t.Context()}
	c.left.Store(int64(timeout))
	return c
}

func (c *ticking) timeLeft() time.Duration { return time.Duration(c.left.Load()) }

func (c *ticking) Err() error {
	if c.left.Add(-int64(time.Millisecond)) <= 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func helpedCrew(t *testing.T) *Crew {
	crew := new(Crew)
	for range 3 {
		go crew.Help(t.Context())
	}
	return crew
}

// withFewY has an S in all but the first few cells.
func withFewY(side, yCells int) solver.Grid {
	cells := bytes.Repeat([]byte("S"), side*side)
	copy(cells, bytes.Repeat([]byte("Y"), yCells))
	return solver.Grid{Height: side, Width: side, Cells: cells}
}

func TestCountsGoOnFromTheirStatesWithHelpers(t *testing.T) {
	crew := helpedCrew(t)
	for _, c := range []struct {
		method string
		board  solver.Grid
		rule   Rule
		looks  int
	}{
		{"shapes", randomBoard(seeded(1), 300, 300, 0.5), majority(8), 20},
		{"holes", withFewY(16, 3), Rule{253, 0}, 600},
		{"walk", randomBoard(seeded(1), 200, 200, 0.35), Rule{34, 34}, 500},
		{"diagram", randomBoard(seeded(1), 1024, 14, 0.5), majority(14), 600},
	} {
		want := mustSolve(t, new(Solver), c.board, c.rule)
		options, resumed := Options{}, 0
		for attempt := 0; ; attempt++ {
			s := new(Solver) // as after a crash
			result, err := s.SolveWith(tickingFor(t, time.Duration((1+attempt)*c.looks)*time.Millisecond), c.board, c.rule, &options)
			if err == nil {
				if result.Count != want || s.jobs.Method != c.method || resumed == 0 {
					t.Errorf("%s: got %v by %q after %d states, want %v", c.method, result.Count, s.jobs.Method, resumed, want)
				}
				break
			}
			if options.State = s.State(); options.State != nil {
				options.Crew = crew
				resumed++
			}
		}
	}
}

func TestStatesOfOtherCountsAreIgnored(t *testing.T) {
	s, board, rule := new(Solver), randomBoard(seeded(1), 300, 300, 0.5), majority(8)
	if _, err := s.SolveWith(cancelledAtLook(30), board, rule, nil); err == nil || s.State() == nil {
		t.Fatalf("got %v and no state", err)
	}
	state := s.State()
	damaged := bytes.Replace(state, []byte(`"Sum":`), []byte(`"Sum":1`), 1)
	for _, c := range []struct {
		board solver.Grid
		rule  Rule
		state []byte
	}{{randomBoard(seeded(2), 300, 300, 0.5), rule, state}, {board, Rule{8, 6}, state}, {board, rule, damaged}, {board, rule, state[:9]}} {
		result, err := s.SolveWith(t.Context(), c.board, c.rule, &Options{State: c.state})
		if want := mustSolve(t, s, c.board, c.rule); err != nil || result.Count != want {
			t.Errorf("got %v and %v, want %v", result.Count, err, want)
		}
	}
}

func TestStretchesOfTheFrontierAddUp(t *testing.T) {
	random := seeded(3)
	var helped team.Team
	helped.Start(t.Context(), &helpedCrew(t).crew, 4)
	defer helped.Close()
	for _, c := range []struct{ height, width, size, stretch int }{{30, 3, 9, 4}, {4, 25, 30, 1}, {7, 12, 40, 5}} {
		board, rule := randomBoard(random, c.height, c.width, 0.5), majority(c.size)
		task := frontier.Task{
			Automaton: frontier.NewAutomaton(&helped.Meter, min(c.height, c.width)), Board: board,
			Size: rule.GroupSize, MinS: rule.MinS, Bytes: 1 << 30, Advance: func(float64) {},
		}
		var s Solver
		for from := 0; from < max(c.height, c.width); from += c.stretch {
			if err := s.frontier.Count(&helped, task, from, from+c.stretch, &s.jobs.Sum); err != nil {
				t.Fatal(err)
			}
		}
		if got, want := s.sum().String(), mustSolve(t, new(Solver), board, rule).String(); got != want {
			t.Errorf("%+v: got %s, want %s", c, got, want)
		}
	}
}

func TestWalkGivesWayWhenItLags(t *testing.T) {
	s, board := new(Solver), randomBoard(seeded(1), 30, 30, 0.5)
	hold(t, s, board, majority(16))
	if err := s.walkInJobs(s.walkMethod(), 1e7); !errors.Is(err, errWalkLost) {
		t.Errorf("got %v", err)
	}
}

func TestShortAttemptsFinishTheDiagram(t *testing.T) {
	first, board, rule := new(Solver), randomBoard(seeded(1), 16, 16, 0.5), majority(17)
	want := mustSolve(t, new(Solver), board, rule)
	for stops := 0; !first.sharedTables().diagramIsWhole(17); stops++ {
		if _, err := first.Fork().Solve(cancelledAtLook(25), board, rule); err == nil || stops == 100 {
			t.Fatalf("after %d stops: %v", stops, err)
		}
	}
	if got := mustSolve(t, first, board, rule); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func (t *tables) diagramIsWhole(size int) bool {
	d := t.diagrams[size].Peek()
	return d != nil && d.Whole()
}

func TestEachAttemptNarrowsTheEstimate(t *testing.T) {
	s, board, rule := new(Solver), randomBoard(seeded(1), 20, 20, 0.5), majority(40)
	var latest Estimate
	for _, crew := range []*Crew{nil, helpedCrew(t), nil} {
		ctx, cancel := context.WithCancel(t.Context())
		clock := tickingFor(t, 400*time.Millisecond)
		options := Options{Known: latest, Crew: crew}
		options.TimeLeft = func() time.Duration {
			_ = clock.Err()
			return clock.timeLeft()
		}
		options.Watch = func(r Result) {
			if r.Estimate != latest {
				cancel()
			}
		}
		result, err := s.SolveWith(ctx, board, rule, &options)
		got := result.Estimate
		if !errors.Is(err, context.Canceled) || result.Count != (Count{}) || got.Groups == 0 {
			t.Fatalf("got %+v and %v", result, err)
		}
		if latest.Groups > 0 && (got.Error/got.Groups >= latest.Error/latest.Groups || math.Abs(got.Groups-latest.Groups) > 8*latest.Error) {
			t.Errorf("%+v followed %+v", got, latest)
		}
		latest = got
	}
}

func TestBoardThatLacksMemoryGetsAnEstimateAndTrueAdvice(t *testing.T) {
	s, board, rule := &Solver{Memory: 4 << 20}, randomBoard(seeded(1), 9, 9, 0.5), majority(40)
	ctx := tickingFor(t, 600*time.Millisecond)
	result, err := s.SolveWith(ctx, board, rule, &Options{TimeLeft: ctx.timeLeft})
	outlook, _ := s.Outlook(board, rule)
	if !errors.Is(err, solver.ErrMemory) || outlook.Seconds < 1e9 || outlook.SecondsWithMemory > 10 {
		t.Fatalf("got %v and %+v", err, outlook)
	}
	if _, err := (&Solver{Memory: outlook.Memory / 2}).Solve(t.Context(), board, rule); !errors.Is(err, solver.ErrMemory) {
		t.Errorf("half of the advised %d bytes gave %v", outlook.Memory, err)
	}
	count := mustSolve(t, &Solver{Memory: outlook.Memory}, board, rule)
	if got := result.Estimate; math.Abs(got.Groups-float64(count.Small)) > 8*got.Error || count.Big != nil {
		t.Errorf("got %+v for %v", got, count)
	}
}

func TestPaceLeavesTimeForAnEstimate(t *testing.T) {
	const minute = float64(time.Minute)
	for name, c := range map[string]struct {
		cost   float64
		jobs   int
		margin time.Duration
	}{
		"may finish":        {minute, 1, time.Minute / 25},
		"kept":              {20 * minute, 100, time.Minute / 25},
		"one job, too long": {20 * minute, 1, time.Minute * 7 / 8},
		"hopeless":          {1000 * minute, mostJobs, time.Minute * 7 / 8},
	} {
		var p pace
		p.start(t.Context(), func() time.Duration { return time.Minute }, true)
		if p.begin(c.cost, c.jobs, 0); time.Duration(p.margin.Load()) != c.margin {
			t.Errorf("%s: it leaves %v, want %v", name, time.Duration(p.margin.Load()), c.margin)
		}
	}
}

func TestPaceBelievesWhatItMeasures(t *testing.T) {
	var p pace
	left := time.Minute
	p.start(t.Context(), func() time.Duration { return left }, true)
	p.begin(float64(time.Hour), 1, 0)
	left, p.done = 54*time.Second, 0.2 // many helpers
	p.update()
	if left = 10 * time.Second; p.Err() != nil {
		t.Error("a count that will finish was stopped")
	}
}

func TestStoppedListLeavesTheStateAlone(t *testing.T) {
	s, board, rule := new(Solver), randomBoard(seeded(1), 6, 6, 0.5), majority(13)
	hold(t, s, board, rule)
	s.buildList()
	s.begin(s.holesMethod(), 2, "")
	s.jobs.Done = 1
	s.jobs.Sum.SetInt64(7)
	s.startTeam(cancelledAtLook(0))
	if err := s.countByList(method{}); err == nil || s.jobs.Sum.Int64() != 7 {
		t.Errorf("got %v and the sum %v", err, &s.jobs.Sum)
	}
}

// drawn has an S where a function says so.
func drawn(side int, isS func(row, column int) bool) solver.Grid {
	board := withFewY(side, side*side)
	for cell := range board.Cells {
		if isS(cell/side, cell%side) {
			board.Cells[cell] = 'S'
		}
	}
	return board
}

func TestWalkIsPricedForTheBoardInHand(t *testing.T) {
	for name, c := range map[string]struct {
		board solver.Grid
		rule  Rule
	}{
		"patch":   {drawn(64, func(row, column int) bool { return row/4 == 5 && column/5 == 6 }), Rule{18, 18}},
		"stripes": {drawn(20, func(row, _ int) bool { return row%3 < 2 }), Rule{15, 15}},
		"no room": {withFewY(4, 0), Rule{15, 0}},
		"random":  {randomBoard(seeded(1), 30, 30, 0.3), Rule{30, 29}},
	} {
		s := new(Solver)
		hold(t, s, c.board, c.rule)
		if err := s.walkAlone(math.Inf(1)); err != nil {
			t.Fatal(err)
		}
		cost, work := s.sampled(s.walkMethod()).cost, float64(s.team.Work())
		if cost < 1.5*work || cost > 6*work {
			t.Errorf("%s: %g ns for %g of work", name, cost, work)
		}
	}
}

func TestWalkTakesADensePatchFromTheDiagram(t *testing.T) {
	s, board := new(Solver), drawn(64, func(row, column int) bool { return row/5 == 5 && column/5 == 6 })
	mustSolve(t, s, board, Rule{22, 22})
	if s.diagram != nil {
		t.Error("a diagram was built")
	}
}

func TestPaceBearsWithALongFirstJob(t *testing.T) {
	var p pace
	left := time.Minute
	p.start(t.Context(), func() time.Duration { return left }, true)
	p.begin(float64(30*time.Second), mostJobs, 0)
	left, p.done = 50*time.Second, 1
	if p.update(); p.Err() != nil || time.Duration(p.margin.Load()) != time.Minute/25 {
		t.Error("a count that will finish is to be stopped")
	}
}

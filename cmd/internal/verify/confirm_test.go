package verify

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

var (
	hardCCTV     = recipe{solver.CCTV, gen.Flags{Size: "14x18", Cameras: "40", Walls: "20%"}, false}
	hardPrincess = recipe{solver.Princess, gen.Flags{Size: "3x20", GroupSize: "24"}, true}
)

// withoutPlainMethods spares a test the time that they take to give up.
func withoutPlainMethods(t *testing.T) {
	steps := plainSteps
	plainSteps = 0
	t.Cleanup(func() { plainSteps = steps })
}

func TestAWrongAnswerBeyondThePlainMethodsIsFound(t *testing.T) {
	withoutPlainMethods(t)
	for _, test := range []struct {
		recipe recipe
		want   string
		spoil  func(*data.Row)
	}{
		{hardCCTV, "other facings leave", worsen},
		{hardPrincess, "turned copy", func(row *data.Row) { row.GroupCount.Small-- }},
	} {
		const n, id = 7, 5 // enough for every turn
		run := test.recipe.store(t, n, func(row *data.Row) {
			if row.ID == id {
				test.spoil(row)
			}
		})
		var last [2]int64
		got := must(Run(t.Context(), run, Options{Confirming: func(done, total int64) { last = [2]int64{done, total} }}))
		if got.WrongRows != 1 || got.Faults[0].ID != id || !strings.Contains(got.Faults[0].Cause, test.want) {
			t.Errorf("%s: got %+v, want one fault", test.recipe.puzzle, got)
		}
		if got.Proven+got.ByTurning != n-1 || got.Unchecked() != 1 || got.BeyondBudget != 0 || last != [2]int64{n, n} {
			t.Errorf("%s: got %+v, and the progress %v", test.recipe.puzzle, got, last)
		}
	}
}

func TestTheBudgetBindsOnlyALargeRun(t *testing.T) {
	const stored = 3 << 40 // nanoseconds: the middle of a grade, and about an hour
	tookAnHour := func(row *data.Row) { row.ElapsedUS = stored / 1000 }
	small, large := largerCCTV.store(t, smallRun, tookAnHour), largerCCTV.store(t, smallRun+1, tookAnHour)
	for _, test := range []struct {
		run    *data.Run
		budget time.Duration
		want   int64
	}{
		{small, 10 * time.Minute, smallRun}, {large, 10 * time.Minute, glancesPerBudget}, {large, 5 * stored, 5}, {large, -1, smallRun + 1},
	} {
		got := must(Run(t.Context(), test.run, Options{Budget: test.budget}))
		left := got.Solved - test.want
		if !got.OK() || got.Proven != test.want || got.Unchecked() != left || got.BeyondBudget != left {
			t.Errorf("with %v: got %+v, want %d checked", test.budget, got, test.want)
		}
	}
}

func TestCheapBoardsComeFirstAndTheDearAreSampled(t *testing.T) {
	gradeFor := func(stored time.Duration) grade { return gradeOf(&data.Row{ElapsedUS: stored.Microseconds()}) }
	cheap, dear, dearer := gradeFor(8*time.Millisecond), gradeFor(200*time.Millisecond), gradeFor(800*time.Millisecond)
	const budget = 10 * time.Second
	due := [][]grade{slices.Repeat([]grade{dear, dearer, notDue, cheap}, 150), nil, slices.Repeat([]grade{dearer, cheap, dear}, 150)}
	fitBudget(due, budget, 1)
	counts, cost := countGrades(due), 0.0
	for _, g := range []grade{cheap, dear, dearer} {
		cost += float64(counts[g]) * g.cost(budget)
	}
	if counts[cheap] != 300 || counts[dear] == 0 || counts[dearer] == 0 || cost > float64(budget) || cost < 0.9*float64(budget) {
		t.Errorf("kept %d, %d and %d, which cost %v", counts[cheap], counts[dear], counts[dearer], time.Duration(cost))
	}
	if !slices.Contains(due[0], dear) || !slices.Contains(due[2], dear) {
		t.Error("the sample is not spread over the run")
	}
}

func TestWithNoBudgetNoAnswerAboveJudgeSizeIsLeftOut(t *testing.T) {
	const n = sampleRows + 500
	for _, flags := range []recipe{
		{solver.CCTV, gen.Flags{Size: "1x65", Cameras: "1"}, false}, {solver.Princess, gen.Flags{Size: "2", GroupSize: "2"}, false},
	} {
		if got := must(Run(t.Context(), flags.store(t, n, unchanged), Options{Budget: -1})); !got.OK() || got.Solved != n || got.Unchecked() != 0 {
			t.Errorf("%s: got %+v", flags.puzzle, got)
		}
	}
}

func TestNoBlindSpotNeedsNoProof(t *testing.T) {
	run := recipe{solver.CCTV, gen.Flags{Size: "1x70", Cameras: "1", Walls: "0", Types: "5"}, false}.store(t, 1, unchanged)
	got := must(Run(t.Context(), run, Options{Budget: time.Nanosecond}))
	if got.Proven != got.Solved || got.Solved == 0 || got.SolvedAgain() != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestRunningOutOfTimeOrMemoryIsNoFault(t *testing.T) {
	run := recipe{solver.CCTV, gen.Flags{Size: "200", Cameras: "10%", Walls: "20%"}, false}.store(t, 1, unchanged)
	got := must(Run(t.Context(), run, Options{Budget: time.Nanosecond}))
	if !got.OK() || got.BeyondBudget != 1 || got.Unchecked() != 1 {
		t.Errorf("got %+v", got)
	}
	must(0, run.Read(run.Parts()[0], data.Everything, func(rows []data.Row) error {
		if cause, err := prove(t.Context(), &rows[0], pipeline.Solving{Timeout: century, Memory: 1 << 10}); !errors.Is(err, solver.ErrMemory) {
			t.Errorf("got %q and %v", cause, err)
		}
		return nil
	}))
}

func TestCancellingAmidTheProofs(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	options := Options{Confirming: func(int64, int64) { cancel() }}
	if _, err := Run(ctx, hardCCTV.store(t, 5, unchanged), options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestABoardThatTookLongerThanTheBudgetGetsOnlyAGlance(t *testing.T) {
	for stored, want := range map[time.Duration]time.Duration{
		time.Second: 20 * time.Second, 25 * time.Second: defaultBudget, time.Hour: 3 * time.Second,
	} {
		if got := timeLimit(&data.Row{ElapsedUS: stored.Microseconds()}, defaultBudget); got != want {
			t.Errorf("a board of %v gets %v, want %v", stored, got, want)
		}
	}
}

func TestAQuarterTurn(t *testing.T) {
	got := quarterTurn(solver.Grid{Height: 2, Width: 3, Cells: []byte("abc" + "def")})
	if got.Height != 3 || got.Width != 2 || string(got.Cells) != "da"+"eb"+"fc" {
		t.Errorf("got %+v", got)
	}
}

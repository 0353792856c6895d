package verify

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

var (
	hardCCTV     = recipe{solver.CCTV, gen.Flags{Size: "14x18", Cameras: "40", Walls: "20%"}, false}
	hardPrincess = recipe{solver.Princess, gen.Flags{Size: "3x20", GroupSize: "24"}, true}
)

// withoutPlainMethods spares a test the time that they take to give up.
func withoutPlainMethods(t *testing.T) {
	rounds := largerRounds
	largerRounds = nil
	t.Cleanup(func() { largerRounds = rounds })
}

func TestAWrongOptimumBeyondThePlainMethodsIsFound(t *testing.T) {
	withoutPlainMethods(t)
	for _, test := range []struct {
		recipe recipe
		spoil  func(*data.Row)
	}{
		{hardCCTV, worsen},
		{hardPrincess, func(row *data.Row) { row.GroupCount.Small-- }},
	} {
		const n, id = 7, 5 // enough for every symmetry
		run := test.recipe.store(t, n, func(row *data.Row) {
			if row.ID == id {
				test.spoil(row)
			}
		})
		var last [2]int64
		got := must(Run(t.Context(), run, Options{Solving: func(done, total int64) { last = [2]int64{done, total} }}))
		if got.WrongRows != 1 || got.Faults[0].ID != id || !strings.Contains(got.Faults[0].Cause, "turned or mirrored") {
			t.Errorf("%s: got %+v, want one fault", test.recipe.puzzle, got)
		}
		if got.ByTurning != n || got.Unchecked() != 0 || last != [2]int64{n, n} {
			t.Errorf("%s: got %+v, and the progress %v", test.recipe.puzzle, got, last)
		}
	}
}

func TestTheBudgetBindsOnlyALargeRun(t *testing.T) {
	withoutPlainMethods(t)
	tookAnHour := func(row *data.Row) { row.ElapsedUS = time.Hour.Microseconds() }
	small, large := largerCCTV.store(t, smallRun, tookAnHour), largerCCTV.store(t, smallRun+1, tookAnHour)
	for _, test := range []struct {
		run    *data.Run
		budget time.Duration
		want   int64
	}{
		{small, 10 * time.Minute, smallRun}, {large, 10 * time.Minute, glancesPerBudget}, {large, 5 * time.Hour, 5}, {large, -1, smallRun + 1},
	} {
		got := must(Run(t.Context(), test.run, Options{Budget: test.budget}))
		left := got.Solved - test.want
		if !got.OK() || got.ByTurning != test.want || got.Unchecked() != left || got.BeyondBudget != left {
			t.Errorf("with %v: got %+v, want %d checked", test.budget, got, test.want)
		}
	}
}

func TestABoardThatTookLongerThanTheBudgetGetsOnlyAGlance(t *testing.T) {
	for stored, want := range map[time.Duration]time.Duration{
		time.Second: 20 * time.Second, 25 * time.Second: DefaultBudget, time.Hour: 3 * time.Second,
	} {
		if got := timeLimit(&data.Row{ElapsedUS: stored.Microseconds()}, DefaultBudget); got != want {
			t.Errorf("a board of %v gets %v, want %v", stored, got, want)
		}
	}
}

func TestACopyThatTimesOutCanOnlyRefute(t *testing.T) {
	stored := &data.Row{Status: data.Solved, LowerBound: 10, UpperBound: 10}
	for bounds, refutes := range map[[2]int32]bool{{8, 12}: false, {8, 10}: false, {7, 9}: true, {11, 12}: true} {
		cause := cctvChecks.checkAgainst(stored, &data.Row{Status: data.Timeout, LowerBound: bounds[0], UpperBound: bounds[1]})
		if (cause != "") != refutes {
			t.Errorf("%v: got %q", bounds, cause)
		}
	}
}

func TestTheCopiesAreSixDifferentImages(t *testing.T) {
	var got []string
	for _, symmetry := range symmetries {
		turned := symmetry.apply(solver.Grid{Height: 2, Width: 3, Cells: []byte("abcdef")})
		got = append(got, strings.Join(textRows(turned), "/"))
	}
	if want := []string{"da/eb/fc", "fed/cba", "cf/be/ad", "def/abc", "fc/eb/da", "cba/fed"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func textRows(board solver.Grid) (rows []string) {
	for row := range slices.Chunk(board.Cells, board.Width) {
		rows = append(rows, string(row))
	}
	return rows
}

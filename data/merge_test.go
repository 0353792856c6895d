package data

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

func mergeOf(dirs ...string) (merge Merge) {
	for _, dir := range dirs {
		merge.Runs = append(merge.Runs, must(Open(dir)))
	}
	return merge
}

func TestAMergeHasEveryRowHoweverTheIdsAreCut(t *testing.T) {
	for _, own := range []bool{false, true} {
		inputs := t.TempDir()
		var dirs []string
		stored := map[int64]bool{}
		for i, shard := range []Shard{{0, 1}, {1, 2}, {4, 5}} {
			run := testRun{own: own, n: 40, file: string(rune('a' + i))}
			dirs = append(dirs, filepath.Join(inputs, run.file))
			if !own {
				run.n = 10
				succeed(t, run.create(t, dirs[i], shard))
				run.n = []int64{20, 40, 33}[i]
			}
			for _, row := range run.fill(t, dirs[i], shard, func(row *Row) {
				if row.ID%3 == int64(i) {
					row.Status = 0
				}
			}) {
				stored[row.ID] = true
			}
		}
		want := slices.DeleteFunc(testRun{own: own, n: 40, file: "a"}.fill(t, t.TempDir(), Shard{}, nil), func(row Row) bool { return !stored[row.ID] })
		before, out := filesIn(inputs), filepath.Join(t.TempDir(), "out")
		succeed(t, mergeOf(dirs...).Into(t.Context(), out))
		if got := rowsIn(out); !slices.Equal(asJSON(got), asJSON(want)) || must(Open(out)).Manifest.Planned() != 80 {
			t.Errorf("got %q, want %q", asJSON(got), asJSON(want))
		}
		if !slices.Equal(filesIn(inputs), before) {
			t.Error("the inputs changed")
		}
	}
}

func TestOfTwoRowsTheBetterIsKept(t *testing.T) {
	cameras, groups := &gen.Setting{Puzzle: solver.CCTV}, &gen.Setting{Puzzle: solver.Princess}
	bounded := func(status Status, lower, upper int32, facings string, effort int64) Row {
		return Row{Setting: cameras, Status: status, LowerBound: lower, UpperBound: upper, Facings: []byte(facings), ElapsedUS: effort, Nodes: effort}
	}
	counted := func(status Status, count int64) Row {
		return Row{Setting: groups, Status: status, GroupCount: solver.Count{Small: count}}
	}
	failed, contradiction := Row{Setting: cameras, Status: Failed, Error: "memory"}, Row{}
	for name, test := range map[string]struct{ a, b, want Row }{
		"solved over timeout":  {bounded(Solved, 5, 5, "U", 1), bounded(Timeout, 4, 5, "L", 9), bounded(Solved, 5, 5, "U", 1)},
		"timeout over failed":  {failed, bounded(Timeout, 4, 6, "L", 9), bounded(Timeout, 4, 6, "L", 9)},
		"a bound from each":    {bounded(Timeout, 3, 6, "U", 1), bounded(Timeout, 4, 8, "L", 9), bounded(Timeout, 4, 6, "U", 9)},
		"bounds that meet":     {bounded(Timeout, 3, 6, "U", 1), bounded(Timeout, 6, 8, "L", 9), bounded(Solved, 6, 6, "U", 9)},
		"bounds that cross":    {bounded(Solved, 7, 7, "U", 1), bounded(Timeout, 4, 6, "L", 9), contradiction},
		"two optima":           {bounded(Solved, 7, 7, "U", 1), bounded(Solved, 6, 6, "L", 9), contradiction},
		"no count from either": {counted(Timeout, 0), counted(Timeout, 0), counted(Timeout, 0)},
		"a count from one":     {counted(Timeout, 0), counted(Solved, 3), counted(Solved, 3)},
		"two counts":           {counted(Solved, 2), counted(Solved, 3), contradiction},
	} {
		for _, order := range [][2]Row{{test.a, test.b}, {test.b, test.a}} {
			got := order[0]
			if !got.absorb(order[1]) {
				got = contradiction
			}
			if !reflect.DeepEqual(got, test.want) {
				t.Errorf("%s: got %+v, want %+v", name, got, test.want)
			}
		}
	}
}

func TestAMergeThatFailsLeavesNothing(t *testing.T) {
	right, wrong, parent := t.TempDir(), t.TempDir(), t.TempDir()
	testRun{n: 20}.fill(t, right, Shard{}, nil)
	testRun{n: 20}.fill(t, wrong, Shard{}, func(row *Row) {
		if row.ID == 39 {
			row.LowerBound, row.UpperBound = 21, 21
		}
	})
	out := filepath.Join(parent, "new", "out")
	if err := mergeOf(right, wrong).Into(t.Context(), out); err == nil || !strings.Contains(err.Error(), right+" and "+wrong+" contradict each other on id 39") {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	stopped := mergeOf(right)
	stopped.Progress = func(done, _ int64) {
		if done > 0 {
			cancel()
		}
	}
	if err := stopped.Into(ctx, out); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if left := must(os.ReadDir(parent)); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestSavedProgressRetriesAndHistoryComeAlong(t *testing.T) {
	timeOut := func(row *Row) { row.Status, row.LowerBound, row.ElapsedUS = Timeout, 10, 500 }
	a, b, out := t.TempDir(), t.TempDir(), t.TempDir()
	testRun{n: 4}.fill(t, a, Shard{}, timeOut)
	testRun{n: 2}.fill(t, b, Shard{0, 4}, nil) // solves id 0, in a part of its own
	first, second := must(OpenWriter(t.Context(), a, Shard{})), must(OpenWriter(t.Context(), b, Shard{}))
	start := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	shared := Invocation{Origin: Origin{Host: "a"}, Started: start, Updated: start}
	later := Invocation{Origin: shared.Origin, Started: start, Updated: start.Add(time.Hour), Activity: new(Activity)}
	timeouts := []time.Duration{time.Minute}
	succeed(t,
		first.Record(later), second.Record(shared), second.Record(Invocation{Origin: Origin{Host: "b"}, Started: start.Add(time.Second)}),
		first.SaveSearch(&Row{ID: 0}, nil),
		first.SaveSearch(&Row{ID: 1, LowerBound: 11, UpperBound: 15, Facings: []byte("LLL")}, []byte("behind")),
		second.SaveSearch(&Row{ID: 1, LowerBound: 12, UpperBound: 19, Facings: []byte("UUU")}, []byte("ahead")),
		first.BeginRetry(Part{0, 8}, timeouts, 0, map[int64]int64{1: 100, 7: 500}),
		mergeOf(a, b).Into(t.Context(), out), first.Close(), second.Close())

	merged := must(OpenWriter(t.Context(), out, Shard{}))
	defer func() { succeed(t, merged.Close()) }()
	want := &Row{ID: 1, LowerBound: 12, UpperBound: 15, Facings: []byte("LLL")}
	if got, state := merged.LoadSearch(1); !reflect.DeepEqual(got, want) || string(state) != "ahead" || len(must(merged.SavedBoards())) != 1 {
		t.Errorf("saved: %+v of %+v", got, must(merged.SavedBoards()))
	}
	if got := merged.UnfinishedRetry(Part{0, 8}, timeouts, 0); got[1] != 100 || got[7] != 500 || len(got) != 7 {
		t.Errorf("retry: %+v", got)
	}
	if got := must(merged.readHistory()); len(got) != 2 || !got[0].Updated.Equal(later.Updated) || got[0].Activity != nil || got[1].Host != "b" {
		t.Errorf("history: %+v", got)
	}
}

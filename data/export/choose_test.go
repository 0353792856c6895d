package export

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// plainRow is a row as the plain way of choosing sees it.
type plainRow struct {
	place  int64 // its run's index times a thousand, plus its id
	solved bool
	class  string
	values map[string]any
}

// plainBalance takes one row at a time for whichever value has the fewest so far, and has rows left.
func plainBalance(rows []plainRow, fields []string, count int) (kept []plainRow) {
	if len(fields) == 0 {
		return rows[:min(count, len(rows))]
	}
	groups := groupBy(rows, fields[0])
	taken := make([]int, len(groups))
	for range min(count, len(rows)) {
		best := -1
		for i, group := range groups {
			if taken[i] < len(group) && (best < 0 || taken[i] < taken[best]) {
				best = i
			}
		}
		taken[best]++
	}
	for i, group := range groups {
		kept = append(kept, plainBalance(group, fields[1:], taken[i])...)
	}
	return kept
}

func groupBy(rows []plainRow, field string) (groups [][]plainRow) {
	for _, row := range rows {
		i := slices.IndexFunc(groups, func(group []plainRow) bool { return group[0].values[field] == row.values[field] })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], row)
	}
	return groups
}

func plainChoice(all []plainRow, options Options) (places []int64) {
	var rows []plainRow
	seen := map[string]bool{}
	for _, row := range all {
		hasStatus := options.Status == "all" || row.solved == (options.Status == "solved")
		matches := options.Where == "" || row.values["s_cells"].(int64) > 2
		if hasStatus && matches && !seen[row.class] {
			rows, seen[row.class] = append(rows, row), options.Unique
		}
	}
	count := len(rows)
	if options.Limit > 0 {
		count = int(options.Limit)
	} else if options.Balance != nil && len(rows) > 0 {
		groups := groupBy(rows, options.Balance[0])
		count = len(groups) * len(slices.MinFunc(groups, func(a, b []plainRow) int { return len(a) - len(b) }))
	}
	for _, row := range plainBalance(rows, options.Balance, count) {
		places = append(places, row.place)
	}
	slices.Sort(places)
	return places
}

func TestChoiceAcrossRunsMatchesThePlainWay(t *testing.T) {
	study := must(data.NewStudy(t.Context(),
		storeRun(t, gen.Flags{Size: "2x3,3", GroupSize: "2,3"}, 30, leaveSomeUnsolved),
		storeRun(t, gen.Flags{Size: "3x2,4", GroupSize: "2"}, 20, leaveSomeUnsolved)))
	names := []string{"run", "s_cells", "size", "error", "answer"}
	var all []plainRow
	for i, run := range study.Runs {
		for row := range run.Rows() {
			plain := plainRow{int64(1000*i) + row.ID, row.Status == data.Solved, fmt.Sprint(plainCanonical(row.Grid()), row.Setting.GroupSize), map[string]any{}}
			for _, name := range names {
				plain.values[name] = must(study.Field("", name)).In(run).Value(row)
			}
			all = append(all, plain)
		}
	}
	ctx, scratch := t.Context(), filepath.Join(t.TempDir(), "scratch")
	rapid.Check(t, func(t *rapid.T) {
		options := Options{
			Status: rapid.SampledFrom([]string{"solved", "unsolved", "all"}).Draw(t, "status"),
			Where:  rapid.SampledFrom([]string{"", "s_cells > 2"}).Draw(t, "where"),
			Unique: rapid.Bool().Draw(t, "unique"),
			Limit:  rapid.Int64Range(0, 150).Draw(t, "limit"),
			Split:  rapid.SampledFrom([]string{"a=100", "a=50,b=50", "a=20,b=20,c=20,d=20,e=20"}).Draw(t, "split"),
		}
		options.Balance = append(options.Balance, rapid.SliceOfNDistinct(rapid.SampledFrom(names), 0, 3, rapid.ID).Draw(t, "balance")...)
		job := must(newJob(study, options))
		choices, err := job.choose(ctx, scratch)
		if err != nil {
			t.Fatal(err)
		}
		var got []int64
		for i, run := range study.Runs {
			for _, part := range run.Parts() {
				for offset := range choices[0].marks.all {
					got = append(got, int64(1000*i+offset)+part.First)
				}
				choices = choices[1:]
			}
		}
		if want := plainChoice(all, options); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		s := job.summary
		if s.Rows() != int64(len(got)) || s.Rows()+s.Solved+s.Timeout+s.Failed+s.Unmatched+s.Duplicates+s.Surplus+s.ToDo != study.Planned() {
			t.Fatalf("%+v does not add up", s)
		}
	})
}

func TestRepeatsAreFoundAcrossSpills(t *testing.T) {
	const distinct, count = 50_000, 3 * spillRecords
	r := must(newRepeats(filepath.Join(t.TempDir(), "scratch"), 2))
	defer func() { check(t, r.close()) }()
	run, setting := &data.Run{Manifest: data.Manifest{Puzzle: solver.CCTV}}, new(gen.Setting)
	for id := count - 1; id >= 0; id-- { // the order must not matter
		key := uint64(id%distinct) * 0x9e3779b97f4a7c15
		r.add(&data.Piece{Run: run, Reader: id % 2}, &data.Row{ID: int64(id), Setting: setting}, class{key, key >> 20})
		check(t, r.spillIfFull(id%2))
	}
	var found []int
	check(t, r.find(t.Context(), func(repeats []place) {
		for _, p := range repeats {
			found = append(found, p.offset())
		}
	}))
	total := len(found)
	slices.Sort(found)
	if len(r.spills) < 2 || total != count-distinct || found[0] != distinct || len(slices.Compact(found)) != count-distinct {
		t.Errorf("found %d repeats from %d on, in %d spills", total, found[0], len(r.spills))
	}
}

func TestBadOptionsTouchNothing(t *testing.T) {
	run, parent := smallRun(t), t.TempDir()
	for want, options := range map[string]Options{
		"--status: found":       {Status: "done"},
		"--limit: found -1":     {Limit: -1},
		"--where: found":        {Where: "blind_spots == 0"},
		"--balance: found":      {Balance: []string{"size", ""}},
		"--labels: found":       {Labels: []string{"blind_mask"}},
		"--labels: adds":        {Labels: []string{"size"}, Format: "judge"},
		"--split: does not":     {Split: "a=100", Format: "oj"},
		"--ask: applies only":   {Ask: "answer"},
		"cannot state princess": {Format: "lp"},
	} {
		_, err := Write(t.Context(), run, filepath.Join(parent, "out"), options)
		if !errors.As(err, new(*solver.InputError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want an input error with %q", options, err, want)
		}
	}
	if entries := must(os.ReadDir(parent)); len(entries) > 0 {
		t.Errorf("left %v", entries)
	}
}

package pipeline

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

// Each folder in testdata/formatN was written in that format version, and its rows, as Polars reads them, are beside it.
// They stand for users' runs: never write them again.
func TestRunsOfEveryFormatVersionOpenAndResume(t *testing.T) {
	listings := must(filepath.Glob("testdata/format*/*.jsonl"))
	if len(listings) == 0 {
		t.Fatal("no stored runs")
	}
	for _, listing := range listings {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(strings.TrimSuffix(listing, ".jsonl"))); err != nil {
			t.Fatal(err)
		}
		lines := func() (lines []string) {
			for _, row := range loadRows(dir) {
				lines = append(lines, string(must(row.MarshalJSON()))+"\n")
			}
			return lines
		}
		stored := lines()
		if !reflect.DeepEqual(values(t, strings.Join(stored, "")), values(t, string(must(os.ReadFile(listing))))) {
			t.Errorf("%s: read other rows", listing)
		}
		summary := must(Run(t.Context(), Config{Dir: dir}))
		finished := lines()
		if planned := must(data.Open(dir)).Manifest.Planned(); int64(len(finished)) != planned || summary.Attempted != planned-int64(len(stored)) {
			t.Errorf("%s: %d rows after %+v", listing, len(finished), summary)
		}
		for _, line := range stored {
			if !strings.Contains(strings.Join(finished, ""), line) {
				t.Errorf("%s: resuming changed %s", listing, line)
			}
		}
	}
}

// values returns what lines of JSON hold, but for nulls, which a later version may have more of.
func values(t *testing.T, lines string) (rows []map[string]any) {
	for line := range strings.Lines(lines) {
		var row map[string]any
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		maps.DeleteFunc(row, func(_ string, value any) bool { return value == nil })
		rows = append(rows, row)
	}
	return rows
}

func copyOf(t *testing.T, fixture string) string {
	dir := t.TempDir()
	must(0, os.CopyFS(dir, os.DirFS("testdata/"+fixture)))
	return dir
}

// retryUntil retries for longer and longer, as a loaded machine may need.
func retryUntil(t *testing.T, dir string, isEnough func([]data.Row) bool) []data.Row {
	for timeout := 300 * time.Millisecond; timeout < time.Minute; timeout *= 2 {
		must(Run(t.Context(), Config{Dir: dir, Retry: true, Solving: Solving{Timeout: timeout}}))
		if rows := loadRows(dir); isEnough(rows) {
			return rows
		}
	}
	t.Fatalf("the retries have left %+v", loadRows(dir))
	return nil
}

func TestVersion1GoesOnWithoutEstimatesUntilItIsMerged(t *testing.T) {
	dir := copyOf(t, "format1/princess-timeouts")
	manifest := must(os.ReadFile(filepath.Join(dir, "manifest.json")))
	rows := retryUntil(t, dir, func(rows []data.Row) bool { return rows[1].Status == data.Solved })
	if rows[2].Status != data.Timeout || rows[2].Estimate.Groups != 0 {
		t.Errorf("got %+v", rows[2])
	}

	stored := must(data.Open(dir))
	must(0, os.Remove(filepath.Join(dir, "manifest.json")))
	must(0, data.Import(t.Context(), dir, stored.Manifest, data.Shard{}, nil))
	if restored := must(os.ReadFile(filepath.Join(dir, "manifest.json"))); string(restored) != string(manifest) {
		t.Errorf("the manifest came back as %s", restored)
	}

	merged := filepath.Join(t.TempDir(), "merged")
	must(0, data.Merge{Runs: []*data.Run{stored}}.Into(t.Context(), merged))
	estimated := retryUntil(t, merged, func(rows []data.Row) bool { return rows[2].Estimate.Groups > 0 })
	if must(data.Open(merged)).FormatVersion != 2 || !reflect.DeepEqual(estimated[:2], rows[:2]) {
		t.Errorf("the merged run has %+v", estimated)
	}
}

func TestRetriesNarrowEstimatesAndAMergeKeepsTheBetter(t *testing.T) {
	before, after := copyOf(t, "format2/princess"), copyOf(t, "format2/princess")
	old := loadRows(before)
	isNarrower := func(row *data.Row) bool {
		was, now := old[row.ID].Estimate, row.Estimate
		return row.Status == old[row.ID].Status && now.Error/now.Groups < was.Error/was.Groups
	}
	narrowed := retryUntil(t, after, func(rows []data.Row) bool { return isNarrower(&rows[1]) && isNarrower(&rows[3]) })
	runs := []*data.Run{must(data.Open(before)), must(data.Open(after))}
	for range 2 {
		merged := filepath.Join(t.TempDir(), "merged")
		must(0, data.Merge{Runs: runs}.Into(t.Context(), merged))
		for i, row := range loadRows(merged) {
			if row.Estimate != narrowed[i].Estimate {
				t.Errorf("id %d has %+v, want %+v", i, row.Estimate, narrowed[i].Estimate)
			}
		}
		slices.Reverse(runs)
	}
}

func TestAStoredCountGoesOn(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a minute under the race detector")
	}
	dir := copyOf(t, "format2/stopped-count")
	saved := must(must(data.Open(dir)).SavedBoards())
	if len(saved) != 1 || saved[0].Done == nil || saved[0].LowerBound != nil {
		t.Fatalf("saved %+v", saved)
	}
	var least float32 = 1
	watch := func(activity data.Activity) {
		for _, board := range activity.InProgress {
			least = min(least, *board.Done)
		}
	}
	must(Run(t.Context(), Config{Dir: dir, Watch: watch, Solving: Solving{Timeout: NoTimeout}}))
	if row := loadRows(dir)[0]; row.GroupCount.Small != 69663869456 || least < *saved[0].Done {
		t.Errorf("got %v, from a share of %v", row.GroupCount, least)
	}
}

// This run has every kind of file and key beside the rows: a floor plan, rounds, a history, and a retry
// that was stopped in its last board. It stands for users' runs too: never write it again.
func TestAStoredNightGoesOn(t *testing.T) {
	dir := copyOf(t, "format1/stopped-night")
	stored := must(data.Open(dir))
	const made = "boardmill run cctv -o d --cameras 4% --types 1 --layout hall.map -n 4 --seed 1 --timeout 1us,1us\n" +
		"boardmill resume d --retry --timeout 1m,0s"
	if got := stored.Command("d"); got != made {
		t.Errorf("it was made by %s", got)
	}
	saved := must(stored.SavedBoards())
	if len(saved) != 1 || *saved[0].LowerBound != 229 {
		t.Fatalf("saved %+v", saved)
	}

	// The map's file is not here, so the fifth board comes from the run's copy.
	config := Config{Dir: dir, Puzzle: solver.CCTV, Flags: stored.Manifest.Flags, Seed: 1, N: 5}
	config.Retry, config.Timeout, config.Rounds = true, time.Minute, []time.Duration{NoTimeout}
	summary := must(Run(t.Context(), config))
	rows := loadRows(dir)
	if summary.Attempted != 2 || summary.Solved != 5 || rows[3].UpperBound != 230 || rows[4].UpperBound != 278 {
		t.Errorf("%+v, with the answers %d and %d", summary, rows[3].UpperBound, rows[4].UpperBound)
	}
	if rows[3].ElapsedUS <= saved[0].ElapsedUS {
		t.Errorf("the stopped board has had %d us in all, and had %d before", rows[3].ElapsedUS, saved[0].ElapsedUS)
	}
	history, _, err := stored.History(t.Context())
	if err != nil || len(history) != 3 || !history[1].Retry || history[1].Finished {
		t.Errorf("the history is %+v, %v", history, err)
	}
	for _, folder := range []string{"progress", "retries"} {
		if left := must(os.ReadDir(filepath.Join(dir, folder))); len(left) > 0 {
			t.Errorf("the finished run keeps %v", left)
		}
	}
}

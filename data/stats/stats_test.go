package stats_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/fixture"
	"github.com/boardmill/boardmill/data/stats"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

func summarize(t testing.TB, run *data.Run, by ...string) *stats.Summary {
	t.Helper()
	summary, err := stats.Summarize(t.Context(), run, by...)
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

func float(r stats.Real) float64 {
	if r.Float == nil {
		return math.NaN()
	}
	value, _ := r.Float.Float64()
	return value
}

func near(a, b float64) bool {
	return math.Abs(a-b) <= 1e-9*math.Abs(b) || math.IsNaN(a) && math.IsNaN(b)
}

// mixed makes some rows missing, timed out or failed, and spreads the answers over every kind of storage.
func mixed(random *rand.Rand) func(*data.Row) {
	return func(row *data.Row) {
		row.Status = []data.Status{0, data.Timeout, data.Failed, data.Solved, data.Solved, data.Solved}[random.IntN(6)]
		row.Nodes, row.ElapsedUS, row.LowerBound = random.Int64N(3), random.Int64N(3), random.Int32N(30)
		row.UpperBound = row.LowerBound
		row.GroupCount.Small = random.Int64N(1 << (3 * random.IntN(20)))
		if random.IntN(9) == 0 {
			row.GroupCount.Small, row.GroupCount.Big = 0, new(big.Int).Lsh(big.NewInt(1+random.Int64N(3)), 70)
		}
		switch row.Status {
		case data.Timeout:
			row.UpperBound += 1 + random.Int32N(5)
		case data.Failed:
			row.Error = "out of memory"
		}
	}
}

// plainGroup keeps every row's figures.
type plainGroup struct {
	statuses     [data.Failed + 1]int64
	answers      []*big.Int
	lower, upper []float64
}

func plainGroups(t *testing.T, run *data.Run, by []string) map[string]*plainGroup {
	groups := map[string]*plainGroup{}
	columns := data.Columns(run.Manifest.Puzzle)
	for row, err := range run.Rows() {
		if err != nil {
			t.Fatal(err)
		}
		var key []any
		for _, name := range by {
			key = append(key, columns[slices.IndexFunc(columns, func(c data.Field) bool { return c.Name == name })].Value(row))
		}
		name := fmt.Sprintf("%#v", key)
		if groups[name] == nil {
			groups[name] = &plainGroup{}
		}
		g := groups[name]
		g.statuses[row.Status]++
		if row.Status == data.Solved {
			answer, _ := new(big.Int).SetString(row.Answer().String(), 10)
			g.answers = append(g.answers, answer)
		}
		if row.Status == data.Failed {
			row.UpperBound = int32(strings.Count(string(row.Cells), "0"))
		}
		g.lower, g.upper = append(g.lower, float64(row.LowerBound)), append(g.upper, float64(row.UpperBound))
	}
	return groups
}

func (want *plainGroup) check(t *testing.T, puzzle solver.Puzzle, got *stats.Group) {
	t.Helper()
	if counts := [...]int64{0, got.Solved, got.Timeout, got.Failed}; counts != want.statuses || got.Boards != int64(len(want.lower)) {
		t.Fatalf("%v: %d boards with the statuses %v, want %v", got.Key, got.Boards, counts, want.statuses)
	}
	slices.SortFunc(want.answers, (*big.Int).Cmp)
	var listed []*big.Int
	for _, bin := range got.Histogram {
		listed = append(listed, slices.Repeat([]*big.Int{bin.Value}, int(bin.Count))...)
	}
	if fmt.Sprint(listed) != fmt.Sprint(want.answers) || len(got.Histogram) != len(slices.Compact(strings.Fields(strings.Trim(fmt.Sprint(listed), "[]")))) {
		t.Fatalf("%v: the histogram is %v, want the answers %v", got.Key, got.Histogram, want.answers)
	}
	values := make([]float64, len(want.answers))
	for i, answer := range want.answers {
		values[i], _ = answer.Float64()
	}
	for percent := 0; percent <= 100 && len(values) > 0; percent += 25 {
		if value, _ := got.Percentile(percent).Float64(); value != stat.Quantile(float64(percent)/100, stat.Empirical, values, nil) {
			t.Errorf("%v: percentile %d is %v of %v", got.Key, percent, value, values)
		}
	}
	if !near(float(got.Mean), stat.Mean(values, nil)) || len(values) > 0 && !near(float(got.StdDev), stat.StdDev(values, nil)) {
		t.Errorf("%v: mean %v and spread %v of %v", got.Key, float(got.Mean), float(got.StdDev), values)
	}
	lower, upper := stat.Mean(want.lower, nil), stat.Mean(want.upper, nil)
	if puzzle == solver.Princess {
		lower, upper = math.NaN(), math.NaN()
	}
	if !near(float(got.MeanLowerBound), lower) || !near(float(got.MeanUpperBound), upper) {
		t.Errorf("%v: the mean is bounded by %v..%v, want %v..%v", got.Key, float(got.MeanLowerBound), float(got.MeanUpperBound), lower, upper)
	}
}

func ownBoards() (boards []data.Row) {
	for line := range 24 {
		setting := &gen.Setting{Puzzle: solver.CCTV, Height: 1, Width: 2 + line%3, Cameras: 1}
		boards = append(boards, data.Row{Setting: setting, Source: fmt.Sprintf("own.txt:%d", line+1), Cells: []byte("1000")[:setting.Width]})
	}
	return boards
}

func TestEveryColumnGroupsAsAPlainReadingDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, run := range []*data.Run{
		fixture.Run(t, solver.CCTV, gen.Flags{Size: "8,6x9", Cameras: "2,9", Types: "1,12"}, 40, mixed(random)),
		fixture.Run(t, solver.Princess, gen.Flags{Size: "6", SRate: "10%,50%", GroupSize: "3,4"}, 100, mixed(random)),
		fixture.Imported(t, "own.txt", ownBoards(), mixed(random)),
	} {
		groupings := [][]string{{"status", "height", "elapsed_us"}, {"setting", "error"}, {"elapsed_us", "setting", "status"}}
		for _, column := range data.Columns(run.Manifest.Puzzle) {
			groupings = append(groupings, []string{column.Name})
		}
		for _, by := range groupings {
			summary, want := summarize(t, run, by...), plainGroups(t, run, by)
			if len(summary.Groups) != len(want) {
				t.Fatalf("by %v: %d groups, want %d", by, len(summary.Groups), len(want))
			}
			for i := range summary.Groups {
				want[fmt.Sprintf("%#v", summary.Groups[i].Key)].check(t, summary.Puzzle, &summary.Groups[i])
			}
			pool := stats.Pool(summary.Groups...)
			plainGroups(t, run, nil)["[]interface {}(nil)"].check(t, summary.Puzzle, &pool)
			if summary.Boards != pool.Boards || summary.Boards >= summary.Planned {
				t.Errorf("by %v: %d of %d boards, want %d", by, summary.Boards, summary.Planned, pool.Boards)
			}
		}
	}
}

func keysOf(summary *stats.Summary) (keys []any) {
	for _, group := range summary.Groups {
		keys = append(keys, group.Key[0])
	}
	return keys
}

func TestOrderOfGroups(t *testing.T) {
	run := fixture.Run(t, solver.CCTV, gen.Flags{Cameras: "10,9"}, 20, func(row *data.Row) { row.ElapsedUS = 1 - row.ID%3 })
	for column, want := range map[string][]any{
		"setting":    {"size=8x8 cameras=10 walls=6 types=12345", "size=8x8 cameras=9 walls=6 types=12345"},
		"cameras":    {int64(9), int64(10)},
		"elapsed_us": {int64(0), int64(1), nil},
	} {
		if got := keysOf(summarize(t, run, column)); !reflect.DeepEqual(got, want) {
			t.Errorf("by %s: %v, want %v", column, got, want)
		}
	}
	sources := keysOf(summarize(t, fixture.Imported(t, "own.txt", ownBoards(), func(*data.Row) {}), "source"))
	if sources[1] != "own.txt:2" || sources[9] != "own.txt:10" {
		t.Errorf("sources come as %v", sources)
	}
}

// The factors are those of any table of Student's t.
func TestMarginFollowsStudentsT(t *testing.T) {
	for solved, factor := range map[int64]float64{2: 12.7062, 10: 2.2622, 122: 1.9798, 1e12: 1.9600} {
		g := stats.Pool(stats.Group{Boards: solved, Histogram: []stats.Bin{{Value: big.NewInt(3), Count: solved / 2}, {Value: big.NewInt(8), Count: solved / 2}}})
		if got := float(g.Margin) / float(g.StdDev) * math.Sqrt(float64(solved)); math.Abs(got-factor) > 1e-4 {
			t.Errorf("%d boards: the margin is %v standard errors, want %v", solved, got, factor)
		}
	}
}

func TestJSONKeepsCountsPastFloat64(t *testing.T) {
	huge := new(big.Int).Exp(big.NewInt(10), big.NewInt(400), nil)
	run := fixture.Run(t, solver.Princess, gen.Flags{Size: "6"}, 3, func(row *data.Row) {
		row.GroupCount.Big = new(big.Int).Add(huge, big.NewInt(row.ID))
	})
	text, err := json.Marshal(summarize(t, run))
	if err != nil {
		t.Fatal(err)
	}
	middle := "1" + strings.Repeat("0", 399) + "1"
	for _, want := range []string{`"median":` + middle + ",", `{"value":` + middle + `,"count":1}`, `"mean":1e+400,`, `"stddev":1,`, `"finished":true`} {
		if !strings.Contains(string(text), want) {
			t.Errorf("no %s in %s", want, text)
		}
	}
}

func TestJSONOfRunsWithoutAnswers(t *testing.T) {
	for status, want := range map[data.Status]string{
		0:            `^"boards":0,"planned":2,"finished":false,"groups":[]`,
		data.Timeout: `^"solved":0,"timeout":2,^"min":null,^"mean":null,^"stddev":null,^"median":null,^"histogram":[]`,
	} {
		text, err := json.Marshal(summarize(t, fixture.Run(t, solver.Princess, gen.Flags{}, 2, func(row *data.Row) { row.Status = status })))
		for piece := range strings.SplitSeq(want, "^") {
			if err != nil || !strings.Contains(string(text), piece) {
				t.Errorf("no %s in %s: %v", piece, text, err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	run := fixture.Run(t, solver.CCTV, gen.Flags{}, 100, func(*data.Row) {})
	for _, by := range [][]string{{"camera"}, {"s_cells"}, {""}, {"walls", "walls"}} {
		var bad *solver.InputError
		if _, err := stats.Summarize(t.Context(), run, by...); !errors.As(err, &bad) || !strings.Contains(bad.Cause, `"`+by[0]+`"`) {
			t.Errorf("by %q: %v", by, err)
		}
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := stats.Summarize(stopped, run); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancel: %v", err)
	}
	path := run.Path(run.Parts()[1])
	if err := os.Truncate(path, 100); err != nil {
		t.Fatal(err)
	}
	var damage *data.DamageError
	if summary, err := stats.Summarize(t.Context(), run); summary != nil || !errors.As(err, &damage) || damage.Path != path {
		t.Errorf("with a damaged part: %v, %v", summary, err)
	}
}

func TestTooManyGroupsAreRefused(t *testing.T) {
	if os.Getenv("BOARDMILL_LONG") != "1" {
		t.Skip("a million groups take a gigabyte; make test-long runs it")
	}
	run := fixture.Run(t, solver.Princess, gen.Flags{}, 1_000_001, func(*data.Row) {})
	var bad *solver.InputError
	if _, err := stats.Summarize(t.Context(), run, "id"); !errors.As(err, &bad) {
		t.Errorf("by id: %v", err)
	}
}

// Run it with -cpu 1 for rows a CPU second.
func BenchmarkSummarize(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	answer := func(row *data.Row) {
		row.LowerBound, row.Nodes, row.GroupCount.Small = random.Int32N(30), random.Int64N(40), random.Int64N(3547)
		row.UpperBound = row.LowerBound
	}
	cctv := fixture.Run(b, solver.CCTV, gen.Flags{Cameras: "1..8", Walls: "0%..30%:10%"}, 1<<17, answer)
	princess := fixture.Run(b, solver.Princess, gen.Flags{}, 1<<22, answer)
	for _, c := range []struct {
		run *data.Run
		by  string
	}{{cctv, "setting"}, {cctv, "nodes"}, {princess, "setting"}, {princess, "s_cells"}} {
		b.Run(fmt.Sprintf("%s/%s", c.run.Manifest.Puzzle, c.by), func(b *testing.B) {
			for b.Loop() {
				summarize(b, c.run, c.by)
			}
			b.ReportMetric(float64(b.N)*float64(c.run.Manifest.Planned())/b.Elapsed().Seconds()/1e6, "Mrows/s")
		})
	}
}

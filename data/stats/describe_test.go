package stats_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/fixture"
	"github.com/boardmill/boardmill/data/stats"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"gonum.org/v1/gonum/stat"
)

func describe(t *testing.T, query stats.Query, runs ...*data.Run) *stats.Summary {
	t.Helper()
	study, err := data.NewStudy(t.Context(), runs...)
	if err != nil {
		t.Fatal(err)
	}
	summary, err := stats.Describe(t.Context(), study, query)
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

// A percentile is a bound exactly if letting the timeouts run for ever would change it.
func TestEffortThatWasCutOffIsABound(t *testing.T) {
	const forEver = 1 << 40
	random := rand.New(rand.NewPCG(1, 2))
	var spent, needed []int64
	run := fixture.Run(t, solver.CCTV, gen.Flags{}, 200, func(row *data.Row) {
		row.Nodes = random.Int64N(50)
		spent, needed = append(spent, row.Nodes), append(needed, row.Nodes)
		if row.Nodes > 20 && random.IntN(3) == 0 {
			row.Status, row.UpperBound, needed[len(needed)-1] = data.Timeout, 1, forEver
		}
	})
	slices.Sort(spent)
	slices.Sort(needed)
	group := stats.Pool(describe(t, stats.Query{Of: "nodes", By: []string{"status"}}, run).Groups...)
	for percent := 1; percent <= 100; percent++ {
		value, place := group.Percentile(percent).Int64(), 2*percent-1
		if value != spent[place] || group.PercentileIsBound(percent) != (needed[place] != value) {
			t.Errorf("percentile %d is %d, a bound: %v; want %d, rising to %d", percent, value, group.PercentileIsBound(percent), spent[place], needed[place])
		}
	}
}

// 500 groups leave each room for 1,000 bins. Only the first two have more values than that.
func TestFiguresStayExactWhereTheHistogramIsThinned(t *testing.T) {
	const groups, rows, thinned = 500, 30_000, 2
	random := rand.New(rand.NewPCG(3, 4))
	var values [thinned + 1][]int64 // the last is of both
	run := fixture.Run(t, solver.CCTV, gen.Flags{}, rows, func(row *data.Row) {
		row.ElapsedUS, row.Nodes = row.ID, random.Int64N(2<<random.IntN(62))
		if row.ID >= groups {
			row.ElapsedUS %= thinned
		}
		if row.ElapsedUS < thinned {
			values[row.ElapsedUS], values[thinned] = append(values[row.ElapsedUS], row.Nodes), append(values[thinned], row.Nodes)
		}
	})
	summary := describe(t, stats.Query{Of: "nodes", By: []string{"elapsed_us"}}, run)
	summary.Groups = append(summary.Groups[:thinned], stats.Pool(summary.Groups[:thinned]...))
	summary.By = nil
	var document struct {
		Groups []struct {
			Histogram []struct{ Value, Count int64 }
		}
	}
	if text, _ := json.Marshal(summary); json.Unmarshal(text, &document) != nil {
		t.Fatalf("bad JSON: %.200s", text)
	}
	for i, want := range values {
		slices.Sort(want)
		group := &summary.Groups[i]
		if len(group.Histogram) > 2001 || group.Count() != int64(len(want)) {
			t.Errorf("group %d has %d values in %d bins, want %d in few", i, group.Count(), len(group.Histogram), len(want))
		}
		for percent := range 101 {
			if got, place := group.Percentile(percent), max(0, (len(want)*percent+99)/100-1); got.Int64() != want[place] {
				t.Errorf("group %d: percentile %d is %d, want %d", i, percent, got, want[place])
			}
		}
		var listed []int64
		var mean float64
		for _, bin := range document.Groups[i].Histogram {
			listed = append(listed, slices.Repeat([]int64{bin.Value}, int(bin.Count))...)
			mean += float64(bin.Value) * float64(bin.Count) / float64(len(want))
		}
		if !slices.Equal(listed, want) || !near(float(group.Mean), mean) {
			t.Errorf("group %d: the JSON's values differ, or the mean is %v and not %v", i, float(group.Mean), mean)
		}
	}
}

func TestDoublesAreExact(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var want []float64
	run := fixture.Run(t, solver.CCTV, gen.Flags{}, 1000, func(row *data.Row) {
		row.Nodes, row.ElapsedUS = random.Int64N(20), 1+random.Int64N(2<<random.IntN(50))
		want = append(want, float64(row.Nodes-10)/float64(row.ElapsedUS))
	})
	slices.Sort(want)
	summary := describe(t, stats.Query{Of: "(nodes - 10) / elapsed_us", By: []string{" id % 3 - 1", "nodes in [1, 2]"}}, run)
	group := stats.Pool(summary.Groups...)
	for percent := 1; percent <= 100; percent++ {
		if got := float(group.Unscaled(new(big.Float).SetInt(group.Percentile(percent)))); got != want[10*percent-1] {
			t.Errorf("percentile %d is %v, want %v", percent, got, want[10*percent-1])
		}
	}
	if mean := float(group.Unscaled(group.Mean.Float)); !near(mean, stat.Mean(want, nil)) {
		t.Errorf("the mean is %v, want %v", mean, stat.Mean(want, nil))
	}
	if text, _ := json.Marshal(summary); len(summary.Groups) != 6 || !strings.Contains(string(text), `"groups":[{"key":{"id % 3 - 1":-1,"nodes in [1, 2]":0}`) {
		t.Errorf("got %d groups: %.300s", len(summary.Groups), text)
	}
}

func TestOnlyANullLeavesUnsolvedBoardsOut(t *testing.T) {
	run := fixture.Run(t, solver.CCTV, gen.Flags{}, 2, func(row *data.Row) {
		if row.ID == 1 {
			row.Status, row.UpperBound = data.Timeout, 1
		}
	})
	for of, want := range map[string]bool{"answer": true, "answer / 2": true, "answer == 0": false, "1 / gap": false} {
		if group := stats.Pool(describe(t, stats.Query{Of: of}, run).Groups...); group.LeavesOutUnsolved() != want {
			t.Errorf("%s leaves them out: want %v", of, want)
		}
	}
}

func TestARateIsCountedInMillionths(t *testing.T) {
	group := describe(t, stats.Query{Of: "s_rate"}, fixture.Run(t, solver.Princess, gen.Flags{}, 2, func(*data.Row) {})).Groups[0]
	if group.Percentile(50).Int64() != 500_000 || float(group.Mean) != 500_000 {
		t.Errorf("the median is %v, and the mean %v", group.Percentile(50), float(group.Mean))
	}
}

func TestTextIsCounted(t *testing.T) {
	run := fixture.Run(t, solver.CCTV, gen.Flags{Cameras: "1,2"}, 4, func(row *data.Row) {
		if row.ID%2 == 0 && row.ID > 0 {
			row.Status, row.Error = data.Failed, []string{"full", "=1+1"}[row.ID/2%2]
		}
	})
	summary := describe(t, stats.Query{Of: "error", By: []string{"cameras"}}, run)
	var out strings.Builder
	if err := errors.Join(summary.WriteJSON(&out), summary.WriteCSV(&out)); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`"count":3,"at_least":[],"mean_estimate":null,"mean_estimate_margin":null,"histogram":[{"value":"=1+1","count":2},{"value":"full","count":1}]`,
		`"count":0,"at_least":[],"mean_estimate":null,"mean_estimate_margin":null,"histogram":[]`,
		"cameras,boards,value,count\n1,4,'=1+1,2\n1,4,full,1\n",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in %s", want, &out)
		}
	}
}

func TestSizesSortByNumberAndSettingsByRun(t *testing.T) {
	first := fixture.Run(t, solver.CCTV, gen.Flags{Size: "10,9", Walls: "0"}, 2, func(*data.Row) {})
	second := fixture.Run(t, solver.CCTV, gen.Flags{Size: "8", Walls: "0"}, 2, func(*data.Row) {})
	for by, want := range map[string]string{"size": "[8 9 10]", "setting": "[10 9 8]"} {
		var sides []int
		for _, group := range describe(t, stats.Query{By: []string{by}}, first, second).Groups {
			sides = append(sides, group.Setting.Height)
		}
		if fmt.Sprint(sides) != want {
			t.Errorf("by %s: got %v, want %s", by, sides, want)
		}
	}
}

func TestAConditionThatNoRowMeetsGivesNoGroups(t *testing.T) {
	summary := describe(t, stats.Query{Where: "id < 0"}, fixture.Run(t, solver.Princess, gen.Flags{}, 5, func(*data.Row) {}))
	text, err := json.Marshal(summary)
	if want := `"boards":0,"planned":5,"finished":true,"groups":[]`; err != nil || !strings.Contains(string(text), want) {
		t.Errorf("got %s, %v; want %s", text, err, want)
	}
}

func TestEstimatesGiveAMeanOfAllBoards(t *testing.T) {
	values := []float64{3, 14.5, 8, 1e3}
	run := fixture.Run(t, solver.Princess, gen.Flags{GroupSize: "8..10"}, int64(len(values)), func(row *data.Row) {
		size, board := row.Setting.GroupSize, row.ID/3
		row.GroupCount.Small = int64(values[board])
		if size > 8 && board%2 == 1 {
			row.Status, row.Estimate.Groups, row.Estimate.Error = data.Timeout, values[board], 1
		}
		if size == 10 && board == 0 {
			row.Status = data.Timeout
		}
	})
	groups := describe(t, stats.Query{}, run).Groups
	solved, estimated, lacking := &groups[0], &groups[1], &groups[2]
	const criticalT = 3.182446305284
	mean, deviation := stat.MeanStdDev(values, nil)
	got := fmt.Sprint(estimated.MeanEstimate.Text(6), " ", estimated.MeanEstimateMargin.Text(6), " ", estimated.Mean.Text(1))
	if want := fmt.Sprintf("%.6f %.6f 5.5", mean, criticalT*deviation/2); got != want || estimated.Text("mean") != "≈256" {
		t.Errorf("got %s, want %s", got, want)
	}
	if solved.Caveat() != "" || solved.MeanEstimate != solved.Mean || lacking.Text("mean") != "8" || lacking.MeanEstimate.Float != nil {
		t.Errorf("got %+v and %+v", solved, lacking)
	}
	if pool := stats.Pool(*solved, *estimated); pool.MeanEstimate.Text(4) != "256.3125" {
		t.Errorf("the pool has %s", pool.MeanEstimate.Text(4))
	}
	if other := describe(t, stats.Query{Of: "s_cells"}, run).Groups[1]; other.MeanEstimate.Float != nil {
		t.Error("a field other than the answer has an estimate")
	}
}

func TestFiguresInWords(t *testing.T) {
	run := fixture.Run(t, solver.CCTV, gen.Flags{Size: "20"}, 100, func(row *data.Row) {
		row.LowerBound, row.UpperBound, row.Nodes = int32(row.ID), int32(row.ID), row.ID
		if row.ID == 99 {
			row.Status, row.UpperBound = data.Timeout, 102
		}
	})
	for of, want := range map[string]string{
		"answer":     "49.0 5.7 28.7 49 98 49.50..49.53", // a narrow range is not a point
		"answer / 8": "6.12 0.72 3.59 6.125 12.25 -",
		"nodes":      "≥49.5 - 29.0 49 ≥99 -",
		"1 / 3":      "0.3333 0.0000 0.00 0.33333 0.33333 -",
		"1 / 0":      "- - - - - -",
	} {
		var texts []string
		for _, figure := range []string{"mean", "mean_margin", "stddev", "median", "max", "mean_bounds"} {
			texts = append(texts, describe(t, stats.Query{Of: of}, run).Groups[0].Text(figure))
		}
		if got := strings.Join(texts, " "); got != want {
			t.Errorf("%s: got %s, want %s", of, got, want)
		}
	}
}

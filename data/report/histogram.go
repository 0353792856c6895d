package report

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data/report/internal/figure"
	"github.com/boardmill/boardmill/data/stats"
)

// histogram is a drawing, and the exact values that went into it.
type histogram struct {
	figure.Histogram
	solved, unsolved *stats.Group // the second is nil if boards are not told apart so
	census           []chance
}

func isSigned(g *stats.Group) bool { return g.Count() > 0 && g.Percentile(0).Sign() < 0 }

// hasLongTail says whether a linear axis would squeeze half the boards into its first bar.
func hasLongTail(g *stats.Group) bool {
	const ratio, few = 40, 5
	median, _ := quantile(g, 50).Float64()
	most, _ := quantile(g, 100).Float64()
	return !isSigned(g) && (most > ratio*(median+few) || most > figure.LinearLimit)
}

// newHistogram needs a value in one of the groups.
func newHistogram(axis figure.Axis, solved, unsolved *stats.Group) histogram {
	axis.Whole = solved.Places == 0
	h := histogram{solved: solved, unsolved: unsolved}
	h.X = axis
	h.Solved, h.Unsolved = massesOf(axis, solved), massesOf(axis, cmp.Or(unsolved, new(stats.Group)))
	masses := slices.Concat(h.Solved, h.Unsolved)
	byPlace := func(a, b figure.Mass) int { return cmp.Compare(a.At, b.At) }
	h.Low, h.High = slices.MinFunc(masses, byPlace).At, slices.MaxFunc(masses, byPlace).At
	return h
}

func massesOf(axis figure.Axis, g *stats.Group) (masses []figure.Mass) {
	for _, bin := range g.Histogram {
		masses = append(masses, figure.Mass{At: axis.At(valueIn(g, bin.Value)), Weight: float64(bin.Count)})
	}
	return masses
}

func (h *histogram) overlay(census []chance) {
	h.census = census
	for _, c := range census {
		h.Census = append(h.Census, figure.Mass{At: h.X.At(big.NewFloat(float64(c.answer))), Weight: c.probability})
	}
}

func (h *histogram) chart(name, title, caption string) chart {
	return chart{
		name: name, title: title, caption: caption, numbers: h.numbers(),
		drawing: h.SVG(), titled: h.SVG(strings.Split(title, ", ")...), isIdle: h.IsOneBar(),
	}
}

// bar is what one bar of a histogram stands for.
type bar struct {
	least, greatest  *big.Int // nil if it is empty
	solved, unsolved int64
	census           float64
}

func (b *bar) cover(value *big.Int) *bar {
	if b.least == nil || value.Cmp(b.least) < 0 {
		b.least = value
	}
	if b.greatest == nil || value.Cmp(b.greatest) > 0 {
		b.greatest = value
	}
	return b
}

// numbers has a row for each bar that is not empty.
func (h *histogram) numbers() table {
	bins := h.Binning()
	bars := make([]bar, bins.Count)
	for i, bin := range h.solved.Histogram {
		place, _ := bins.Index(h.Solved[i].At)
		bars[place].cover(bin.Value).solved += bin.Count
	}
	for i, mass := range h.Unsolved {
		place, _ := bins.Index(mass.At)
		bin := h.unsolved.Histogram[i]
		bars[place].cover(bin.Value).unsolved += bin.Count
	}
	for i, c := range h.census {
		if place, shown := bins.Index(h.Census[i].At); shown {
			bars[place].cover(big.NewInt(c.answer)).census += c.probability
		}
	}
	t := table{headings: []string{"least", "greatest", "solved", "unsolved"}}
	if h.census != nil {
		t.headings = append(t.headings, "census_share")
	} else if h.unsolved == nil {
		t.headings = []string{"least", "greatest", "count"}
	}
	exact := func(value *big.Int) string {
		if h.X.Whole {
			return value.String()
		}
		return exactReal(valueIn(h.solved, value))
	}
	for _, b := range bars {
		if b.least != nil {
			share := exactReal(big.NewFloat(b.census))
			cells := []string{exact(b.least), exact(b.greatest), whole(b.solved), whole(b.unsolved), share}
			t.rows = append(t.rows, cells[:len(t.headings)])
		}
	}
	return t
}

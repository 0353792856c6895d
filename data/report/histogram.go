package report

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data/report/internal/figure"
	"github.com/boardmill/boardmill/data/stats"
)

// histogram needs a value in one of its groups.
type histogram struct {
	axis             figure.Axis
	of               string       // what is counted
	solved, unsolved *stats.Group // the second is nil if boards are not told apart so
	census           []chance
	isPanel          bool // one of many small charts
}

func isSigned(g *stats.Group) bool { return g.Count() > 0 && g.Percentile(0).Sign() < 0 }

func hasLongTail(g *stats.Group) bool {
	median, _ := quantile(g, 50).Float64()
	most, _ := quantile(g, 100).Float64()
	return !isSigned(g) && needsLog(median, most)
}

// bar is what one bar of a histogram stands for.
type bar struct {
	least, greatest  *big.Int // nil if it is empty
	solved, unsolved int64
	census           float64
}

func (h histogram) chart(name, title, caption string) chart {
	h.axis.Whole = h.solved.Places == 0
	unsolved := cmp.Or(h.unsolved, new(stats.Group))
	placeOf := func(value *big.Int) float64 { return h.axis.At(valueIn(h.solved, value)) }
	total, commonest := float64(h.solved.Count()+unsolved.Count()), 0.0
	var places []float64
	for _, bin := range slices.Concat(h.solved.Histogram, unsolved.Histogram) {
		places, commonest = append(places, placeOf(bin.Value)), max(commonest, float64(bin.Count))
	}
	drawing := figure.NewHistogram(h.axis, places, total, h.isPanel)
	drawing.Of, drawing.HasCensus = h.of, h.census != nil
	bars := make([]bar, len(drawing.Bars))
	barOf := func(value *big.Int) *bar {
		i := math.Floor((placeOf(value) - drawing.Start) / drawing.Step)
		if i < 0 || i >= float64(len(bars)) { // the census reaches further than any sample
			return new(bar)
		}
		return bars[int(i)].cover(value)
	}
	for _, bin := range h.solved.Histogram {
		barOf(bin.Value).solved += bin.Count
	}
	for _, bin := range unsolved.Histogram {
		barOf(bin.Value).unsolved += bin.Count
	}
	for _, c := range h.census {
		barOf(big.NewInt(c.answer)).census += c.probability
	}
	for i, b := range bars {
		drawing.Bars[i] = figure.Bar{Solved: float64(b.solved) / total, Unsolved: float64(b.unsolved) / total, Census: b.census}
	}
	return chart{
		name: name, title: title, caption: caption, numbers: h.numbers(bars),
		drawing: drawing.SVG(), titled: drawing.SVG(strings.Split(title, ", ")...),
		isIdle: h.census == nil && commonest > 0.99*total,
	}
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
func (h histogram) numbers(bars []bar) table {
	t := table{headings: []string{"least", "greatest", "solved", "unsolved"}}
	if h.census != nil {
		t.headings = append(t.headings, "census_share")
	} else if h.unsolved == nil {
		t.headings = []string{"least", "greatest", "count"}
	}
	exact := func(value *big.Int) string {
		if h.axis.Whole {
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

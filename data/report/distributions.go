package report

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data/report/internal/figure"
	"github.com/boardmill/boardmill/data/stats"
)

const (
	panelRows, panelColumns = 3, 4
	manyNodes               = 50 // more take a logarithmic axis, as most boards need few
)

// hasLongTail says whether a linear axis would squeeze half the boards into its first bar.
func hasLongTail(g *stats.Group) bool {
	const ratio, few = 40, 5
	median, _ := g.Percentile(50).Float64()
	most, _ := g.Percentile(100).Float64()
	return most > ratio*(median+few) || most > figure.LinearLimit
}

func histogramOf(axis figure.Axis, g *stats.Group) figure.Histogram {
	h := figure.Histogram{X: axis, Solved: massesOf(axis, g.Histogram)}
	h.Low, h.High = h.Solved[0].At, h.Solved[len(h.Solved)-1].At
	return h
}

func massesOf(axis figure.Axis, bins []stats.Bin) (masses []figure.Mass) {
	for _, bin := range bins {
		masses = append(masses, figure.Mass{At: axis.At(new(big.Float).SetInt(bin.Value)), Weight: float64(bin.Count)})
	}
	return masses
}

func (s *study) answerHistogram(of *sample) figure.Histogram {
	h := histogramOf(figure.Axis{Label: s.answer, Log: hasLongTail(&s.all.Group) && hasLongTail(&of.Group)}, &of.Group)
	for _, c := range s.expected(of) {
		h.Census = append(h.Census, figure.Mass{At: h.X.At(big.NewFloat(float64(c.answer))), Weight: c.probability})
	}
	return h
}

func (s *study) distribution() []chart {
	if s.all.Solved == 0 {
		return nil
	}
	h := s.answerHistogram(&s.all)
	caption := fmt.Sprintf("The answers of %s", countOf(s.all.Solved, "solved board"))
	if len(s.samples) > 1 {
		caption += fmt.Sprintf(", over all %s", countOf(int64(len(s.samples)), s.kind()))
	}
	caption += "." + scaleNote(h.X)
	if h.Census != nil {
		rate := "the same s-rate"
		if s.isImported() {
			rate = "these boards' share of S"
		}
		caption += fmt.Sprintf(" The line is exact: the census of all 2²⁵ boards, weighted by %s. Its mean is %s.",
			rate, realText(stats.Real{Float: big.NewFloat(meanOf(s.expected(&s.all)))}, max(1, decimalsOf(&s.all))))
	}
	return []chart{{h.SVG(), "Distribution", caption}}
}

func scaleNote(axis figure.Axis) string {
	if axis.Log {
		return " The scale is logarithmic."
	}
	return ""
}

// panelSamples picks the settings that get a histogram of their own: a grid of them, if two flags are swept.
func (s *study) panelSamples() (picked []*sample) {
	if len(s.samples) == 1 || s.all.Solved == 0 {
		return nil
	}
	if len(s.samples) <= panelRows*panelColumns || len(s.flags) != 2 || s.isImported() {
		return spaced(s.samples, panelRows*panelColumns)
	}
	rows, columns := s.flags[0], s.flags[1]
	if len(rows.levels) > len(columns.levels) {
		rows, columns = columns, rows
	}
	for _, c := range cross(s.samples, columns.thinned(panelColumns), rows.thinned(panelRows)) {
		picked = append(picked, c.parts[0])
	}
	return picked
}

func (s *study) panels() (panels []chart, caption string) {
	samples := s.panelSamples()
	solved := slices.DeleteFunc(slices.Clone(samples), func(one *sample) bool { return one.Solved == 0 })
	histograms := make([]figure.Histogram, len(solved))
	for i, one := range solved {
		histograms[i] = s.answerHistogram(one)
		histograms[i].Panel = true
	}
	caption = fmt.Sprintf("Share of solved boards against %s, for each %s.", s.answer, s.kind())
	if len(samples) < len(s.samples) {
		caption = fmt.Sprintf("Share of solved boards against %s, for %d of the %s.", s.answer, len(samples), countOf(int64(len(s.samples)), s.kind()))
	}
	if shareScale(histograms, solved) {
		caption += " The horizontal scales are the same."
	} else {
		caption += " Each has its own scales."
	}
	for _, one := range samples {
		panel := chart{drawing: `<p class="blank">no board is solved</p>`, title: s.nameOf(one)}
		if i := slices.Index(solved, one); i >= 0 {
			panel.drawing = histograms[i].SVG()
		}
		if one.Solved < one.Boards {
			panel.caption = "(" + share(one.Boards-one.Solved, one.Boards) + "\u00a0unsolved)"
		}
		panels = append(panels, panel)
	}
	if slices.ContainsFunc(histograms, func(h figure.Histogram) bool { return h.X.Log }) {
		caption += " Some are logarithmic."
	}
	if slices.ContainsFunc(histograms, func(h figure.Histogram) bool { return h.Census != nil }) {
		caption += " Lines are the census of 5x5 boards."
	}
	return panels, caption
}

// shareScale gives the samples' histograms one range, if that leaves most of them wide enough to read.
func shareScale(histograms []figure.Histogram, samples []*sample) bool {
	const narrowest = 1.0 / 8 // of the range
	if len(histograms) == 0 {
		return false
	}
	low, high, widths := histograms[0].Low, 0.0, make([]float64, len(samples))
	for i, h := range histograms {
		if h.X.Log {
			return false
		}
		low, high = min(low, h.Low), max(high, h.High)
		widths[i], _ = new(big.Int).Sub(samples[i].Percentile(99), samples[i].Percentile(1)).Float64()
	}
	if slices.Sort(widths); widths[len(widths)/3] < narrowest*(high-low) {
		return false
	}
	for i := range histograms {
		histograms[i].Low, histograms[i].High = low, high
	}
	return true
}

// nameOf tells a setting from the others.
func (s *study) nameOf(one *sample) string {
	words := make([]string, len(s.flags))
	for i, f := range s.flags {
		words[i] = f.name + " " + f.label(&one.setting)
	}
	return strings.Join(words, ", ")
}

func groupOf(counts *spectrum) *stats.Group {
	var g stats.Group
	for value, count := range counts.all {
		g.Histogram, g.Boards = append(g.Histogram, stats.Bin{Value: big.NewInt(value), Count: count}), g.Boards+count
	}
	return new(stats.Pool(g))
}

// effortHistograms shows solve times and search nodes, where they tell boards apart.
func (s *study) effortHistograms() (charts []chart) {
	if s.isTimed() {
		solved, timedOut := groupOf(&s.survey.times), groupOf(&s.survey.timeoutTimes)
		timed := new(stats.Pool(*solved, *timedOut))
		h := histogramOf(figure.Axis{Label: "solve time", Unit: figure.Microseconds, Log: true}, timed)
		h.Solved, h.TimedOut = massesOf(h.X, solved.Histogram), massesOf(h.X, timedOut.Histogram)
		charts = append(charts, chart{h.SVG(), "Solve times", fmt.Sprintf("Wall-clock time of %s, on a logarithmic scale. %s",
			countOf(timed.Boards, "timed board"), landmarks(timed, figure.Microseconds))})
	}
	if s.survey.nodes.varies() {
		searched := groupOf(&s.survey.nodes)
		h := histogramOf(figure.Axis{Label: "search nodes", Log: searched.Percentile(100).Int64() > manyNodes}, searched)
		charts = append(charts, chart{h.SVG(), "Search effort", fmt.Sprintf("Nodes that solved boards took: a measure of difficulty that needs no clock.%s %s",
			scaleNote(h.X), landmarks(searched, figure.Plain))})
	}
	return charts
}

func landmarks(g *stats.Group, unit figure.Unit) string {
	at := func(percent int) string { return unit.Format(float64(g.Percentile(percent).Int64()), 2) }
	return fmt.Sprintf("The median is about %s, and the 99th percentile %s.", at(50), at(99))
}

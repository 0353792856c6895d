package report

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data/report/internal/figure"
	"github.com/boardmill/boardmill/data/stats"
)

const panelRows, panelColumns = 3, 4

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
			rate, stats.Real{Float: big.NewFloat(meanOf(s.expected(&s.all)))}.Text(decimalsOf(&s.all)))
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
	solved := slices.DeleteFunc(slices.Clone(s.samples), func(one *sample) bool { return one.Solved == 0 || len(s.samples) == 1 })
	if len(solved) <= panelRows*panelColumns || len(s.flags) != 2 || s.isImported() {
		return spaced(solved, panelRows*panelColumns)
	}
	rows, columns := s.flags[0], s.flags[1]
	if len(rows.levels) > len(columns.levels) {
		rows, columns = columns, rows
	}
	for _, c := range cross(solved, columns.thinned(panelColumns), rows.thinned(panelRows)) {
		picked = append(picked, c.parts[0])
	}
	return picked
}

func (s *study) panels() (panels []chart, caption string) {
	samples := s.panelSamples()
	histograms := make([]figure.Histogram, len(samples))
	for i, one := range samples {
		histograms[i] = s.answerHistogram(one)
		histograms[i].Panel = true
	}
	caption = fmt.Sprintf("Share of solved boards against %s, for each %s.", s.answer, s.kind())
	if len(samples) < len(s.samples) {
		caption = fmt.Sprintf("Share of solved boards against %s, for %d of the %s.", s.answer, len(samples), countOf(int64(len(s.samples)), s.kind()))
	}
	if shareScale(histograms) {
		caption += " The horizontal scales are the same."
	} else {
		caption += " Each has its own scales."
	}
	overlaid := false
	for i, h := range histograms {
		note := ""
		if one := samples[i]; one.Solved < one.Boards {
			note = "(" + share(one.Boards-one.Solved, one.Boards) + "\u00a0unsolved)"
		}
		panels = append(panels, chart{h.SVG(), s.nameOf(samples[i]), note})
		overlaid = overlaid || h.Census != nil
	}
	if slices.ContainsFunc(histograms, func(h figure.Histogram) bool { return h.X.Log }) {
		caption += " Some are logarithmic."
	}
	if overlaid {
		caption += " Lines are the census of 5x5 boards."
	}
	return panels, caption
}

// shareScale gives histograms one range, if that leaves them wide enough to read.
func shareScale(histograms []figure.Histogram) bool {
	if len(histograms) == 0 {
		return false
	}
	low, high, widths := histograms[0].Low, 0.0, 0.0
	for _, h := range histograms {
		if h.X.Log {
			return false
		}
		low, high, widths = min(low, h.Low), max(high, h.High), widths+h.High-h.Low
	}
	if widths/float64(len(histograms)) < (high-low)/4 {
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

// effortHistograms shows solve times and search nodes, where the run has them.
func (s *study) effortHistograms() (charts []chart) {
	solved, timedOut := groupOf(&s.survey.times), groupOf(&s.survey.timeoutTimes)
	if timed := new(stats.Pool(*solved, *timedOut)); timed.Boards > 0 {
		h := histogramOf(figure.Axis{Label: "solve time", Unit: figure.Microseconds, Log: true}, timed)
		h.Solved, h.TimedOut = massesOf(h.X, solved.Histogram), massesOf(h.X, timedOut.Histogram)
		charts = append(charts, chart{h.SVG(), "Solve times", fmt.Sprintf("Wall-clock time of %s, on a logarithmic scale. %s",
			countOf(timed.Boards, "timed board"), landmarks(timed, figure.Microseconds))})
	}
	if searched := groupOf(&s.survey.nodes); searched.Boards > 0 {
		h := histogramOf(figure.Axis{Label: "search nodes", Log: hasLongTail(searched)}, searched)
		charts = append(charts, chart{h.SVG(), "Search effort", fmt.Sprintf("Nodes that solved boards took: a measure of difficulty that needs no clock.%s %s",
			scaleNote(h.X), landmarks(searched, figure.Plain))})
	}
	return charts
}

func landmarks(g *stats.Group, unit figure.Unit) string {
	at := func(percent int) string { return unit.Format(float64(g.Percentile(percent).Int64()), 2) }
	return fmt.Sprintf("The median is about %s, and the 99th percentile %s.", at(50), at(99))
}

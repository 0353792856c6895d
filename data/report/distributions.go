package report

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/boardmill/boardmill/data/report/internal/figure"
	"github.com/boardmill/boardmill/data/stats"
)

const panelRows, panelColumns = 3, 4

func (s *study) subjectHistogram(of *sample) histogram {
	axis := figure.Axis{Label: s.subject, Log: hasLongTail(s.all.Group) && hasLongTail(of.Group), Signed: isSigned(of.Group)}
	if !s.field.IsAnswer() {
		return newHistogram(axis, of.Group, nil)
	}
	h := newHistogram(axis, of.Group, new(stats.Group))
	h.overlay(s.expected(of))
	return h
}

func (s *study) distribution() []chart {
	if s.all.Count() == 0 {
		return nil
	}
	h := s.subjectHistogram(s.all)
	caption := "Of " + countOf(s.all.Count(), s.counted())
	caption += "." + scaleNote(h.X)
	if h.Census != nil {
		rate := "the same s-rate"
		if s.isImported() {
			rate = "these boards' share of S"
		}
		caption += fmt.Sprintf(" The line is exact: the census of all 2²⁵ boards, weighted by %s. Its mean is %s.",
			rate, realText(s.censusMean(s.all), max(1, s.all.decimals())))
	}
	c := h.chart("histogram-"+s.fileWord(), "Distribution of "+s.subject, caption)
	c.isIdle = c.isIdle || s.isSweep()
	return []chart{c}
}

// counted is the word for what has a value of the subject.
func (s *study) counted() string {
	if s.field.IsAnswer() {
		return "solved board"
	}
	return "value"
}

func scaleNote(axis figure.Axis) string {
	if axis.Log {
		return " The scale is logarithmic."
	}
	return ""
}

// panelSamples picks the settings that get a histogram of their own: a grid of them, if two flags are swept.
func (s *study) panelSamples() (picked []*sample) {
	if len(s.samples) == 1 || s.all.Count() == 0 {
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
		picked = append(picked, c.members[0])
	}
	return picked
}

func (s *study) panels() (panels []chart, caption string) {
	samples := s.panelSamples()
	valued := slices.DeleteFunc(slices.Clone(samples), func(one *sample) bool { return one.Count() == 0 })
	histograms := make([]histogram, len(valued))
	for i, one := range valued {
		histograms[i] = s.subjectHistogram(one)
		histograms[i].Panel = true
	}
	which := "each " + s.kind()
	if len(valued) < len(s.samples) {
		which = outOf(int64(len(valued)), int64(len(s.samples))) + " " + s.kind() + "s"
	}
	caption = fmt.Sprintf("Share of %ss against %s, for %s.", s.counted(), s.subject, which)
	if shareScale(histograms, valued) {
		caption += " The horizontal scales are the same."
	} else {
		caption += " Each has its own scales."
	}
	for i, one := range valued {
		name := fmt.Sprintf("histogram-%s-%02d", s.fileWord(), slices.Index(samples, one)+1)
		panel := histograms[i].chart(name, s.nameOf(one), "")
		panel.numbers = panel.numbers.after(tabulate([]*sample{one}, flagColumns(s.flags...)))
		if one.Solved < one.Boards {
			panel.caption = "(" + outOf(one.Boards-one.Solved, one.Boards) + "\u00a0unsolved)"
		}
		panels = append(panels, panel)
	}
	if slices.ContainsFunc(histograms, func(h histogram) bool { return h.X.Log }) {
		caption += " Some are logarithmic."
	}
	if slices.ContainsFunc(histograms, func(h histogram) bool { return h.Census != nil }) {
		caption += " Lines are the census of 5x5 boards."
	}
	return panels, caption
}

// shareScale gives the samples' histograms one range, if that leaves most of them wide enough to read.
func shareScale(histograms []histogram, samples []*sample) bool {
	const narrowest = 1.0 / 8 // of the range
	if len(histograms) == 0 {
		return false
	}
	low, high := histograms[0].Low, histograms[0].High
	widths := make([]float64, len(samples))
	for i, h := range histograms {
		if h.X.Log {
			return false
		}
		low, high = min(low, h.Low), max(high, h.High)
		widths[i], _ = new(big.Float).Sub(quantile(samples[i].Group, 99), quantile(samples[i].Group, 1)).Float64()
	}
	slices.Sort(widths)
	if widths[len(widths)/3] < narrowest*(high-low) {
		return false
	}
	for i := range histograms {
		histograms[i].Low, histograms[i].High = low, high
		histograms[i].X.Signed = low < 0
	}
	return true
}

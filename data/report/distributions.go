package report

import (
	"fmt"

	"github.com/boardmill/boardmill/data/report/internal/figure"
	"github.com/boardmill/boardmill/data/stats"
)

const panelRows, panelColumns = 3, 4

func (s *study) subjectHistogram(of *sample) histogram {
	axis := figure.Axis{Label: s.subject, Log: hasLongTail(s.all.Group) && hasLongTail(of.Group), Signed: isSigned(of.Group)}
	h := histogram{axis: axis, of: s.counted() + "s", solved: of.Group, census: s.expected(of)}
	if s.field.IsAnswer() {
		h.unsolved = new(stats.Group)
	}
	return h
}

func (s *study) distribution() []chart {
	if s.all.Count() == 0 {
		return nil
	}
	h := s.subjectHistogram(s.all)
	caption := "Of " + countOf(s.all.Count(), s.counted()) + "." + scaleNote(h.axis)
	if h.census != nil {
		caption += " The line is exact: the census of all 2²⁵ boards, weighted by these boards' chance of S. Its mean is " +
			s.censusMean(s.all).Text(2) + "."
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

func (s *study) panels() (panels []chart) {
	for i, one := range s.panelSamples() {
		if one.Count() == 0 {
			continue
		}
		h := s.subjectHistogram(one)
		h.isPanel = true
		caption := scaleNote(h.axis)
		if one.Solved < one.Boards {
			caption = "(" + outOf(one.Boards-one.Solved, one.Boards) + "\u00a0unsolved)" + caption
		}
		panel := h.chart(fmt.Sprintf("histogram-%s-%02d", s.fileWord(), i+1), s.nameOf(one), caption)
		panel.numbers = panel.numbers.after(one, s.flags...)
		panels = append(panels, panel)
	}
	return panels
}

package report

import (
	"fmt"

	"github.com/boardmill/boardmill/data/report/internal/figure"
	"github.com/boardmill/boardmill/data/stats"
)

const maxSteps = 120 // of a line of boards solved

// effortCharts shows where the hard boards are, and how hard.
func (s *study) effortCharts() (charts []chart) {
	efforts := s.efforts()
	for _, e := range efforts {
		charts = append(charts, s.trends(s.median(e))...)
	}
	for _, e := range efforts {
		charts = append(charts, s.effortHistogram(e)...)
	}
	if s.isTimed() {
		charts = append(charts, s.solvedAgainstTime(efforts[0].axis)...)
	}
	if s.all.Solved < s.all.Boards {
		charts = append(charts, s.unsolvedCharts()...)
	}
	return append(charts, s.gapHistogram()...)
}

func (s *study) unsolvedCharts() []chart {
	if len(s.flags) == 2 && !s.isImported() {
		if charts := s.heatMaps(unsolvedShare()); charts != nil {
			return charts
		}
	}
	return s.trends(unsolvedShare())
}

func (s *study) effortHistogram(e effort) []chart {
	all := s.all.of(e.field)
	if all.Count() == 0 {
		return nil
	}
	h := histogram{axis: e.axis, of: "boards", solved: s.all.among(e.field, solved), unsolved: s.all.among(e.field, unsolved)}
	caption := fmt.Sprintf("Of %s, on a logarithmic scale. The median is %s, and the 99th percentile %s.",
		countOf(all.Count(), "board"), e.percentileText(s.all, 50), e.percentileText(s.all, 99))
	if all.MeanIsBound() {
		caption += " Unsolved boards stand where they were stopped, and would lie further right."
	}
	return []chart{h.chart("histogram-"+e.field, "Distribution of "+e.axis.Label, caption)}
}

// solvedAgainstTime draws the share of boards that each time limit would have solved.
func (s *study) solvedAgainstTime(time figure.Axis) []chart {
	if s.all.among(timeField, solved).Count() == 0 {
		return nil
	}
	f := s.companion(nil)
	shown := f.thinned(figure.MaxSeries)
	time.Label = "time for each board"
	share := figure.Axis{Label: "share of boards solved", Unit: figure.Percent}
	lines := figure.Lines{X: time, Y: share, Legend: f.label, Steps: true}
	var numbers table
	for _, c := range cross(s.samples, noFlag(), shown) {
		all := c.of(timeField)
		boards := all.Count()
		if boards == 0 {
			continue
		}
		series := figure.Series{Name: shown.levels[c.row].Text}
		steps := table{headings: []string{timeField, "solved", "boards"}}
		for _, step := range solvedSteps(time, c.among(timeField, solved), all) {
			percent := 100 * float64(step.Count) / float64(boards)
			series.Points = append(series.Points, figure.Point{X: time.At(valueIn(all, step.Value)), Y: percent})
			steps.rows = append(steps.rows, []string{step.Value.String(), whole(step.Count), whole(boards)})
		}
		lines.Series = append(lines.Series, series)
		steps = steps.after(c.sample, shown)
		numbers = table{steps.headings, append(numbers.rows, steps.rows...)}
	}
	if lines.Series == nil {
		return nil
	}
	caption := "The share that a time limit would have solved, on a logarithmic scale."
	if s.all.of(timeField).MeanIsBound() {
		caption += " A line that ends below 100% was cut off there, and is a lower bound wherever boards were stopped earlier."
	}
	caption += s.selectionNote([]*flag{f}, []*flag{shown})
	return []chart{{
		name: "solved-against-time", title: "Boards solved against time", caption: caption,
		drawing: lines.SVG(), numbers: numbers, isIdle: len(numbers.rows) == 1,
	}}
}

// solvedSteps returns times, each with the boards solved within it, up to the longest that any board had.
func solvedSteps(axis figure.Axis, solved, all *stats.Group) (steps []stats.Bin) {
	longest := all.Percentile(100)
	stride := (axis.At(quantile(all, 100)) - axis.At(quantile(all, 0))) / maxSteps
	var count int64
	var next float64
	for i, bin := range solved.Histogram {
		count += bin.Count
		at := axis.At(valueIn(solved, bin.Value))
		if at >= next || i == len(solved.Histogram)-1 {
			steps = append(steps, stats.Bin{Value: bin.Value, Count: count})
			next = at + stride
		}
	}
	if steps == nil || steps[len(steps)-1].Value.Cmp(longest) < 0 {
		steps = append(steps, stats.Bin{Value: longest, Count: count})
	}
	return steps
}

// gapHistogram shows how far from a proof the timeouts were stopped.
func (s *study) gapHistogram() []chart {
	gaps := s.all.among(gapField, unsolved)
	if gaps.Count() == 0 {
		return nil
	}
	axis := figure.Axis{Label: "upper bound − lower bound, in " + s.name.AnswerName(), Log: hasLongTail(gaps)}
	h := histogram{axis: axis, of: "timeouts", solved: new(stats.Group), unsolved: gaps}
	caption := fmt.Sprintf("How far from a proof the time ran out, for %s. The median gap is %s, and the widest %s.%s",
		countOf(gaps.Count(), "board"), gaps.Text("median"), gaps.Text("max"), scaleNote(axis))
	return []chart{h.chart("histogram-gap", "Gaps of the timeouts", caption)}
}

package report

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/boardmill/boardmill/data/report/internal/figure"
	"github.com/boardmill/boardmill/data/stats"
)

// measure is a figure of a sample that charts can follow across a sweep.
type measure struct {
	name      string // in the names of files
	axis      figure.Axis
	point     func(of *sample, y figure.Axis) figure.Point // with what is known of its spread or its error
	note      string                                       // explains that
	columns   []column                                     // its numbers, exactly
	ofSubject bool                                         // and so it may leave unsolved boards out
}

func (s *study) meanSubject() measure {
	exact := func(heading string, of func(*sample) stats.Real) column {
		return column{heading, func(one *sample) string { return exactReal(of(one).Float) }}
	}
	m := measure{
		name: "mean-" + s.fileWord(), axis: figure.Axis{Label: "mean " + s.subject, Signed: isSigned(s.all.Group)},
		point: s.meanPoint, note: "With 95% intervals, which may be smaller than the marks.", ofSubject: true,
		columns: []column{
			exact("mean", func(of *sample) stats.Real { return of.Unscaled(of.Mean.Float) }),
			exact("mean_margin", func(of *sample) stats.Real { return of.Unscaled(of.Margin.Float) }),
		},
	}
	if s.all.meanIsBiased() {
		m.note += " Unless marked as an estimate, a mean is of the solved boards."
	}
	if s.all.meanIsBiased() && s.hasBounds() {
		m.note += " A wide bar is what the bounds allow with the unsolved ones counted."
	}
	if s.hasBounds() {
		m.columns = append(m.columns,
			exact("mean_lower_bound", func(of *sample) stats.Real { return of.MeanLowerBound }),
			exact("mean_upper_bound", func(of *sample) stats.Real { return of.MeanUpperBound }))
	}
	if len(s.census) > 0 {
		m.columns = append(m.columns, exact("census_mean", s.censusMean))
	}
	if s.hasEstimates() {
		m.columns = append(m.columns,
			exact("mean_estimate", func(of *sample) stats.Real { return of.MeanEstimate }),
			exact("mean_estimate_margin", func(of *sample) stats.Real { return of.MeanEstimateMargin }))
	}
	return m
}

// fileWord stands for the subject in the names of files.
func (s *study) fileWord() string {
	if s.field.IsAnswer() {
		return "answer"
	}
	return "value"
}

func (s *study) meanPoint(of *sample, y figure.Axis) figure.Point {
	mean, margin := of.mean()
	point := figure.Point{Y: y.At(mean)}
	if of.MeanIsBound() {
		point.Mark(figure.AtLeast, point.Y)
	} else if margin != nil {
		point.Interval = y.Range(new(big.Float).Sub(mean, margin), new(big.Float).Add(mean, margin))
	}
	if of.isEstimated() {
		point.Mark(figure.Estimate, point.Y)
	}
	if of.Solved < of.Boards && s.hasBounds() {
		point.Bounds = y.Range(of.MeanLowerBound.Float, of.MeanUpperBound.Float)
	}
	if exact := s.censusMean(of).Float; exact != nil {
		point.Mark(figure.Census, y.At(exact))
	}
	return point
}

// effort is a field that says how hard a board was.
type effort struct {
	field string
	axis  figure.Axis
}

// efforts returns those that tell the study's boards apart.
func (s *study) efforts() (efforts []effort) {
	if s.isTimed() {
		efforts = append(efforts, effort{timeField, figure.Axis{Label: "solve time", Unit: figure.Microseconds, Log: true}})
	}
	if s.isSearched() {
		efforts = append(efforts, effort{nodesField, figure.Axis{Label: "search nodes", Log: true}})
	}
	return efforts
}

var quartiles = []struct {
	name    string
	percent int
}{{"p25", 25}, {"median", 50}, {"p75", 75}}

func (s *study) median(e effort) measure {
	at := func(of *sample, percent int) *big.Float { return quantile(of.of(e.field), percent) }
	isBound := func(of *sample, percent int) bool { return of.of(e.field).PercentileIsBound(percent) }
	m := measure{name: "median-" + e.field, axis: e.axis, note: "With the quartiles."}
	m.axis.Label = "median " + e.axis.Label
	m.point = func(of *sample, y figure.Axis) figure.Point {
		point := figure.Point{Y: y.At(at(of, 50)), Interval: y.Range(at(of, 25), at(of, 75))}
		for _, q := range quartiles {
			if isBound(of, q.percent) {
				point.Mark(figure.AtLeast, y.At(at(of, q.percent)))
			}
		}
		return point
	}
	if s.all.of(e.field).MeanIsBound() {
		m.note += " Unsolved boards count for what they were given, and an arrow marks each figure that is then only a lower bound."
	}
	for _, q := range quartiles {
		m.columns = append(m.columns,
			column{q.name, func(of *sample) string { return exactReal(at(of, q.percent)) }},
			column{q.name + "_is_bound", func(of *sample) string { return strconv.FormatBool(isBound(of, q.percent)) }})
	}
	return m
}

// percentileText marks a figure that unsolved boards cut off.
func (e effort) percentileText(of *sample, percent int) string {
	g := of.of(e.field)
	return e.text(quantile(g, percent), g.PercentileIsBound(percent))
}

func (e effort) text(value *big.Float, isBound bool) string {
	if value == nil {
		return "-"
	}
	number, _ := value.Float64()
	if isBound {
		return "≥" + e.axis.Unit.Format(number, 3)
	}
	return e.axis.Unit.Format(number, 3)
}

func unsolvedShare() measure {
	percent := func(of *sample) float64 { return 100 * float64(of.Boards-of.Solved) / float64(of.Boards) }
	return measure{
		name: "unsolved", axis: figure.Axis{Label: "share unsolved", Unit: figure.Percent},
		point:   func(of *sample, _ figure.Axis) figure.Point { return figure.Point{Y: percent(of)} },
		columns: []column{{"unsolved_percent", func(of *sample) string { return exactReal(big.NewFloat(percent(of))) }}},
	}
}

// axisFor takes a logarithmic scale where a linear one would flatten half the values. It is false if there are none.
func (m measure) axisFor(crossings []crossing) (figure.Axis, bool) {
	var values []float64
	for _, c := range crossings {
		if point := m.point(c.sample, m.axis); !math.IsNaN(point.Y) {
			values = append(values, point.Y)
		} else if m.ofSubject && c.MeanUpperBound.Float != nil {
			values = append(values, point.Bounds.High)
		}
	}
	if values != nil && !m.axis.Log && !m.axis.Signed && m.axis.Unit != figure.Percent {
		slices.Sort(values)
		m.axis.Log = needsLog(values[(len(values)-1)/2], values[len(values)-1])
	}
	return m.axis, values != nil
}

// needsLog says whether a linear axis would squeeze half of some values into its first thirtieth.
func needsLog(median, most float64) bool {
	const ratio, few = 30, 5
	return most > ratio*(median+few) || most > figure.LinearLimit
}

// isFlat reports whether all the figures of the measure are the same wherever it is charted.
func (m measure) isFlat(crossings []crossing) bool {
	return !slices.ContainsFunc(crossings, func(c crossing) bool {
		differs := func(of column) bool { return of.cell(c.sample) != of.cell(crossings[0].sample) }
		return slices.ContainsFunc(m.columns, differs)
	})
}

// numbers is the table behind a chart of the measure.
func (m measure) numbers(crossings []crossing, flags ...*flag) table {
	samples := make([]*sample, len(crossings))
	for i, c := range crossings {
		samples[i] = c.sample
	}
	return tabulate(samples, slices.Concat(flagColumns(flags...), countColumns, m.columns))
}

package report

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/boardmill/boardmill/data/report/internal/figure"
	"github.com/boardmill/boardmill/data/stats"
)

// measure is a figure of a sample that charts can follow across a sweep.
type measure struct {
	name    string // in the names of files
	axis    figure.Axis
	value   func(*sample) *big.Float // nil where there is none
	columns []column                 // its numbers, exactly

	// qualify adds to a point what is known of its spread or its error, and note explains that. Both may be nil.
	qualify func(point *figure.Point, y figure.Axis, of *sample)
	note    func([]crossing) string

	ofSubject bool // and so it may leave unsolved boards out
	quartiles bool // a point's interval is its quartiles
}

func (s *study) meanSubject() measure {
	exact := func(heading string, of func(*sample) stats.Real) column {
		return column{heading, func(one *sample) string { return exactReal(of(one).Float) }}
	}
	m := measure{
		name: "mean-" + s.fileWord(), axis: figure.Axis{Label: "mean " + s.subject, Signed: isSigned(s.all.Group)}, ofSubject: true,
		value:   func(of *sample) *big.Float { return of.mean().Float },
		qualify: s.qualifyMean, note: s.intervalNote,
		columns: []column{
			exact("mean", func(of *sample) stats.Real { return of.Unscaled(of.Mean.Float) }),
			exact("mean_margin", func(of *sample) stats.Real { return of.Unscaled(of.Margin.Float) }),
		},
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

func (s *study) qualifyMean(point *figure.Point, y figure.Axis, of *sample) {
	point.AtLeast.Y, point.Estimated = of.MeanIsBound(), of.IsEstimated()
	if mean, margin := of.mean().Float, of.margin().Float; margin != nil && !of.MeanIsBound() {
		point.Interval = figure.Range{Low: y.At(new(big.Float).Sub(mean, margin)), High: y.At(new(big.Float).Add(mean, margin))}
	}
	if of.Solved < of.Boards && s.hasBounds() {
		point.Bounds = figure.Range{Low: y.At(of.MeanLowerBound.Float), High: y.At(of.MeanUpperBound.Float)}
	}
	if exact := s.censusMean(of).Float; exact != nil {
		point.Exact = new(y.At(exact))
	}
}

func (s *study) intervalNote(crossings []crossing) string {
	note := "With 95% intervals, which may be smaller than the marks."
	switch {
	case !slices.ContainsFunc(crossings, func(c crossing) bool { return c.meanIsBiased() }):
		return note
	case s.hasBounds():
		return note + " Means are of solved boards; a shaded bar is what the bounds allow with the unsolved ones counted."
	}
	return note + " A mean that is no estimate is of the solved boards, and so is biased where some are unsolved."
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

func (e effort) median() measure {
	at := func(of *sample, percent int) *big.Float { return quantile(of.of(e.field), percent) }
	isBound := func(of *sample, percent int) bool { return of.of(e.field).PercentileIsBound(percent) }
	m := measure{name: "median-" + e.field, axis: e.axis, quartiles: true, value: func(of *sample) *big.Float { return at(of, 50) }}
	m.axis.Label = "median " + e.axis.Label
	m.qualify = func(point *figure.Point, y figure.Axis, of *sample) {
		if at(of, 50) != nil {
			point.Interval = figure.Range{Low: y.At(at(of, 25)), High: y.At(at(of, 75))}
			point.AtLeast = figure.AtLeast{Low: isBound(of, 25), Y: isBound(of, 50), High: isBound(of, 75)}
		}
	}
	m.note = func(crossings []crossing) string {
		hasArrow := func(c crossing) bool { return isBound(c.sample, 25) || isBound(c.sample, 50) || isBound(c.sample, 75) }
		if slices.ContainsFunc(crossings, hasArrow) {
			return "With the quartiles. Unsolved boards count for what they were given, " +
				"and an arrow marks each figure that is then only a lower bound."
		}
		return "With the quartiles."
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
	return atLeast(isBound) + e.axis.Unit.Format(number, 3)
}

func (s *study) unsolvedShare() measure {
	m := measure{
		name: "unsolved", axis: figure.Axis{Label: "share timed out", Unit: figure.Percent},
		value: func(of *sample) *big.Float {
			return big.NewFloat(100 * float64(of.Boards-of.Solved) / float64(of.Boards))
		},
	}
	m.columns = []column{{"unsolved_percent", func(of *sample) string { return exactReal(m.value(of)) }}}
	if s.all.Failed > 0 {
		m.axis.Label = "share timed out or failed"
	}
	return m
}

// axisFor takes a logarithmic scale where a linear one would flatten half the values. It is false if there are none.
func (m measure) axisFor(crossings []crossing) (figure.Axis, bool) {
	const flattened, few = 20, 5
	var values []float64
	for _, c := range crossings {
		if value := m.value(c.sample); value != nil {
			values = append(values, m.axis.At(value))
		} else if m.ofSubject && c.MeanUpperBound.Float != nil {
			values = append(values, m.axis.At(c.MeanUpperBound.Float))
		}
	}
	if values == nil || m.axis.Log || m.axis.Signed || m.axis.Unit == figure.Percent {
		return m.axis, values != nil
	}
	slices.Sort(values)
	median, most := values[(len(values)-1)/2], values[len(values)-1]
	m.axis.Log = most > flattened*(median+few) || most > figure.LinearLimit
	return m.axis, true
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

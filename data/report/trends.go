package report

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data/report/internal/figure"
)

const (
	usualSeries = 5   // lines, where not all can be shown
	maxPoints   = 150 // of a line
	maxTiles    = 50  // along a side of a heat map
	maxHeatMaps = 3
)

// measure is a figure of a sample that charts can follow across a sweep.
type measure struct {
	axis  figure.Axis
	value func(*sample) *big.Float // nil where there is none
	// isAnswer adds intervals, bounds and the census, and marks what is unsolved.
	isAnswer bool
	remark   string
}

func ratio(sum, count int64) *big.Float {
	if count == 0 {
		return nil
	}
	return big.NewFloat(float64(sum) / float64(count))
}

func (s *study) meanAnswer() measure {
	return measure{axis: figure.Axis{Label: "mean " + s.answer}, isAnswer: true, value: func(of *sample) *big.Float { return of.Mean.Float }}
}

// effortMeasures returns the best measure of difficulty that the run has, and its share of unsolved boards if it has any.
func (s *study) effortMeasures() (measures []measure) {
	if s.isTimed() {
		measures = append(measures, measure{
			axis:  figure.Axis{Label: "mean solve time", Unit: figure.Microseconds},
			value: func(of *sample) *big.Float { return ratio(of.microseconds, of.timed) },
		})
		if s.all.Timeout > 0 {
			measures[0].remark = " A timeout counts for the time it was given."
		}
	} else if s.survey.nodes.varies() {
		measures = append(measures, measure{axis: figure.Axis{Label: "mean search nodes"}, value: func(of *sample) *big.Float { return ratio(of.nodes, of.searched) }})
	}
	if s.all.Solved < s.all.Boards {
		label := "share timed out"
		if s.all.Failed > 0 {
			label = "share timed out or failed"
		}
		measures = append(measures, measure{
			axis:  figure.Axis{Label: label, Unit: figure.Percent},
			value: func(of *sample) *big.Float { return ratio(100*(of.Boards-of.Solved), of.Boards) },
		})
	}
	return measures
}

// axisFor takes a logarithmic scale where a linear one would flatten half the values. It is false if there are none.
func (m measure) axisFor(crossings []crossing) (figure.Axis, bool) {
	const flattened = 20
	var values []float64
	for _, c := range crossings {
		if value := m.value(c.sample); value != nil {
			values = append(values, m.axis.At(value))
		} else if m.isAnswer && c.MeanUpperBound.Float != nil {
			values = append(values, m.axis.At(c.MeanUpperBound.Float))
		}
	}
	if values == nil {
		return m.axis, false
	}
	slices.Sort(values)
	axis, most := m.axis, values[len(values)-1]
	axis.Log = axis.Unit != figure.Percent && most > flattened*(values[(len(values)-1)/2]+5) || most > figure.LinearLimit
	return axis, true
}

// companion is the flag that gets a line for each of its values: of the others, the one with the fewest.
func (s *study) companion(of *flag) *flag {
	others := slices.DeleteFunc(slices.Clone(s.flags), func(f *flag) bool { return f == of })
	if len(others) == 0 || s.isImported() { // the user's boards fill no grid
		return noFlag()
	}
	return slices.MinFunc(others, func(a, b *flag) int { return len(a.levels) - len(b.levels) })
}

// trends charts a measure against each swept flag.
func (s *study) trends(m measure) (charts []chart) {
	for _, f := range s.flags {
		companion := s.companion(f)
		columns, rows := f.thinned(maxPoints), companion
		if len(rows.levels) > figure.MaxSeries {
			rows = companion.thinned(usualSeries)
		}
		crossings := cross(s.samples, columns, rows)
		y, hasValues := m.axisFor(crossings)
		if !hasValues {
			continue
		}
		lines := figure.Lines{X: f.axis, Y: y, Legend: rows.name}
		for _, l := range columns.levels {
			lines.X.Marks = append(lines.X.Marks, l.x)
		}
		if f.named {
			lines.X = columns.categories()
		}
		for i, c := range crossings {
			if i == 0 || c.row != crossings[i-1].row {
				lines.Series = append(lines.Series, figure.Series{Name: rows.levels[c.row].label})
			}
			point := figure.Point{X: columns.levels[c.column].x, Y: y.At(m.value(c.sample))}
			if f.named {
				point.X = float64(c.column)
			}
			if m.isAnswer {
				s.qualify(&point, y, c.sample)
			}
			series := &lines.Series[len(lines.Series)-1]
			series.Points = append(series.Points, point)
		}
		caption := m.remark + scaleNote(y) + s.selectionNote([]*flag{f, companion}, []*flag{columns, rows})
		if m.isAnswer {
			caption = s.intervalNote(crossings) + caption
		}
		charts = append(charts, chart{lines.SVG(), capitalized(y.Label) + " against " + f.name, strings.TrimSpace(caption)})
	}
	return charts
}

// qualify adds to a mean what is known of its error.
func (s *study) qualify(point *figure.Point, y figure.Axis, of *sample) {
	if mean, margin := of.Mean.Float, of.Margin.Float; margin != nil {
		point.Interval = figure.Range{Low: y.At(new(big.Float).Sub(mean, margin)), High: y.At(new(big.Float).Add(mean, margin))}
	}
	if of.Solved < of.Boards && of.MeanLowerBound.Float != nil {
		point.Bounds = figure.Range{Low: y.At(of.MeanLowerBound.Float), High: y.At(of.MeanUpperBound.Float)}
	}
	if chances := s.expected(of); chances != nil {
		point.Exact = new(y.At(big.NewFloat(meanOf(chances))))
	}
}

func (s *study) intervalNote(crossings []crossing) string {
	note := "With 95% intervals, which may be smaller than the marks."
	switch {
	case !slices.ContainsFunc(crossings, func(c crossing) bool { return c.Solved < c.Boards }):
		return note
	case s.isCCTV():
		return note + " Means are of solved boards; a shaded bar is what the bounds allow with the unsolved ones counted."
	}
	return note + " Means are of solved boards, and so are biased where some are unsolved."
}

// selectionNote says what a chart of two flags leaves out or blends.
func (s *study) selectionNote(whole, shown []*flag) (note string) {
	for i, f := range whole {
		if len(shown[i].levels) < len(f.levels) {
			note += fmt.Sprintf(" It shows %d of the %d values of %s.", len(shown[i].levels), len(f.levels), f.name)
		}
	}
	var blended []string
	for _, f := range s.flags {
		if !slices.Contains(whole, f) {
			blended = append(blended, f.name)
		}
	}
	if blended != nil {
		note += " All values of " + strings.Join(blended, " and ") + " are pooled."
	}
	return note
}

// heatMaps charts a measure against pairs of swept flags, those with the most values first.
func (s *study) heatMaps(m measure, limit int) (charts []chart) {
	flags := slices.Clone(s.flags)
	slices.SortStableFunc(flags, func(a, b *flag) int { return len(b.levels) - len(a.levels) })
	for i, up := range flags {
		for _, across := range flags[:i] {
			if len(charts) == limit {
				return charts
			}
			columns, rows := across.strided(maxTiles), up.strided(maxTiles)
			crossings := cross(s.samples, columns, rows)
			z, _ := m.axisFor(crossings)
			// In the user's own boards one count may follow from the other, which leaves only a diagonal.
			isDiagonal := s.isImported() && len(crossings) <= max(len(columns.levels), len(rows.levels))
			if isDiagonal || !slices.ContainsFunc(crossings, func(c crossing) bool { return m.value(c.sample) != nil }) {
				continue
			}
			heat := figure.HeatMap{X: columns.categories(), Y: rows.categories(), Z: z}
			for _, c := range crossings {
				heat.Tiles = append(heat.Tiles, figure.Tile{Column: c.column, Row: c.row, Z: z.At(m.value(c.sample)), Unsolved: m.isAnswer && c.Solved < c.Boards})
			}
			caption := m.remark + scaleNote(z) + s.selectionNote([]*flag{across, up}, []*flag{columns, rows})
			if slices.ContainsFunc(heat.Tiles, func(t figure.Tile) bool { return t.Unsolved }) {
				caption += " An orange corner means that unsolved boards are left out."
			}
			if len(heat.Tiles) < len(columns.levels)*len(rows.levels) || slices.ContainsFunc(heat.Tiles, func(t figure.Tile) bool { return math.IsNaN(t.Z) }) {
				caption += " Grey means no data."
			}
			charts = append(charts, chart{heat.SVG(), capitalized(z.Label) + " by " + across.name + " and " + up.name, strings.TrimSpace(caption)})
		}
	}
	return charts
}

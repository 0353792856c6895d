package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// MaxSeries is the number of lines that can be told apart.
const MaxSeries = 8

// maxMarked is the most points of a line that get marks and bars. More get a band.
const maxMarked = 32

// maxRibbons is the most bands of quartiles that can be told apart where they overlap.
const maxRibbons = 4

// Range is two coordinates. The zero value is no range.
type Range struct{ Low, High float64 }

// AtLeast says which of a point's figures are only lower bounds: its Y, and the ends of its Interval.
type AtLeast struct{ Low, Y, High bool }

// Point is a mean or a median at one value of a flag.
type Point struct {
	X, Y      float64 // Y is NaN where there is none
	Interval  Range
	AtLeast   AtLeast
	Estimated bool
	Bounds    Range    // what the unsolved boards allow
	Exact     *float64 // from the census
}

// Series is one line, by rising X.
type Series struct {
	Name   string
	Points []Point
}

// Lines shows a figure against one flag, or against time, with a line for each value of another flag.
type Lines struct {
	X, Y      Axis
	Legend    string // what the series differ in
	Series    []Series
	Quartiles bool // the intervals are wide, and are drawn as bands where that is clear
	Steps     bool // each Y holds up to the next point
}

// SVG draws the lines.
func (l Lines) SVG() string {
	p := newPlot(l.X, l.Y, fullAcross, fullUp)
	addRules(p)
	if l.standsAbreast() {
		l.Series = l.abreast()
	}
	var keys, censusKey, boundKey, estimateKey []key
	if l.Legend != "" {
		keys = append(keys, key{label: l.Legend})
	}
	for i, series := range l.Series { // first, so that they cover no line
		series.widen(p)
		p.Add(l.ranges(series, l.colour(i)))
	}
	for i, series := range l.Series {
		mark := l.addLine(p, i)
		if l.Legend != "" {
			keys = append(keys, key{shorten(series.Name, 30), mark})
		}
		if mark := series.addCensus(p); mark != nil {
			censusKey = []key{{"census (exact)", mark}}
		}
		if estimates := series.estimates(); estimates != nil {
			p.Add(&plotter.Scatter{XYs: estimates, GlyphStyle: draw.GlyphStyle{Color: l.colour(i), Shape: hollow{}}})
			estimateKey = []key{{"estimate", glyphMark(draw.GlyphStyle{Color: ink, Shape: hollow{}})}}
		}
		if bounds := series.lowerBounds(); bounds != nil {
			p.Add(&plotter.Scatter{XYs: bounds, GlyphStyle: draw.GlyphStyle{Color: l.colour(i), Shape: arrow{}}})
			boundKey = []key{{"at least", arrowMark}}
		}
	}
	keys = slices.Concat(keys, censusKey, boundKey, estimateKey)
	if l.Y.Unit != Plain && !l.Y.Log { // or a slight change in a share would look steep
		p.Y.Min = 0
	}
	if l.Steps {
		p.Y.Max = 100
	}
	pad(&p.X, 0.04)
	pad(&p.Y, 0.05)
	if l.X.Names != nil {
		p.X.Min, p.X.Max = -0.5, float64(len(l.X.Names))-0.5
	}
	if boundKey != nil { // room for the arrows
		p.Y.Max += 0.03 * (p.Y.Max - p.Y.Min)
	}
	height := fullHeight + l.X.uprightHeight(fullAcross)
	return render(l.Y.Label+" against "+l.X.Label, fullWidth, height, func(c draw.Canvas) { p.Draw(legend(c, keys)) })
}

// standsAbreast reports whether the quartiles are whiskers side by side, as their bands would hide each other.
func (l Lines) standsAbreast() bool {
	const mostWhiskers = 72
	whiskers := 0
	for _, series := range l.Series {
		whiskers += len(series.Points)
	}
	return l.Quartiles && len(l.Series) > 1 && whiskers <= mostWhiskers && (len(l.Series) > maxRibbons || l.X.Names != nil)
}

// abreast returns the series, each moved a little to the right of the one before.
func (l Lines) abreast() (moved []Series) {
	const stepShare = 0.015 // of the axis
	left, right := math.Inf(1), math.Inf(-1)
	for _, series := range l.Series {
		left, right = min(left, series.Points[0].X), max(right, series.Points[len(series.Points)-1].X)
	}
	for i, series := range l.Series {
		fromMiddle := float64(i) - float64(len(l.Series)-1)/2
		series.Points = slices.Clone(series.Points)
		for j := range series.Points {
			series.Points[j].X += fromMiddle * stepShare * (right - left)
		}
		moved = append(moved, series)
	}
	return moved
}

func (l Lines) colour(series int) color.Color {
	if len(l.Series) == 1 {
		return blue
	}
	return ramp(0.8 * float64(series) / float64(len(l.Series)-1))
}

// addLine draws a series, and returns its mark.
func (l Lines) addLine(p *plot.Plot, series int) func(draw.Canvas, vg.Point) {
	var points plotter.XYs
	for _, point := range l.Series[series].Points {
		if !math.IsNaN(point.Y) {
			points = append(points, plotter.XY{X: point.X, Y: point.Y})
		}
	}
	line := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: l.colour(series), Width: 1.3}}
	if l.X.Names != nil { // nothing lies between categories, so the line only guides the eye
		line.Width, line.Dashes = 0.8, []vg.Length{2, 2}
	}
	if l.Steps {
		line.XYs, line.StepStyle = append(plotter.XYs{{X: points[0].X}}, points...), plotter.PostStep
	}
	if len(line.XYs) > 1 {
		p.Add(line)
	}
	if l.Steps || len(points) > maxMarked {
		return lineMark(draw.LineStyle{Color: line.Color, Width: 2})
	}
	shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.PyramidGlyph{}, draw.BoxGlyph{}}
	glyph := draw.GlyphStyle{Color: line.Color, Radius: 2.8, Shape: shapes[series%len(shapes)]}
	p.Add(&plotter.Scatter{XYs: points, GlyphStyle: glyph})
	return glyphMark(glyph)
}

func (s Series) estimates() (places plotter.XYs) {
	for _, point := range s.Points {
		if point.Estimated {
			places = append(places, plotter.XY{X: point.X, Y: point.Y})
		}
	}
	return places
}

// lowerBounds returns the places of the figures that are only that.
func (s Series) lowerBounds() (places plotter.XYs) {
	for _, point := range s.Points {
		add := func(isBound bool, y float64) {
			if isBound {
				places = append(places, plotter.XY{X: point.X, Y: y})
			}
		}
		add(point.AtLeast.Low, point.Interval.Low)
		add(point.AtLeast.Y, point.Y)
		add(point.AtLeast.High, point.Interval.High)
	}
	return places
}

// addCensus draws the exact means, and returns their mark, or nil if there are none.
func (s Series) addCensus(p *plot.Plot) func(draw.Canvas, vg.Point) {
	var exact plotter.XYs
	for _, point := range s.Points {
		if point.Exact != nil {
			exact = append(exact, plotter.XY{X: point.X, Y: *point.Exact})
		}
	}
	switch style := (draw.LineStyle{Color: orange, Width: 1.2}); {
	case exact == nil:
		return nil
	case len(exact) > maxMarked:
		p.Add(&plotter.Line{XYs: exact, LineStyle: style})
		return lineMark(style)
	}
	glyph := draw.GlyphStyle{Color: orange, Radius: 5, Shape: draw.RingGlyph{}}
	p.Add(&plotter.Scatter{XYs: exact, GlyphStyle: glyph})
	return glyphMark(glyph)
}

func pad(axis *plot.Axis, share float64) {
	size := max(axis.Max, -axis.Min)
	margin := max(share*(axis.Max-axis.Min), 1e-5*size)
	if axis.Max == axis.Min {
		margin = max(1, share*size)
	}
	axis.Min, axis.Max = axis.Min-margin, axis.Max+margin
}

// widen makes the axes hold the series and its ranges.
func (s Series) widen(p *plot.Plot) {
	for _, point := range s.Points {
		p.X.Min, p.X.Max = min(p.X.Min, point.X), max(p.X.Max, point.X)
		for _, r := range []Range{point.Interval, point.Bounds} {
			if r != (Range{}) {
				p.Y.Min, p.Y.Max = min(p.Y.Min, r.Low), max(p.Y.Max, r.High)
			}
		}
	}
}

// ranges draws the bounds as pale bars, and the intervals as whiskers or a band.
func (l Lines) ranges(s Series, colour color.Color) painter {
	return func(c draw.Canvas, x, y func(float64) vg.Length) {
		half := min(5, c.Size().X/vg.Length(2*len(s.Points)))
		var bounds, whiskers vg.Path
		var band []vg.Point
		for _, point := range s.Points {
			at := x(point.X)
			if point.Bounds != (Range{}) {
				box(&bounds, at-half, y(point.Bounds.Low)-0.5, at+half, y(point.Bounds.High)+0.5)
			}
			if math.IsNaN(point.Y) || point.Interval == (Range{}) && !l.Quartiles { // quartiles may be 0
				continue
			}
			low, high := y(point.Interval.Low), y(point.Interval.High)
			band = append(append([]vg.Point{{X: at, Y: low}}, band...), vg.Point{X: at, Y: high})
			if high-low > 2 { // a shorter one is hidden by its mark
				for _, line := range [][4]vg.Length{{at, low, at, high}, {at - 3, low, at + 3, low}, {at - 3, high, at + 3, high}} {
					whiskers.Move(vg.Point{X: line[0], Y: line[1]})
					whiskers.Line(vg.Point{X: line[2], Y: line[3]})
				}
			}
		}
		if bounds != nil {
			c.SetColor(pale(colour, shaded))
			c.Fill(bounds)
		}
		isRibbon := l.Quartiles && l.X.Names == nil && len(band) > 2 && !l.standsAbreast()
		switch {
		case isRibbon:
			c.FillPolygon(pale(colour, overlapping), band)
		case len(s.Points) > maxMarked:
			c.FillPolygon(pale(colour, shaded), band)
		case whiskers != nil:
			c.SetLineStyle(draw.LineStyle{Color: colour, Width: 1})
			c.Stroke(whiskers)
		}
	}
}

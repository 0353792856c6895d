package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// MaxSeries is the number of lines that can be told apart.
const MaxSeries = 8

// maxMarked is the most points of a line that get marks and bars. More get a band.
const maxMarked = 32

// Range is two coordinates. The zero value is no range.
type Range struct{ Low, High float64 }

// Point is a mean at one value of a flag.
type Point struct {
	X, Y     float64 // Y is NaN where there is no mean
	Interval Range
	Bounds   Range    // what the unsolved boards allow
	Exact    *float64 // from the census
}

// Series is one line, by rising X.
type Series struct {
	Name   string
	Points []Point
}

// Lines shows means against one flag, with a line for each value of another.
type Lines struct {
	X, Y   Axis
	Legend string // what the series differ in
	Series []Series
}

// SVG draws the lines.
func (l Lines) SVG() string {
	p := newPlot(l.X, l.Y, fullAcross, fullUp)
	addRules(p)
	shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, polygon{4, 45}, polygon{3, 90}, polygon{4, 0}, polygon{3, 270}}
	var keys []key
	if len(l.Series) > 1 {
		keys = append(keys, key{label: l.Legend})
	}
	var censusKey []key
	for i, series := range l.Series {
		colour := blue
		if len(l.Series) > 1 {
			colour = ramp(0.8 * float64(i) / float64(len(l.Series)-1))
		}
		glyph := draw.GlyphStyle{Color: colour, Radius: 2.6, Shape: shapes[i%len(shapes)]}
		line := draw.LineStyle{Color: colour, Width: 1.3}
		if l.X.Names != nil { // nothing lies between categories, so the line only guides the eye
			line.Width, line.Dashes = 0.8, []vg.Length{2, 2}
		}
		series.addTo(p, line, glyph)
		mark := glyphMark(glyph)
		if len(series.Points) > maxMarked {
			mark = lineMark(draw.LineStyle{Color: colour, Width: 2})
		}
		if len(l.Series) > 1 {
			keys = append(keys, key{shorten(series.Name), mark})
		}
		if mark := series.addCensus(p); mark != nil {
			censusKey = []key{{"census (exact)", mark}}
		}
	}
	keys = append(keys, censusKey...)
	if l.Y.Unit != Plain && !l.Y.Log { // or a slight change in a time or a share would look steep
		p.Y.Min = 0
	}
	pad(&p.X, 0.04)
	pad(&p.Y, 0.05)
	return render(l.Y.Label+" against "+l.X.Label, fullWidth, fullHeight, func(c draw.Canvas) { p.Draw(legend(c, keys)) })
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
	glyph := draw.GlyphStyle{Color: orange, Radius: 5, Shape: ring{}}
	p.Add(&plotter.Scatter{XYs: exact, GlyphStyle: glyph})
	return glyphMark(glyph)
}

func pad(axis *plot.Axis, share float64) {
	margin := max(share*(axis.Max-axis.Min), 1e-5*axis.Max)
	if axis.Max == axis.Min {
		margin = max(1, share*axis.Max)
	}
	axis.Min, axis.Max = axis.Min-margin, axis.Max+margin
}

func (s Series) addTo(p *plot.Plot, line draw.LineStyle, glyph draw.GlyphStyle) {
	var means plotter.XYs
	for _, point := range s.Points {
		p.X.Min, p.X.Max = min(p.X.Min, point.X), max(p.X.Max, point.X)
		for _, r := range []Range{point.Interval, point.Bounds} {
			if r != (Range{}) {
				p.Y.Min, p.Y.Max = min(p.Y.Min, r.Low), max(p.Y.Max, r.High)
			}
		}
		if !math.IsNaN(point.Y) {
			means = append(means, plotter.XY{X: point.X, Y: point.Y})
		}
	}
	p.Add(s.ranges(line.Color))
	if len(means) > 1 {
		p.Add(&plotter.Line{XYs: means, LineStyle: line})
	}
	if len(means) <= maxMarked {
		p.Add(&plotter.Scatter{XYs: means, GlyphStyle: glyph})
	}
}

// ranges draws the bounds as pale bars, and the intervals as whiskers or a band.
func (s Series) ranges(colour color.Color) painter {
	return func(c draw.Canvas, x, y func(float64) vg.Length) {
		half := min(5, c.Size().X/vg.Length(2*len(s.Points)))
		var bounds, whiskers vg.Path
		var band []vg.Point
		for _, point := range s.Points {
			at := x(point.X)
			if point.Bounds != (Range{}) {
				box(&bounds, at-half, y(point.Bounds.Low)-0.5, at+half, y(point.Bounds.High)+0.5)
			}
			if point.Interval == (Range{}) {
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
			c.SetColor(pale(colour))
			c.Fill(bounds)
		}
		if len(s.Points) > maxMarked {
			c.FillPolygon(pale(colour), band)
		} else if whiskers != nil {
			c.SetLineStyle(draw.LineStyle{Color: colour, Width: 1})
			c.Stroke(whiskers)
		}
	}
}

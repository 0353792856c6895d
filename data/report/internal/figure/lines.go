package figure

import (
	"image/color"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// MaxSeries is the number of lines that can be told apart.
const MaxSeries = 8

// maxDotted is the most points of a line that get a dot each.
const maxDotted = 32

// Range is two coordinates. The zero value is no range.
type Range struct{ Low, High float64 }

// Point is a mean or a median at one value of a flag.
type Point struct {
	X, Y     float64 // Y is NaN where there is none
	Interval Range
	Bounds   Range // what the unsolved boards allow
	marks    []mark
}

type mark struct {
	sign Sign
	y    float64
}

// Mark puts a sign at some height.
func (p *Point) Mark(sign Sign, y float64) { p.marks = append(p.marks, mark{sign, y}) }

// Series is one line, by rising X.
type Series struct {
	Name   string
	Points []Point
}

// Lines shows a figure against one flag, or against time, with a line for each value of another flag.
type Lines struct {
	X, Y   Axis
	Legend string // what the series differ in
	Series []Series
	Steps  bool // each Y is a percentage that holds up to the next point
}

// SVG draws the lines.
func (l Lines) SVG() string {
	c := newChart(l.X, l.Y, fullSize)
	keys, signs := []key{{label: l.Legend}}, map[Sign]bool{}
	for i, series := range l.Series {
		colour := ramp(0.8 * float64(i) / float64(max(1, len(l.Series)-1)))
		if len(l.Series) == 1 {
			colour = blue
		}
		dot := draw.GlyphStyle{Color: colour, Radius: 3, Shape: dots[i%len(dots)]}
		keys = append(keys, key{shorten(series.Name, 30), dot})
		series.addRanges(c, colour)
		l.addLine(c, series, dot)
		for _, point := range series.Points {
			for _, mark := range point.marks {
				c.Add(&plotter.Scatter{XYs: plotter.XYs{{X: point.X, Y: mark.y}}, GlyphStyle: mark.sign.glyph(colour)})
				signs[mark.sign] = true
			}
		}
	}
	if l.Legend == "" {
		keys = nil
	}
	for _, sign := range slices.Sorted(maps.Keys(signs)) {
		keys = append(keys, key{string(sign), sign.glyph(ink)})
	}
	if l.Y.Unit != Plain && !l.Y.Log { // or a slight change in a share would look steep
		c.Y.Min = 0
	}
	if l.Steps {
		c.Y.Max = 100
	}
	pad(&c.X)
	pad(&c.Y)
	return c.svg(l.Y.Label+" against "+l.X.Label, keys)
}

var dots = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.PyramidGlyph{}, draw.BoxGlyph{}}

func (l Lines) addLine(c chart, series Series, dot draw.GlyphStyle) {
	line := &plotter.Line{LineStyle: draw.LineStyle{Color: dot.Color, Width: 1.3}}
	for _, point := range series.Points {
		if !math.IsNaN(point.Y) {
			line.XYs = append(line.XYs, plotter.XY{X: point.X, Y: point.Y})
		}
	}
	if l.X.Names != nil { // nothing lies between categories, so the line only guides the eye
		line.Width, line.Dashes = 0.8, []vg.Length{2, 2}
	}
	if l.Steps {
		line.XYs, line.StepStyle = slices.Insert(line.XYs, 0, plotter.XY{X: line.XYs[0].X}), plotter.PostStep
	} else if len(line.XYs) <= maxDotted {
		c.Add(&plotter.Scatter{XYs: line.XYs, GlyphStyle: dot})
	}
	if len(line.XYs) > 1 {
		c.Add(line)
	}
}

// addRanges draws the intervals as narrow pale bars, and the bounds as wide ones.
func (s Series) addRanges(c chart, colour color.RGBA) {
	pale := color.NRGBA{colour.R, colour.G, colour.B, 0x58}
	intervals, bounds := boxes{fill: pale, spill: vg.Point{X: 1.2}}, boxes{fill: pale, spill: vg.Point{X: 5, Y: 0.5}}
	for _, point := range s.Points {
		c.X.Min, c.X.Max = min(c.X.Min, point.X), max(c.X.Max, point.X)
		if point.Interval != (Range{}) {
			intervals.add(Range{point.X, point.X}, point.Interval)
		}
		if point.Bounds != (Range{}) {
			bounds.add(Range{point.X, point.X}, point.Bounds)
		}
	}
	c.Add(intervals, bounds)
}

func pad(axis *plot.Axis) {
	const share = 0.05
	size := max(axis.Max, -axis.Min)
	margin := max(share*(axis.Max-axis.Min), 1e-5*size)
	if axis.Max == axis.Min {
		margin = max(1, share*size)
	}
	axis.Min, axis.Max = axis.Min-margin, axis.Max+margin
}

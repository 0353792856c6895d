package figure

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Sign says what kind of figure a mark stands for, in the words of the legend.
type Sign string

// The signs.
const (
	AtLeast  Sign = "at least"
	Estimate Sign = "estimate"
	Census   Sign = "census (exact)"
)

func (s Sign) glyph(colour color.Color) draw.GlyphStyle {
	switch s {
	case AtLeast:
		return draw.GlyphStyle{Color: colour, Radius: 5, Shape: arrow{}}
	case Estimate:
		return draw.GlyphStyle{Color: colour, Radius: 3.5, Shape: hollow{}}
	}
	return draw.GlyphStyle{Color: orange, Radius: 4, Shape: draw.CrossGlyph{}}
}

func swatch(fill color.Color) draw.GlyphStyle {
	return draw.GlyphStyle{Color: fill, Radius: 5, Shape: draw.BoxGlyph{}}
}

type arrow struct{}

func (arrow) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	tip := at.Add(vg.Point{Y: 9})
	head := []vg.Point{tip.Add(vg.Point{X: -2.5, Y: -3.5}), tip, tip.Add(vg.Point{X: 2.5, Y: -3.5})}
	c.StrokeLines(draw.LineStyle{Color: style.Color, Width: 1.1}, []vg.Point{at, tip}, head)
}

// hollow covers the mark of a point.
type hollow struct{}

func (hollow) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: color.White, Radius: style.Radius, Shape: draw.CircleGlyph{}}, at)
	draw.RingGlyph{}.DrawGlyph(c, style, at)
}

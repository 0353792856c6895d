package figure

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// arrow points up from a figure that is only a lower bound.
type arrow struct{}

const arrowLength = 11

func (arrow) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	tip := at.Add(vg.Point{Y: arrowLength})
	head := []vg.Point{tip.Add(vg.Point{X: -2.5, Y: -3.5}), tip, tip.Add(vg.Point{X: 2.5, Y: -3.5})}
	c.StrokeLines(draw.LineStyle{Color: style.Color, Width: 1.1}, []vg.Point{at, tip}, head)
}

// hollow covers the mark of a figure that is an estimate.
type hollow struct{}

func (hollow) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	style.Radius = 3.5
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: color.White, Radius: style.Radius, Shape: draw.CircleGlyph{}}, at)
	draw.RingGlyph{}.DrawGlyph(c, style, at)
}

// The marks of a legend.

func arrowMark(c draw.Canvas, at vg.Point) {
	arrow{}.DrawGlyph(&c, draw.GlyphStyle{Color: ink}, at.Sub(vg.Point{Y: arrowLength / 2}))
}

func glyphMark(glyph draw.GlyphStyle) func(draw.Canvas, vg.Point) {
	glyph.Radius = max(glyph.Radius, 3.5)
	return func(c draw.Canvas, at vg.Point) { c.DrawGlyphNoClip(glyph, at) }
}

func lineMark(style draw.LineStyle) func(draw.Canvas, vg.Point) {
	return func(c draw.Canvas, at vg.Point) { c.StrokeLine2(style, at.X-6, at.Y, at.X+6, at.Y) }
}

func swatch(fill color.Color) func(draw.Canvas, vg.Point) {
	return glyphMark(draw.GlyphStyle{Color: fill, Radius: 5, Shape: draw.BoxGlyph{}})
}

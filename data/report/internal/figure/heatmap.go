package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const shades = 64

// Tile is one square of a heat map.
type Tile struct {
	Column, Row int
	Z           float64 // NaN where there is no mean
	Unsolved    bool    // some boards are left out of it
}

// HeatMap shows a mean against two flags, whose axes have Names.
type HeatMap struct {
	X, Y, Z Axis
	Tiles   []Tile
}

// SVG draws the map, of which a tile must have a value, with the values in it where they fit.
func (h HeatMap) SVG() string {
	scale := plot.Axis{Min: math.Inf(1), Max: math.Inf(-1)}
	for _, tile := range h.Tiles {
		if !math.IsNaN(tile.Z) {
			scale.Min, scale.Max = min(scale.Min, tile.Z), max(scale.Max, tile.Z)
		}
	}
	pad(&scale)
	shadeOf := func(z float64) int { return int((shades - 1) * (z - scale.Min) / (scale.Max - scale.Min)) }
	keys := []key{{label: h.Z.Label}}
	for _, tick := range h.Z.ticks(scale.Min, scale.Max, room{length: fullSize.Y, vertical: true}) {
		keys = append(keys, key{tick.Label, swatch(shade(shadeOf(tick.Value)))})
	}
	c := newChart(h.X, h.Y, fullSize)
	c.X.Min, c.X.Max = -0.5, float64(len(h.X.Names))-0.5
	c.Y.Min, c.Y.Max = -0.5, float64(len(h.Y.Names))-0.5
	background, corners := boxes{fill: rule}, boxes{fill: orange}
	background.add(Range{c.X.Min, c.X.Max}, Range{c.Y.Min, c.Y.Max})
	var tiles [shades]boxes
	for _, t := range h.Tiles {
		x, y := float64(t.Column), float64(t.Row)
		if !math.IsNaN(t.Z) {
			tiles[shadeOf(t.Z)].add(Range{x - 0.5, x + 0.5}, Range{y - 0.5, y + 0.5})
		}
		if t.Unsolved {
			corners.add(Range{x + 0.2, x + 0.5}, Range{y + 0.3, y + 0.5})
		}
	}
	c.Add(background)
	for i, some := range tiles {
		some.fill, some.spill = shade(i), vg.Point{X: 0.4, Y: 0.4} // hides the seams that smoothing leaves
		c.Add(some)
	}
	c.Add(corners, labels{h, shadeOf})
	return c.svg("Heat map of "+h.Z.Label+" against "+h.X.Label+" and "+h.Y.Label, keys)
}

func shade(i int) color.Color { return ramp(float64(i) / (shades - 1)) }

// labels writes the values in their tiles, if all of them fit.
type labels struct {
	HeatMap
	shadeOf func(float64) int
}

func (l labels) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	style := typeStyle(text.XCenter, text.YCenter)
	style.Font.Size--
	valued := slices.DeleteFunc(slices.Clone(l.Tiles), func(t Tile) bool { return math.IsNaN(t.Z) })
	isTooWide := func(t Tile) bool { return style.Width(l.Z.format(t.Z))+3 > x(1)-x(0) }
	if y(1)-y(0) < typeSize+2 || slices.ContainsFunc(valued, isTooWide) {
		return
	}
	for _, t := range valued {
		style.Color = color.White
		if l.shadeOf(t.Z) >= shades*9/16 {
			style.Color = ink
		}
		c.FillText(style, vg.Point{X: x(float64(t.Column)), Y: y(float64(t.Row))}, l.Z.format(t.Z))
	}
}

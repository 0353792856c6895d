package figure

import (
	"image/color"
	"math"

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

// SVG draws the map, of which a tile must have a value, with a colour bar, and with the values in it where they fit.
func (h HeatMap) SVG() string {
	low, high := math.Inf(1), math.Inf(-1)
	for _, tile := range h.Tiles {
		if !math.IsNaN(tile.Z) {
			low, high = min(low, tile.Z), max(high, tile.Z)
		}
	}
	if size := math.Abs(high); high-low <= 1e-5*size {
		high += max(1, 0.1*size)
	}
	p := newPlot(h.X, h.Y, mapAcross, mapUp)
	p.X.Min, p.X.Max = -0.5, float64(len(h.X.Names))-0.5
	p.Y.Min, p.Y.Max = -0.5, float64(len(h.Y.Names))-0.5
	p.Add(h.tiles(low, high))
	ticks := h.Z.ticks(low, high, fullUp)
	height := fullHeight + h.X.uprightHeight(mapAcross)
	return render("Heat map of "+h.Z.Label+" against "+h.X.Label+" and "+h.Y.Label, fullWidth, height, func(c draw.Canvas) {
		const barRoom = 28
		var labels vg.Length
		for _, tick := range ticks {
			labels = max(labels, typeStyle(text.XLeft, text.YCenter).Width(tick.Label))
		}
		c = draw.Crop(legend(c, []key{{label: h.Z.Label}}), 0, -barRoom-labels, 0, 0)
		p.Draw(c)
		colourBar(p.DataCanvas(c), ticks, low, high)
	})
}

func shade(i int) color.Color { return ramp(float64(i) / (shades - 1)) }

func (h HeatMap) tiles(low, high float64) painter {
	shadeOf := func(z float64) int { return min(shades-1, int(shades*(z-low)/(high-low))) }
	label := h.Z.format
	if !h.Z.Log { // a small value gets no more decimals than the greatest
		lastDigit := math.Pow(10, math.Floor(math.Log10(max(high, -low)))-2)
		label = func(z float64) string { return h.Z.format(math.Round(z/lastDigit) * lastDigit) }
	}
	return func(c draw.Canvas, x, y func(float64) vg.Length) {
		const overlap = 0.9 // hides the seams that smoothing leaves
		width, height := x(1)-x(0), y(1)-y(0)
		centre := func(t Tile) vg.Point { return vg.Point{X: x(float64(t.Column)), Y: y(float64(t.Row))} }
		style := typeStyle(text.XCenter, text.YCenter)
		style.Font.Size--
		labelled := height > typeSize+2
		var paths [shades]vg.Path
		var flags vg.Path
		for _, t := range h.Tiles {
			at := centre(t)
			if !math.IsNaN(t.Z) {
				across, up := (width+overlap)/2, (height+overlap)/2
				box(&paths[shadeOf(t.Z)], at.X-across, at.Y-up, at.X+across, at.Y+up)
				labelled = labelled && style.Width(label(t.Z))+3 < width
			}
			if t.Unsolved {
				corner, side := at.Add(vg.Point{X: width / 2, Y: height / 2}), min(10, width*0.6, height*0.6)
				flags.Move(corner)
				flags.Line(corner.Sub(vg.Point{X: side}))
				flags.Line(corner.Sub(vg.Point{Y: side}))
				flags.Close()
			}
		}
		c.SetColor(rule) // where there is no mean
		c.Fill(c.Path())
		for i, path := range paths {
			if path != nil {
				c.SetColor(shade(i))
				c.Fill(path)
			}
		}
		if flags != nil {
			c.SetColor(orange)
			c.Fill(flags)
		}
		for _, t := range h.Tiles {
			if labelled && !math.IsNaN(t.Z) {
				style.Color = color.White
				if shadeOf(t.Z) >= shades*9/16 {
					style.Color = ink
				}
				c.FillText(style, centre(t), label(t.Z))
			}
		}
	}
}

// colourBar draws the scale to the right of a canvas.
func colourBar(c draw.Canvas, ticks []plot.Tick, low, high float64) {
	left, right := c.Max.X+10, c.Max.X+20
	for i := range shades {
		var path vg.Path
		box(&path, left, c.Y(float64(i)/shades), right, c.Y(min(1, (float64(i)+1.5)/shades)))
		c.SetColor(shade(i))
		c.Fill(path)
	}
	for _, tick := range ticks {
		at := c.Y((tick.Value - low) / (high - low))
		c.StrokeLine2(draw.LineStyle{Color: ink, Width: 0.5}, right, at, right+3, at)
		c.FillText(typeStyle(text.XLeft, text.YCenter), vg.Point{X: right + 6, Y: at + 1.5}, tick.Label)
	}
}

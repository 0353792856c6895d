// Package figure draws the report's kinds of chart with gonum/plot, as SVG that stands alone or inside a page.
package figure

import (
	"fmt"
	"html"
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A chart is small beside its type, so that it stays legible on a phone or in one column of a paper.
var fullSize = vg.Point{X: 400, Y: 270}

const (
	typeSize    = 12
	letterWidth = 5  // about, with the margins that a label may reach into
	longestKey  = 60 // letters
)

var (
	ink    = color.RGBA{0x22, 0x28, 0x31, 0xff}
	rule   = color.RGBA{0xe4, 0xe7, 0xeb, 0xff}
	blue   = color.RGBA{0x3b, 0x6e, 0xa8, 0xff}
	orange = color.RGBA{0xd5, 0x5e, 0x00, 0xff}
)

// ramp runs from dark violet at 0 to yellow at 1, through five colours of the viridis map.
// Its lightness rises all the way, so it survives grey print and colour blindness.
func ramp(share float64) color.RGBA {
	stops := [][3]float64{{68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}}
	position := share * float64(len(stops)-1)
	i := min(int(position), len(stops)-2)
	channel := func(c int) uint8 {
		return uint8(math.Round(stops[i][c] + (position-float64(i))*(stops[i+1][c]-stops[i][c])))
	}
	return color.RGBA{channel(0), channel(1), channel(2), 0xff}
}

// typeStyle has the metrics of Arial and Helvetica, so that a browser's text fits the layout.
func typeStyle(x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{
		Color: ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: typeSize},
		XAlign: x, YAlign: y, Handler: plot.DefaultTextHandler,
	}
}

// chart is a plot with the size at which it is drawn.
type chart struct {
	*plot.Plot
	size vg.Point
}

func newChart(x, y Axis, size vg.Point) chart {
	c := chart{plot.New(), size}
	c.BackgroundColor = nil
	c.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: rule, Width: 0.6}})
	setUp := func(axis *plot.Axis, from Axis, r room) {
		axis.Label.Text = shorten(from.Label, int(r.length/letterWidth))
		axis.Label.Padding, axis.Padding = 6, 0
		axis.Label.TextStyle = typeStyle(text.XCenter, text.YBottom)
		axis.Tick.Label = typeStyle(axis.Tick.Label.XAlign, axis.Tick.Label.YAlign)
		axis.Tick.Length = 4
		axis.Color, axis.Tick.Color = ink, ink
		axis.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick { return from.ticks(low, high, r) })
	}
	left := size.Scale(0.72) // beside labels and legends
	namesStand := x.Unordered && !(room{left.X, false}).holds(x.nameTicks(len(x.Names)), float64(len(x.Names)))
	setUp(&c.X, x, room{left.X, namesStand})
	setUp(&c.Y, y, room{left.Y, true})
	c.X.Tick.Label.YAlign -= 0.2 // clear of the ticks, and of the other axis's lowest label
	if namesStand {
		c.X.Tick.Label = typeStyle(text.XRight-0.08, text.YCenter)
		c.X.Tick.Label.Rotation = math.Pi / 2
		c.size.Y += longestName * letterWidth / 2
	}
	return c
}

// boxes is rectangles of one colour. Being one path, they keep the file small.
type boxes struct {
	fill  color.Color
	spill vg.Point    // how far each reaches past its coordinates
	areas plotter.XYs // two opposite corners of each
}

func (b *boxes) add(x, y Range) {
	b.areas = append(b.areas, plotter.XY{X: x.Low, Y: y.Low}, plotter.XY{X: x.High, Y: y.High})
}

func (b boxes) DataRange() (left, right, bottom, top float64) { return plotter.XYRange(b.areas) }

func (b boxes) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	corner := func(i int) vg.Point { return vg.Point{X: x(b.areas[i].X), Y: y(b.areas[i].Y)} }
	var path vg.Path
	for i := 0; i < len(b.areas); i += 2 {
		path = append(path, vg.Rectangle{Min: corner(i).Sub(b.spill), Max: corner(i + 1).Add(b.spill)}.Path()...)
	}
	if path != nil {
		c.SetColor(b.fill)
		c.Fill(path)
	}
}

// key is an entry of a legend. One without a mark is a heading.
type key struct {
	label string
	mark  draw.GlyphStyle
}

// legend draws keys in lines along the top of a canvas, where they cover no data, and returns the rest of it.
func legend(c draw.Canvas, keys []key) draw.Canvas {
	const markWidth, gap, lineHeight = 14, 12, typeSize + 5
	if len(keys) == 0 {
		return c
	}
	style := typeStyle(text.XLeft, text.YCenter)
	at := vg.Point{X: c.Min.X, Y: c.Max.Y - typeSize/2}
	for _, k := range keys {
		k.label = shorten(k.label, longestKey)
		if at.X > c.Min.X && at.X+markWidth+style.Width(k.label) > c.Max.X {
			at = vg.Point{X: c.Min.X, Y: at.Y - lineHeight}
		}
		if k.mark.Shape != nil {
			c.DrawGlyphNoClip(k.mark, at.Add(vg.Point{X: 5, Y: -1}))
			at.X += markWidth
		}
		c.FillText(style, at, k.label)
		at.X += style.Width(k.label) + gap
	}
	c.Max.Y = at.Y - lineHeight
	return c
}

// svg returns an element that stands alone, and that a page may scale. Each legend starts a line.
func (c chart) svg(description string, legends ...[]key) string {
	canvas := vgsvg.New(c.size.X, c.size.Y)
	rest := draw.Crop(draw.New(canvas), 3, -4, 6, -4)
	for _, keys := range legends {
		rest = legend(rest, keys)
	}
	c.Draw(rest)
	var document strings.Builder
	_, _ = canvas.WriteTo(&document) // a Builder cannot fail
	drawing := document.String()
	drawing = drawing[strings.Index(drawing, "<g "):]
	// The library repeats the font on every label, and names no fallback.
	drawing = strings.NewReplacer(
		"font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;", "", "\n\t", " ", "\n", "",
	).Replace(drawing)
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]vpt" height="%[2]vpt" viewBox="0 0 %[1]v %[2]v" `+
		`role="img" aria-label="%s" font-family="Helvetica,Arial,Liberation Sans,sans-serif">%s`,
		c.size.X, c.size.Y, html.EscapeString(Visible(description)), drawing)
}

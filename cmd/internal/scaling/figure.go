package scaling

import (
	"encoding/csv"
	"fmt"
	"image/color"
	"io"
	"math/bits"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// idealSpeedup is what a point would reach with no loss. CPUs that the machine lacks add nothing.
func (r *Report) idealSpeedup(p Point) float64 {
	return float64(min(p.CPUs, r.Machine.CPUs)) / float64(min(r.Points[0].CPUs, r.Machine.CPUs))
}

// WriteCSV writes a row for each point.
func (r *Report) WriteCSV(w io.Writer) error {
	rows := [][]string{{
		"cpus", "boards", "repeats", "boards_per_second", "boards_per_second_low", "boards_per_second_high",
		"speedup", "speedup_low", "speedup_high", "ideal_speedup", "efficiency", "cpu_seconds", "busy", "timeout", "failed",
	}}
	for _, p := range r.Points {
		var row []string
		for _, value := range []float64{
			float64(p.CPUs), float64(r.Boards), float64(len(p.Seconds)), p.BoardsPerSecond, p.Interval.Low, p.Interval.High,
			p.Speedup, p.SpeedupInterval.Low, p.SpeedupInterval.High, r.idealSpeedup(p), p.Efficiency, p.CPUSeconds, p.Busy,
			float64(p.Timeout), float64(p.Failed),
		} {
			row = append(row, strconv.FormatFloat(value, 'f', -1, 64))
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// WriteSVG draws the speed-ups with their intervals beside the ideal, at the size of one column of a paper.
func (r *Report) WriteSVG(w io.Writer) error {
	var measured struct {
		plotter.XYs
		plotter.YErrors
	}
	var ideal plotter.XYs
	var highest float64
	for _, p := range r.Points {
		measured.XYs = append(measured.XYs, plotter.XY{X: float64(p.CPUs), Y: p.Speedup})
		below, above := p.Speedup-p.SpeedupInterval.Low, p.SpeedupInterval.High-p.Speedup
		measured.YErrors = append(measured.YErrors, struct{ Low, High float64 }{below, above})
		highest = max(highest, p.Speedup, r.idealSpeedup(p))
		ideal = append(ideal, plotter.XY{X: float64(p.CPUs), Y: r.idealSpeedup(p)})
	}
	bars, err := plotter.NewYErrorBars(measured)
	if err != nil {
		return err
	}
	blue := color.RGBA{0x3b, 0x6e, 0xa8, 0xff}
	bars.Color = blue
	line := &plotter.Line{XYs: measured.XYs, LineStyle: draw.LineStyle{Color: blue, Width: 1.5}}
	dots := &plotter.Scatter{XYs: measured.XYs, GlyphStyle: draw.GlyphStyle{Color: blue, Radius: 2.5, Shape: draw.CircleGlyph{}}}
	dashes := &plotter.Line{XYs: ideal, LineStyle: draw.LineStyle{Color: color.Gray{0x70}, Width: 1, Dashes: []vg.Length{4, 3}}}

	p := r.emptyPlot()
	p.Add(dashes, bars, line, dots)
	p.Legend.Add("ideal", dashes)
	p.Legend.Add("measured, with 95% intervals", line, dots)
	p.X.Min, p.X.Max = 0, 1.05*p.X.Max
	p.Y.Min, p.Y.Max = 0, min(1.05*p.Y.Max, 1.5*highest) // a wide interval runs off the top, and flattens nothing
	canvas := vgsvg.New(400, 290)
	p.Draw(draw.Crop(draw.New(canvas), 4, -4, 6, -4))
	var drawing strings.Builder
	_, _ = canvas.WriteTo(&drawing) // a Builder cannot fail
	// The library names no fallback, and these have the same metrics.
	const fonts = "font-family:Helvetica,Arial,Liberation Sans,sans-serif"
	_, err = io.WriteString(w, strings.ReplaceAll(drawing.String(), "font-family:Liberation Sans", fonts))
	return err
}

func (r *Report) emptyPlot() *plot.Plot {
	p := plot.New()
	p.Title.Text, p.Title.Padding = fmt.Sprintf("%s, %s", r.Puzzle, r.settingsText()), 8
	if r.wasBusy() {
		p.Title.Text += "\nThe CPUs were partly idle, or busy with other work"
	}
	p.X.Label.Text, p.Y.Label.Text = "CPUs", "Speed-up over "+cpusText(r.Points[0].CPUs)
	p.X.Padding, p.Y.Padding = 0, 0
	p.Y.Label.Padding = 4
	p.Legend.Top, p.Legend.Left = true, true
	p.Legend.XOffs = 10
	for _, typeface := range []*font.Font{
		&p.Title.TextStyle.Font, &p.Legend.TextStyle.Font, &p.X.Label.TextStyle.Font, &p.Y.Label.TextStyle.Font,
		&p.X.Tick.Label.Font, &p.Y.Tick.Label.Font,
	} {
		typeface.Variant, typeface.Size = "Sans", 11
	}
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(wholeTicks), plot.TickerFunc(wholeTicks)
	return p
}

// wholeTicks steps by a power of two, as counts of CPUs do.
func wholeTicks(_, high float64) (ticks []plot.Tick) {
	const mostSteps = 10
	step := 1 << bits.Len(uint(high/mostSteps))
	for value := 0; value <= int(high); value += step {
		ticks = append(ticks, plot.Tick{Value: float64(value), Label: strconv.Itoa(value)})
	}
	return ticks
}

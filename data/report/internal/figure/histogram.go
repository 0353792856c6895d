package figure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Bar holds shares of all boards. The unsolved ones are stacked on the solved ones.
type Bar struct{ Solved, Unsolved, Census float64 }

// Histogram shows how boards are spread over numbers.
type Histogram struct {
	Start, Step float64 // the coordinate at which the first bar begins, and the width of each
	Bars        []Bar
	Of          string // what is counted
	HasCensus   bool

	x       Axis
	isPanel bool // one of many small charts, with fewer bars, and with no words unless it has a title
}

// NewHistogram returns empty bars for that many boards at some coordinates.
// Each bar of a linear axis holds equally many of the values that there can be, or the bars would look like a comb.
func NewHistogram(x Axis, places []float64, boards float64, isPanel bool) Histogram {
	h := Histogram{x: x, isPanel: isPanel}
	most := min(64, 12+2*math.Sqrt(boards)) // few boards in many bars are noise
	if isPanel {
		most = min(most, 40)
	}
	low, high := slices.Min(places), slices.Max(places)
	if x.Log {
		h.Step = max((high-low)/most*1.5, 0.01)
		h.Start = low - h.Step/2
	} else {
		grain, finest := 1.0, max(high, -low)*1e-5
		if !x.Whole {
			grain = grainOf(places)
		}
		h.Step = grain * max(1, roundStep(max((high-low+grain)/most, finest)/grain))
		h.Start = math.Floor(low/h.Step)*h.Step - grain/2
	}
	h.Bars = make([]Bar, int((high-h.Start)/h.Step)+1)
	return h
}

// grainOf is the least step between some rising values, such as one cell's share of a board.
func grainOf(values []float64) float64 {
	span := values[len(values)-1] - values[0]
	grain := cmp.Or(span, math.Abs(values[0]), 1)
	for i := 1; i < len(values); i++ {
		grain = min(grain, cmp.Or(values[i]-values[i-1], grain))
	}
	return max(grain, span*1e-9)
}

// SVG draws the histogram. A title, in phrases, is for one that stands outside the page.
func (h Histogram) SVG(title ...string) string {
	description, y := "Histogram of "+h.x.Label, Axis{Label: "share of " + h.Of, Unit: Percent}
	if h.isPanel && title == nil {
		h.x.Label, y.Label = "", ""
		c := newChart(h.x, y, fullSize.Scale(0.5))
		h.addBars(c)
		return c.svg(description)
	}
	var heading []key
	for _, phrase := range title {
		heading = append(heading, key{label: phrase})
	}
	c := newChart(h.x, y, fullSize)
	return c.svg(description, heading, h.addBars(c))
}

// addBars returns their legend.
func (h Histogram) addBars(c chart) (keys []key) {
	thickened := vg.Point{Y: 0.35} // so that a rare answer still shows
	solved, unsolved := boxes{fill: blue, spill: thickened}, boxes{fill: orange, spill: thickened}
	census := &plotter.Line{LineStyle: draw.LineStyle{Color: orange, Width: 1.4}}
	for i, bar := range h.Bars {
		left := h.Start + float64(i)*h.Step
		across := Range{left + 0.06*h.Step, left + 0.94*h.Step}
		if bar.Solved > 0 {
			solved.add(across, Range{0, 100 * bar.Solved})
		}
		if bar.Unsolved > 0 {
			unsolved.add(across, Range{100 * bar.Solved, 100 * (bar.Solved + bar.Unsolved)})
		}
		census.XYs = append(census.XYs, plotter.XY{X: left, Y: 100 * bar.Census}, plotter.XY{X: left + h.Step, Y: 100 * bar.Census})
	}
	c.Add(solved, unsolved)
	if h.HasCensus {
		c.Add(census)
		keys = []key{{"these boards", swatch(blue)}, {"census of all boards", swatch(orange)}}
	} else if solved.areas != nil && unsolved.areas != nil {
		keys = []key{{"solved", swatch(blue)}, {"unsolved", swatch(orange)}}
	}
	const fewestBars = 8 // that there is room for, or each would be a slab
	c.X.Max = max(c.X.Max, c.X.Min+fewestBars*h.Step)
	c.Y.Max *= 1.06
	pad(&c.X)
	return keys
}

package figure

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Mass is a weight at a coordinate.
type Mass struct{ At, Weight float64 }

// Histogram shows how boards are spread over numbers.
type Histogram struct {
	X         Axis
	Low, High float64 // the coordinates to cover
	Solved    []Mass
	Unsolved  []Mass // stacked on Solved
	Census    []Mass // the exact distribution, whose weights add up to 1
	Of        string // what is counted; "boards" if empty
	Panel     bool   // one of many small charts, with fewer bars, and with no labels unless it has a title
}

// SVG draws the histogram. A title, in phrases, is for one that stands outside the page.
func (h Histogram) SVG(title ...string) string {
	description, y := "Histogram of "+h.X.Label, Axis{Label: "share of " + cmp.Or(h.Of, "boards"), Unit: Percent}
	width, height := vg.Length(fullWidth), vg.Length(fullHeight)
	across, up := fullAcross, fullUp
	isSmall := h.Panel && title == nil
	if isSmall {
		h.X.Label, y.Label = "", ""
		width, height = panelWidth, panelHeight
		across, up = panelAcross, panelUp
	}
	total := weightOf(h.Solved) + weightOf(h.Unsolved)
	bins := h.Binning()
	solved, all := bins.percentages(h.Solved, total), bins.percentages(slices.Concat(h.Solved, h.Unsolved), total)
	census := bins.percentages(h.Census, 1)

	p := newPlot(h.X, y, across, up)
	addRules(p)
	var keys []key
	if len(h.Unsolved) > 0 {
		p.Add(bins.bars(solved, all, orange))
		keys = []key{{"solved", swatch(blue)}, {"unsolved", swatch(orange)}}
	}
	p.Add(bins.bars(make([]float64, bins.Count), solved, blue))
	if h.Census != nil {
		outline := &plotter.Line{StepStyle: plotter.PostStep, LineStyle: draw.LineStyle{Color: orange, Width: 1.4}}
		for i := range bins.Count + 1 {
			outline.XYs = append(outline.XYs, plotter.XY{X: bins.edge(i), Y: census[min(i, bins.Count-1)]})
		}
		p.Add(outline)
		keys = []key{{"these boards", swatch(blue)}, {"census of all boards", lineMark(outline.LineStyle)}}
	}
	margin := max(0.02*float64(bins.Count), float64(8-bins.Count)/2) * bins.step
	p.X.Min, p.X.Max = bins.start-margin, bins.edge(bins.Count)+margin
	if !h.X.Signed { // nothing lies below 0
		p.X.Min = max(p.X.Min, min(bins.start, -0.02*float64(bins.Count)*bins.step))
	}
	p.Y.Min, p.Y.Max = 0, 1.06*max(slices.Max(all), slices.Max(census))
	if isSmall || len(h.Solved) == 0 {
		keys = nil
	}
	var heading []key
	for _, phrase := range title {
		heading = append(heading, key{label: phrase})
	}
	return render(description, width, height, func(c draw.Canvas) { p.Draw(legend(legend(c, heading), keys)) })
}

func weightOf(masses []Mass) (total float64) {
	for _, mass := range masses {
		total += mass.Weight
	}
	return total
}

// Binning is the bars of a histogram.
type Binning struct {
	start, step float64
	Count       int
}

// Binning gives each bar of a linear axis equally many of the values that there can be, or the bars would look like a comb.
func (h Histogram) Binning() Binning {
	most := 64.0
	if h.Panel {
		most = 40
	}
	most = min(most, 12+2*math.Sqrt(weightOf(h.Solved)+weightOf(h.Unsolved))) // few boards in many bars are noise
	var b Binning
	if h.X.Log {
		b.step = max((h.High-h.Low)/most*1.5, 0.01)
		b.start = h.Low - b.step/2
	} else {
		grain, finest := h.grain(), max(h.High, -h.Low)*1e-5
		b.step = grain * max(1, roundStep(max((h.High-h.Low+grain)/most, finest)/grain))
		b.start = math.Floor(h.Low/b.step)*b.step - grain/2
	}
	b.Count = int((h.High-b.start)/b.step) + 1
	return b
}

// grain is the least step between two values, such as one cell's share of a board.
func (h Histogram) grain() float64 {
	if h.X.Whole {
		return 1
	}
	grain := cmp.Or(h.High-h.Low, math.Abs(h.High), 1)
	for i := 1; i < len(h.Solved); i++ {
		grain = min(grain, cmp.Or(h.Solved[i].At-h.Solved[i-1].At, grain))
	}
	return max(grain, (h.High-h.Low)*1e-9)
}

// IsOneBar reports whether nearly all is at one value, so that there is no shape to see.
func (h Histogram) IsOneBar() bool {
	masses := slices.Concat(h.Solved, h.Unsolved)
	total := weightOf(masses)
	return h.Census == nil && slices.ContainsFunc(masses, func(m Mass) bool { return m.Weight > 0.99*total })
}

// Index returns the bar at a coordinate, if there is one. The census reaches further than any sample.
func (b Binning) Index(at float64) (int, bool) {
	i := math.Floor((at - b.start) / b.step)
	return int(i), 0 <= i && i < float64(b.Count)
}

func (b Binning) edge(i int) float64 { return b.start + float64(i)*b.step }

func (b Binning) percentages(masses []Mass, total float64) []float64 {
	heights := make([]float64, b.Count)
	for _, mass := range masses {
		if i, shown := b.Index(mass.At); shown {
			heights[i] += 100 * mass.Weight / total
		}
	}
	return heights
}

func (b Binning) bars(bases, heights []float64, fill color.Color) painter {
	const thinnest = 0.7 // so that a rare answer still shows
	return func(c draw.Canvas, x, y func(float64) vg.Length) {
		var path vg.Path
		for i, height := range heights {
			if height > bases[i] {
				bottom := y(bases[i])
				box(&path, x(b.edge(i)+0.06*b.step), bottom, x(b.edge(i+1)-0.06*b.step), max(y(height), bottom+thinnest))
			}
		}
		if path != nil {
			c.SetColor(fill)
			c.Fill(path)
		}
	}
}

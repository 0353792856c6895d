package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data/report/internal/figure"
)

const (
	maxPoints   = 150 // of a line
	maxTiles    = 50  // along a side of a heat map
	maxHeatMaps = 3
)

// companion is the flag that gets a line for each of its values: of the others, the one with the fewest.
func (s *study) companion(of *flag) *flag {
	others := slices.DeleteFunc(slices.Clone(s.flags), func(f *flag) bool { return f == of })
	if len(others) == 0 || s.isImported() {
		return noFlag()
	}
	return slices.MinFunc(others, compareLevelCounts)
}

func compareLevelCounts(a, b *flag) int { return len(a.levels) - len(b.levels) }

// finestFirst returns the swept flags, those with the most values first.
func (s *study) finestFirst() []*flag {
	return slices.SortedStableFunc(slices.Values(s.flags), func(a, b *flag) int { return compareLevelCounts(b, a) })
}

// trends charts a measure against each swept flag.
func (s *study) trends(m measure) (charts []chart) {
	for _, f := range s.finestFirst() {
		if c, hasValues := s.trend(m, f); hasValues {
			charts = append(charts, c)
		}
	}
	return charts
}

func (s *study) trend(m measure, f *flag) (chart, bool) {
	companion := s.companion(f)
	columns, rows := f.thinned(maxPoints), companion.thinned(figure.MaxSeries)
	crossings := cross(s.samples, columns, rows)
	y, hasValues := m.axisFor(crossings)
	if !hasValues {
		return chart{}, false
	}
	x, places := columns.axis()
	lines := figure.Lines{X: x, Y: y, Legend: rows.label}
	for i, c := range crossings {
		if i == 0 || c.row != crossings[i-1].row {
			lines.Series = append(lines.Series, figure.Series{Name: rows.levels[c.row].Text})
		}
		point := m.point(c.sample, y)
		point.X = places[c.column]
		series := &lines.Series[len(lines.Series)-1]
		series.Points = append(series.Points, point)
	}
	caption := m.note + scaleNote(y) + s.selectionNote([]*flag{f, companion}, []*flag{columns, rows})
	return chart{
		name: m.name + "-against-" + f.name, title: capitalized(y.Label) + " against " + f.label,
		caption: strings.TrimSpace(caption), drawing: lines.SVG(),
		numbers: m.numbers(crossings, rows, columns), isIdle: m.isFlat(crossings),
	}, true
}

// selectionNote says what a chart of some flags leaves out or blends.
func (s *study) selectionNote(whole, shown []*flag) (note string) {
	for i, f := range whole {
		if len(shown[i].levels) < len(f.levels) {
			note += fmt.Sprintf(" It shows %d of the %d values of %s.", len(shown[i].levels), len(f.levels), f.label)
		}
	}
	var blended []string
	for _, f := range s.flags {
		if !slices.Contains(whole, f) {
			blended = append(blended, f.label)
		}
	}
	if blended != nil {
		note += " All values of " + strings.Join(blended, " and ") + " are pooled."
	}
	return note
}

// heatMaps charts a measure against pairs of swept flags.
func (s *study) heatMaps(m measure) (charts []chart) {
	flags := s.finestFirst()
	for i, up := range flags {
		for _, across := range flags[:i] {
			if len(charts) == maxHeatMaps {
				return charts
			}
			if c, tells := s.heatMap(m, across, up); tells {
				charts = append(charts, c)
			}
		}
	}
	return charts
}

func (s *study) heatMap(m measure, across, up *flag) (chart, bool) {
	columns, rows := across.thinned(maxTiles), up.thinned(maxTiles)
	crossings := cross(s.samples, columns, rows)
	z, _ := m.axisFor(crossings)
	heat := figure.HeatMap{X: columns.categories(), Y: rows.categories(), Z: z}
	valued := 0
	for _, c := range crossings {
		tile := figure.Tile{Column: c.column, Row: c.row, Z: m.point(c.sample, z).Y, Unsolved: m.ofSubject && c.meanIsBiased()}
		heat.Tiles = append(heat.Tiles, tile)
		if !math.IsNaN(tile.Z) {
			valued++
		}
	}
	// Where one flag follows from the other, as it may in a user's own boards or over several runs, there is only a diagonal.
	if isDiagonal := len(crossings) <= max(len(columns.levels), len(rows.levels)); isDiagonal || valued == 0 {
		return chart{}, false
	}
	caption := scaleNote(z) + s.selectionNote([]*flag{across, up}, []*flag{columns, rows})
	if valued < len(columns.levels)*len(rows.levels) {
		caption += " Grey means no data."
	}
	if slices.ContainsFunc(heat.Tiles, func(t figure.Tile) bool { return t.Unsolved }) {
		caption += " An orange corner means that unsolved boards are left out."
	}
	if m.ofSubject && s.hasEstimates() {
		caption += " Where boards are unsolved and have estimates, the mean is an estimate."
	}
	return chart{
		name:  m.name + "-by-" + across.name + "-and-" + up.name,
		title: capitalized(z.Label) + " by " + across.label + " and " + up.label, caption: strings.TrimSpace(caption),
		drawing: heat.SVG(), numbers: m.numbers(crossings, rows, columns), isIdle: m.isFlat(crossings),
	}, true
}

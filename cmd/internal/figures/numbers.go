package figures

import (
	"math/big"
	"slices"

	"github.com/boardmill/boardmill/data/stats"
)

func atLeast(isBound bool) string {
	if isBound {
		return "≥"
	}
	return ""
}

var percentiles = []struct {
	name    string
	percent int
}{{"min", 0}, {"p5", 5}, {"p25", 25}, {"median", 50}, {"p75", 75}, {"p95", 95}, {"max", 100}}

func boundsOf(g *stats.Group, decimals int) string {
	width := stats.Real{Float: new(big.Float).Sub(g.MeanUpperBound.Float, g.MeanLowerBound.Float)}
	decimals = max(1, decimals, width.Decimals()-1) // or a narrow range would look like a point
	return g.MeanLowerBound.Text(decimals) + ".." + g.MeanUpperBound.Text(decimals)
}

func hasBounds(g *stats.Group) bool { return g.Solved < g.Boards && g.MeanLowerBound.Float != nil }

// meanText and marginText are of all the boards, where the unsolved ones have estimates.
func meanText(g *stats.Group, decimals int) string {
	if g.IsEstimated() {
		return "≈" + g.MeanEstimate.Text(decimals)
	}
	return atLeast(g.MeanIsBound()) + g.Unscaled(g.Mean.Float).Text(decimals)
}

func marginText(g *stats.Group, decimals int) string {
	if g.MeanIsBound() {
		return "-"
	}
	if g.IsEstimated() {
		return g.MeanEstimateMargin.Text(decimals)
	}
	return g.Unscaled(g.Margin.Float).Text(decimals)
}

func percentileText(g *stats.Group, percent int, spell func(*stats.Group, *big.Int) string) string {
	return atLeast(g.PercentileIsBound(percent)) + spell(g, g.Percentile(percent))
}

// decimalsOf is the decimal places that a group's interval calls for, and that show a fraction that has no interval.
func decimalsOf(g *stats.Group) int {
	if margin := g.Unscaled(g.Margin.Float); g.Places == 0 || hasInterval(g) {
		return margin.Decimals()
	}
	return min(g.Places, g.Unscaled(g.Mean.Float).Decimals()+2)
}

func hasInterval(g *stats.Group) bool { return g.Margin.Float != nil && g.Margin.Float.Sign() > 0 }

// usualDecimals is the decimal places that the middle group calls for, and one if any group calls for some.
func usualDecimals(groups []stats.Group) int {
	var places []int
	for i := range groups {
		if g := &groups[i]; hasInterval(g) || g.Places > 0 {
			places = append(places, decimalsOf(g))
		}
	}
	if len(places) == 0 {
		return 1
	}
	slices.Sort(places)
	return max(places[len(places)/2], min(1, places[len(places)-1]))
}

// valueText has every digit of an integer, and six of a fraction.
func valueText(g *stats.Group, value *big.Int) string {
	if g.Places == 0 {
		return value.String()
	}
	return g.Unscaled(new(big.Float).SetInt(value)).Float.Text('g', 6)
}

// short rounds a value that would make a table too wide.
func short(g *stats.Group, value *big.Int) string {
	const longestExact = 12 // digits
	switch {
	case value == nil:
		return "-"
	case g.Places > 0:
		return g.Unscaled(new(big.Float).SetInt(value)).Float.Text('g', 4)
	case len(value.String()) > longestExact:
		return new(big.Float).SetInt(value).Text('e', 4)
	}
	return value.String()
}

package stats

import "math/big"

var percentiles = map[string]int{"min": 0, "p1": 1, "p5": 5, "p25": 25, "median": 50, "p75": 75, "p95": 95, "p99": 99, "max": 100}

// Text words a figure for people, in the field's own units, and rounded to suit the margin. It is "-" if there is none.
// The figure is "mean", "mean_margin", "stddev" or a quantile such as "p5", by its key in WriteJSON, or "mean_bounds".
// A lower bound has ≥ before it. Where the unsolved boards have estimates, the mean counts them and has ≈ before it.
func (g *Group) Text(figure string) string {
	mark, mean, margin := atLeast(g.MeanIsBound()), g.Unscaled(g.Mean.Float), g.Unscaled(g.Margin.Float)
	if g.estimates != nil && g.MeanEstimate.Float != nil {
		mark, mean, margin = "≈", g.MeanEstimate, g.MeanEstimateMargin
	}
	decimals := margin.Decimals()
	if g.Places > 0 && (margin.Float == nil || margin.Float.Sign() == 0) { // a fraction, with no margin to go by
		decimals = min(g.Places, mean.Decimals()+2)
	}
	percent, isQuantile := percentiles[figure]
	switch {
	case figure == "mean":
		return mark + mean.Text(decimals)
	case figure == "mean_margin" && !g.MeanIsBound():
		return margin.Text(decimals)
	case figure == "stddev":
		deviation := g.Unscaled(g.StdDev.Float)
		return deviation.Text(max(deviation.Decimals(), min(decimals, 2)))
	case figure == "mean_bounds" && g.MeanLowerBound.Float != nil && g.Solved < g.Boards:
		width := Real{new(big.Float).Sub(g.MeanUpperBound.Float, g.MeanLowerBound.Float)}
		decimals = max(1, decimals, width.Decimals()-1) // or a narrow range would look like a point
		return g.MeanLowerBound.Text(decimals) + ".." + g.MeanUpperBound.Text(decimals)
	case isQuantile && len(g.Histogram) > 0:
		value := g.Unscaled(new(big.Float).SetInt(g.Percentile(percent)))
		if g.Places > 0 {
			return value.Float.Text('g', 5)
		}
		return atLeast(g.PercentileIsBound(percent)) + value.Text(0)
	}
	return "-"
}

func atLeast(isBound bool) string {
	if isBound {
		return "≥"
	}
	return ""
}

// Caveat says what unsolved boards do to the figures of Text. It is empty if there are none.
func (g *Group) Caveat() string {
	const bias = ", and since they are the hard ones, the figures are biased."
	switch {
	case g.Solved == g.Boards:
		return ""
	case g.MeanIsBound():
		return "≥ marks a figure that could rise: unsolved boards count with what they had when they were stopped."
	case g.estimates != nil:
		return "≈ marks an estimate: a mean that counts the unsolved boards by their estimates. All else leaves them out" + bias
	case g.LeavesOutUnsolved():
		return "Unsolved boards are left out" + bias
	}
	return "Unsolved boards count as they were stopped; any comparison with a null is false."
}

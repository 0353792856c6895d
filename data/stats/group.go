package stats

import (
	"math/big"

	"github.com/boardmill/boardmill/gen"
)

// Group describes the rows that share a key.
type Group struct {
	Key                             []any // for each field, what its Value gives
	Boards, Solved, Timeout, Failed int64

	Run     int          // the first of the study's runs that has a row in the group
	Setting *gen.Setting // of the first such row

	// These describe the field in the rows where it is not null, so for the answer in the solved ones.
	// The unsolved ones are the hard ones, so leaving them out biases all four.
	// If a field other than the answer has over 500,000 distinct values, or a group has more than its share of those,
	// a bin also counts the values since the bin before. Percentiles stay exact, and WriteJSON lists every value.
	Histogram []Bin // by rising value
	Mean      Real
	StdDev    Real // the sample's
	Margin    Real // Mean ± Margin is the 95% confidence interval, by Student's t

	// Those, and Percentile, are a double's values times 10 to this power, which makes them whole. Unscaled divides it out.
	// It is the same in all groups of a summary: 6 for s_rate and the percentages, and 0 for integers.
	Places int

	// For a field that is text, instead of those: the rows that have each value.
	Texts map[string]int64

	// For cctv's answer only: the mean over all the rows, solved or not, is proven to lie between these.
	// A failed board counts as anything from no blind spot to all its empty cells.
	MeanLowerBound, MeanUpperBound Real

	// For the answer only: the mean over all the rows, of the answer or else its estimate, and its 95% margin.
	// They do not exist if a row has neither.
	MeanEstimate, MeanEstimateMargin Real

	estimates          *moments
	bounded            bool  // the field has bounds
	lowerSum, upperSum int64 // of the unsolved rows

	// For a field other than the answer.
	ofDouble    bool
	hasUnsolved bool // some value is of an unsolved board
	values      []packed
	cutOff      []packed // for an effort: those of the values whose boards were stopped unsolved
	cutOffByBin []int64
	room        int64 // for bins
}

// Pool joins groups into one, with no key.
func Pool(groups ...Group) Group {
	var pool Group
	for i := range groups {
		g := &groups[i]
		pool.absorb(g)
		pool.values, pool.cutOff = append(pool.values, g.values...), append(pool.cutOff, g.cutOff...)
		pool.room = min(pool.room+g.room, mostBins)
		if g.values == nil {
			pool.Histogram = append(pool.Histogram, g.Histogram...)
		}
	}
	pool.Histogram = joinEqualValues(pool.Histogram)
	pool.describe()
	return pool
}

// Count returns the number of values. For the answer, that is Solved.
func (g *Group) Count() (values int64) {
	for _, bin := range g.Histogram {
		values += bin.Count
	}
	for _, rows := range g.Texts {
		values += rows
	}
	return values
}

// Percentile returns the least value that percent of the values do not exceed, or nil if there is none.
// 0 gives the minimum, 50 the lower median and 100 the maximum.
func (g *Group) Percentile(percent int) *big.Int {
	rank := g.rank(percent)
	for _, bin := range g.Histogram {
		rank -= bin.Count
		if rank <= 0 {
			return bin.Value
		}
	}
	return nil
}

func (g *Group) rank(percent int) int64 { return max(1, (g.Count()*int64(percent)+99)/100) }

// LeavesOutUnsolved reports whether there are unsolved boards and no number is of one, as for the answer.
func (g *Group) LeavesOutUnsolved() bool { return g.Solved < g.Boards && !g.hasUnsolved }

// MeanIsBound reports whether the field is an effort, and the mean would rise if the boards that were stopped unsolved went on.
func (g *Group) MeanIsBound() bool { return g.cutOff != nil }

// PercentileIsBound is the same for a percentile: too few of the values up to it are of solved boards.
func (g *Group) PercentileIsBound(percent int) bool {
	if !g.MeanIsBound() {
		return false
	}
	rank := g.rank(percent)
	var all, cutOff int64
	for i := 0; all < rank && i < len(g.Histogram); i++ {
		all += g.Histogram[i].Count
		cutOff += g.cutOffByBin[i]
	}
	return all-cutOff < rank
}

// everyValue yields each distinct value, rising, with its count. The next may overwrite it.
func (g *Group) everyValue(yield func(value *big.Int, count int64) bool) {
	if g.values == nil {
		for _, bin := range g.Histogram {
			if !yield(bin.Value, bin.Count) {
				return
			}
		}
	}
	var reused big.Int
	for value, count := range union(g.values) {
		if !yield(g.counted(&reused, value), count) {
			return
		}
	}
}

// absorb adds another group's counts of rows and of texts.
func (g *Group) absorb(other *Group) {
	g.Boards += other.Boards
	g.Timeout += other.Timeout
	g.Failed += other.Failed
	g.lowerSum += other.lowerSum
	g.upperSum += other.upperSum
	g.estimates = g.estimates.plus(other.estimates)
	g.bounded = other.bounded
	g.hasUnsolved = g.hasUnsolved || other.hasUnsolved
	g.ofDouble, g.Places = other.ofDouble, other.Places
	for text, rows := range other.Texts {
		addTo(&g.Texts, text, rows)
	}
}

// describe works out the figures from the values.
func (g *Group) describe() {
	g.Solved = g.Boards - g.Timeout - g.Failed
	var sum, squares, term, times big.Int
	var count int64
	for value, repeats := range g.everyValue {
		term.Mul(times.SetInt64(repeats), value)
		sum.Add(&sum, &term)
		squares.Add(&squares, times.Mul(&term, value))
		count += repeats
	}
	if g.values != nil {
		g.Histogram = g.outline(count)
	}
	if g.cutOff != nil {
		g.cutOffByBin = countInto(g.Histogram, g.cutOff)
	}
	values := &moments{count, new(big.Rat).SetInt(&sum), new(big.Rat).SetInt(&squares)}
	g.Mean, g.StdDev, g.Margin = values.figures()
	if g.bounded {
		g.MeanLowerBound = quotient(new(big.Rat).Add(values.sum, big.NewRat(g.lowerSum, 1)), g.Boards)
		g.MeanUpperBound = quotient(new(big.Rat).Add(values.sum, big.NewRat(g.upperSum, 1)), g.Boards)
	}
	if isAnswer := g.values == nil; isAnswer && count == g.Boards {
		g.MeanEstimate, g.MeanEstimateMargin = g.Mean, g.Margin
	} else if all := values.plus(g.estimates); isAnswer && all.count == g.Boards {
		// An estimate's own error is part of the values' spread, so it adds no term.
		g.MeanEstimate, _, g.MeanEstimateMargin = all.figures()
	}
}

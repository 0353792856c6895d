package stats

import (
	"math/big"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Group describes the rows that share a key.
type Group struct {
	Key                             []any // for each column: nil, or an int64, a float64 or a string
	Boards, Solved, Timeout, Failed int64

	// These describe the answers of the solved rows. The unsolved ones are the hard ones, so leaving them out biases all four.
	Histogram []Bin // by rising value
	Mean      Real
	StdDev    Real // the sample's
	Margin    Real // Mean ± Margin is the 95% confidence interval, by Student's t

	// cctv only: the mean over all the rows, solved or not, is proven to lie between these.
	// A failed board counts as anything from no blind spot to all its empty cells.
	MeanLowerBound, MeanUpperBound Real

	bounded            bool  // the puzzle has bounds
	lowerSum, upperSum int64 // of the unsolved rows
}

// Bin is an answer and the number of boards that have it.
type Bin struct {
	Value *big.Int `json:"value"`
	Count int64    `json:"count"`
}

// Pool joins groups into one, with no key.
func Pool(groups ...Group) Group {
	var pool Group
	for i := range groups {
		pool.absorb(&groups[i])
	}
	pool.describe()
	return pool
}

// Percentile returns the least answer that percent of the solved rows do not exceed, or nil if none is solved.
// 0 gives the minimum, 50 the lower median and 100 the maximum.
func (g *Group) Percentile(percent int) *big.Int {
	rank := (g.Solved*int64(percent) + 99) / 100
	for _, bin := range g.Histogram {
		if rank -= bin.Count; rank <= 0 {
			return bin.Value
		}
	}
	return nil
}

// absorb adds another group's counts. The figures are stale until describe is called.
func (g *Group) absorb(other *Group) {
	g.Boards += other.Boards
	g.Timeout += other.Timeout
	g.Failed += other.Failed
	g.lowerSum += other.lowerSum
	g.upperSum += other.upperSum
	g.bounded = other.bounded
	g.Histogram = append(g.Histogram, other.Histogram...)
}

// describe puts the histogram in order, and works out the figures from it.
func (g *Group) describe() {
	g.Solved = g.Boards - g.Timeout - g.Failed
	g.Histogram = joinEqualValues(g.Histogram)
	var sum, squares, term big.Int
	for _, bin := range g.Histogram {
		sum.Add(&sum, term.Mul(term.SetInt64(bin.Count), bin.Value))
		squares.Add(&squares, term.Mul(&term, bin.Value))
	}
	if g.bounded {
		g.MeanLowerBound = quotient(term.Add(&sum, big.NewInt(g.lowerSum)), big.NewInt(g.Boards))
		g.MeanUpperBound = quotient(term.Add(&sum, big.NewInt(g.upperSum)), big.NewInt(g.Boards))
	}
	n := big.NewInt(g.Solved)
	if g.Solved > 0 {
		g.Mean = quotient(&sum, n)
	}
	if g.Solved > 1 {
		// In integers, this short formula loses nothing to cancellation.
		squares.Sub(squares.Mul(&squares, n), sum.Mul(&sum, &sum))
		variance := quotient(&squares, term.Mul(n, big.NewInt(g.Solved-1))).Float
		g.StdDev = Real{new(big.Float).Sqrt(variance)}
		margin := variance.Sqrt(variance.Quo(variance, big.NewFloat(float64(g.Solved))))
		g.Margin = Real{margin.Mul(margin, big.NewFloat(criticalT(g.Solved-1)))}
	}
}

func joinEqualValues(bins []Bin) []Bin {
	slices.SortFunc(bins, func(a, b Bin) int { return a.Value.Cmp(b.Value) })
	joined := bins[:0]
	for _, bin := range bins {
		if last := len(joined) - 1; last >= 0 && joined[last].Value.Cmp(bin.Value) == 0 {
			joined[last].Count += bin.Count
		} else {
			joined = append(joined, bin)
		}
	}
	return joined
}

// criticalT is the 97.5th percentile of Student's t.
func criticalT(freedom int64) float64 {
	// Past a million it equals the normal's to six digits, and the library's inversion loses accuracy.
	return distuv.StudentsT{Sigma: 1, Nu: float64(min(freedom, 1e6))}.Quantile(0.975)
}

package stats

import "math/big"

// moments sums some values exactly, so that no figure depends on the order in which the rows were read.
// It is never changed, as groups are copied. Nil is the sum of none.
type moments struct {
	count        int64
	sum, squares *big.Rat
}

func momentsOf(value float64) *moments {
	exact := new(big.Rat).SetFloat64(value)
	return &moments{1, exact, new(big.Rat).Mul(exact, exact)}
}

func (m *moments) plus(other *moments) *moments {
	switch {
	case m == nil:
		return other
	case other == nil:
		return m
	}
	return &moments{m.count + other.count, new(big.Rat).Add(m.sum, other.sum), new(big.Rat).Add(m.squares, other.squares)}
}

// describeEstimates takes the sums of the answers. An estimate's own error is part of the values' spread, so it adds no term.
func (g *Group) describeEstimates(sum, squares *big.Int) {
	all := g.estimates.plus(&moments{g.Solved, new(big.Rat).SetInt(sum), new(big.Rat).SetInt(squares)})
	if all.count < g.Boards {
		return
	}
	boards := big.NewRat(g.Boards, 1)
	mean := new(big.Rat).Quo(all.sum, boards)
	g.MeanEstimate = quotient(mean.Num(), mean.Denom())
	if g.Boards > 1 {
		variance := new(big.Rat).Mul(mean, all.sum)
		variance.Sub(all.squares, variance)
		variance.Quo(variance, big.NewRat(g.Boards-1, 1))
		g.MeanEstimateMargin = marginOf(quotient(variance.Num(), variance.Denom()), g.Boards)
	}
}

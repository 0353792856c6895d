package stats

import (
	"math/big"

	"gonum.org/v1/gonum/stat/distuv"
)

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

// figures returns those that there are enough values for.
func (m *moments) figures() (mean, deviation, margin Real) {
	if m.count > 0 {
		mean = quotient(m.sum, m.count)
	}
	if m.count > 1 {
		// In exact numbers, this short formula loses nothing to cancellation.
		spread := new(big.Rat).Mul(m.sum, m.sum)
		spread.Sub(m.squares, spread.Quo(spread, big.NewRat(m.count, 1)))
		variance := quotient(spread, m.count-1).Float
		deviation.Float = new(big.Float).Sqrt(variance)
		standardError := variance.Sqrt(variance.Quo(variance, big.NewFloat(float64(m.count))))
		margin.Float = standardError.Mul(standardError, big.NewFloat(criticalT(m.count-1)))
	}
	return mean, deviation, margin
}

// criticalT is the 97.5th percentile of Student's t.
func criticalT(freedom int64) float64 {
	// Past a million it equals the normal's to six digits, and the library's inversion loses accuracy.
	return distuv.StudentsT{Sigma: 1, Nu: float64(min(freedom, 1e6))}.Quantile(0.975)
}

package stats

import (
	"encoding/json"
	"math"
	"math/big"
)

// Real is a figure with the precision of a float64 and no limit on its size, since counts of groups have none.
type Real struct {
	Float *big.Float // nil where the figure does not exist, such as the spread of one board
}

const float64Precision = 53

func quotient(total *big.Rat, count int64) Real {
	return Real{new(big.Float).SetPrec(float64Precision).Quo(new(big.Float).SetRat(total), big.NewFloat(float64(count)))}
}

// Decimals returns the number of decimal places, from 0 to 6, that show the figure's first two digits.
func (r Real) Decimals() int {
	if r.Float == nil || r.Float.Sign() == 0 {
		return 0
	}
	value, _ := r.Float.Float64()
	return int(max(0, min(6, 1-math.Floor(math.Log10(math.Abs(value))))))
}

// Text rounds the figure to that many decimal places, or to five digits from a billion up and where six places
// would hardly show it. It is "-" for none.
func (r Real) Text(decimals int) string {
	if r.Float == nil {
		return "-"
	}
	size, _ := new(big.Float).Abs(r.Float).Float64()
	if size >= 1e9 || decimals >= 6 && 0 < size && size < 1e-5 {
		return r.Float.Text('e', 4)
	}
	return r.Float.Text('f', decimals)
}

// MarshalJSON returns a number with every digit that is known, or null.
func (r Real) MarshalJSON() ([]byte, error) {
	if r.Float == nil {
		return []byte("null"), nil
	}
	if value, _ := r.Float.Float64(); !math.IsInf(value, 0) {
		return json.Marshal(value)
	}
	return r.Float.Append(nil, 'e', -1), nil
}

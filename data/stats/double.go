package stats

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// While rows are read, a double is held as a key: an int64 that sorts as it does. The groups then count it in the
// last decimal place that any value has, so that its figures come from the same exact sums as those of integers.

func keyOf(double float64) int64 {
	magnitude := int64(math.Float64bits(math.Abs(double)))
	if double < 0 {
		return -magnitude
	}
	return magnitude
}

// digitsOf returns the shortest decimals that give a key's double back, before and after the point.
func digitsOf(key int64) (whole, fraction string) {
	double := math.Copysign(math.Float64frombits(uint64(max(key, -key))), float64(key))
	whole, fraction, _ = strings.Cut(strconv.FormatFloat(double, 'f', -1, 64), ".")
	return whole, fraction
}

// placesOf returns the most decimal places that any of some doubles has.
func placesOf(keys []packed) (places int) {
	const surestDigits = 15
	for key := range union(keys) {
		whole, fraction := digitsOf(key)
		places = max(places, len(fraction))
		if len(whole) > surestDigits { // or it would pass for an exact integer
			places = max(places, 1)
		}
	}
	return places
}

// counted sets z to the integer that stands for one of the group's packed values.
func (g *Group) counted(z *big.Int, value int64) *big.Int {
	if !g.ofDouble {
		return z.SetInt64(value)
	}
	whole, fraction := digitsOf(value)
	z.SetString(whole+fraction+strings.Repeat("0", g.Places-len(fraction)), 10)
	return z
}

// Unscaled returns a value or a figure of the group in the field's own units; see Places. For nil, its Float is nil.
func (g *Group) Unscaled(counted *big.Float) Real {
	if counted == nil || g.Places == 0 {
		return Real{counted}
	}
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(g.Places)), nil)
	return Real{new(big.Float).SetPrec(float64Precision).Quo(counted, new(big.Float).SetInt(scale))}
}

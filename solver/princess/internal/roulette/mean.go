package roulette

import (
	"math"
	"slices"
)

// Passes have a long tail: most fall a little short, and a few make up for it. With too few of them,
// or too wide a spread, that tail has not been seen, and the error would come out too small.
const (
	fewestPasses       = 20
	widestTrustedError = 0.2
)

// Mean returns the mean of some passes and its standard error, or zeros if that error cannot be trusted.
func Mean(passes []float64) (mean, standardError float64) {
	if len(passes) < fewestPasses {
		return 0, 0
	}
	largest, n := slices.Max(passes), float64(len(passes))
	if largest == 0 || math.IsInf(largest, 0) {
		return 0, 0
	}
	for _, pass := range passes {
		mean += pass / n
	}
	var squares float64 // of shares of the mean, whose own square may overflow
	for _, pass := range passes {
		squares += (pass/mean - 1) * (pass/mean - 1)
	}
	relativeError := math.Sqrt(squares / (n - 1) / n)
	if relativeError > widestTrustedError {
		return 0, 0
	}
	return mean, mean * relativeError
}

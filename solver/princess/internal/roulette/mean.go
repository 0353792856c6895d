package roulette

import "math"

// Passes have a long tail: most fall a little short, and a few make up for it. With too few of them,
// or too wide a spread, that tail has not been seen, and the error would come out too small.
const (
	fewestPasses       = 24
	widestTrustedError = 0.2
)

// Pass is one estimate of the groups, times its size. It is infinite if the numbers have overflowed.
type Pass struct{ Size, Groups float64 }

// Mean returns the estimate from some passes and its standard error, or zeros if that error cannot be trusted.
func Mean(passes []Pass) (mean, standardError float64) {
	var all Pass
	for _, pass := range passes {
		all.Size += pass.Size
		all.Groups += pass.Groups
	}
	if len(passes) < fewestPasses || all.Groups == 0 || math.IsInf(all.Groups, 0) {
		return 0, 0
	}
	var squares float64 // of shares, as those of the groups may overflow
	for _, pass := range passes {
		share := pass.Size / all.Size
		surplus := pass.Groups/all.Groups - share
		squares += surplus * surplus / (1 - share) // the pass has drawn the mean toward itself
	}
	relativeError := math.Sqrt(squares)
	if relativeError > widestTrustedError {
		return 0, 0
	}
	mean = all.Groups / all.Size
	return mean, mean * relativeError
}

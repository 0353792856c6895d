package princess

import "math"

// The costs here only choose among exact methods, so an error costs time and never an answer.

// growth is the factor by which the polyominoes multiply with each further cell.
const growth = 4.0626

// polyominoes estimates the number of fixed polyominoes of a size.
func polyominoes(size int) float64 {
	return 0.3 * math.Pow(growth, float64(size)) / float64(size)
}

// connectedSets estimates the number of groups of a size on a board, whatever their letters.
func connectedSets(height, width, size int) float64 {
	cells, extent := float64(height*width), math.Pow(float64(size), 0.68)
	// The places for a shape of the mean extent along a side, smoothed, since some shapes are slimmer.
	places := func(side int) float64 {
		spare := float64(side) + 1 - extent
		return max(spare, 0) + 0.6*math.Log1p(math.Exp(-math.Abs(spare)/0.6))
	}
	// In a strip they multiply more slowly, down to not at all in a single row.
	inStrip := cells * math.Pow(growth-(growth-1)/float64(min(height, width)), float64(size))
	return min(polyominoes(size)*places(height)*places(width), inStrip, binomial(height*width, size))
}

func binomial(n, k int) float64 {
	logFactorial := func(n int) float64 {
		value, _ := math.Lgamma(float64(n + 1))
		return value
	}
	return math.Exp(logFactorial(n) - logFactorial(k) - logFactorial(n-k))
}

// maxLevels is the depth by which a walk has either died out or become hopeless.
const maxLevels = 64

// walkLevels estimates the nodes at each depth of a walk that no Y cuts short.
func walkLevels(height, width, size int) []float64 {
	levels := make([]float64, min(size, maxLevels))
	for i := range levels {
		levels[i] = connectedSets(height, width, i+1)
	}
	if len(levels) == size {
		levels[size-1] /= 8 // the last cell is counted without being tried
	}
	return levels
}

// walkCost estimates the nanoseconds of a walk on a board whose cells are Y at that rate, independently.
func walkCost(levels []float64, maxY int, yRate float64) float64 {
	const perNode = 35
	var nodes float64
	alive := 1.0   // the chance that the cells before this one hold at most maxY Y
	atLimit := 0.0 // and exactly that many
	for depth, level := range levels {
		nodes += level * alive
		if depth == maxY {
			atLimit = math.Pow(yRate, float64(maxY))
		}
		if depth >= maxY {
			alive = max(0, alive-atLimit*yRate)
			atLimit *= (1 - yRate) * float64(depth+1) / float64(depth+1-maxY)
		}
	}
	return perNode * nodes
}

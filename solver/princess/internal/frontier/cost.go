package frontier

import "math"

// states estimates the number of frontiers in a column, from above.
func states(width int) float64 {
	return 1.6 * math.Pow(3, float64(width)) / math.Pow(float64(width), 1.1)
}

// AutomatonCost estimates the nanoseconds that NewAutomaton takes, the bytes that it keeps, and those it needs at its peak.
func AutomatonCost(width int) (build float64, kept, peak int64) {
	all := float64(width) * states(width)
	return 250 * all, int64(16 * all), int64(80 * all)
}

// Cost estimates the nanoseconds of a sweep, given the automaton.
func Cost(length, width, size, minS int) float64 {
	cells := length * width
	rows := 1 + float64(min(size, cells-size))/2.5
	limbs := 1 + float64(min(cells, 2*size)/70)
	words := rows * float64(1+min(minS, size-minS)) * limbs
	return 500 + float64(cells)*states(width)*(40+words)
}

// Bytes estimates the memory of a sweep, given the automaton. It was fitted on sides from 4 to 12.
func Bytes(length, width, size, minS int) int64 {
	const looks = 32
	cells, w, k := float64(length*width), float64(width), float64(size)
	var most float64 // words in a column of a typical block
	for look := range looks {
		decided := cells * float64(look) / looks
		// A typical frontier has cost some cells, left some out, and needs some more to join its pieces.
		fewest := max(1.1*w, k-(cells-decided))
		taken := min(decided-0.7*w, k-0.3*w)
		if taken >= fewest {
			bits := min(0.85*decided, 2*taken, log2Binomial(decided, max(fewest, decided/2))) - 1.5*w
			most = max(most, (taken-fewest+1)*limbsFor(bits))
		}
	}
	words := max(most, 1) * float64(1+min(minS, size-minS))
	return int64(2 * states(width) * (blockBytes + 8*words))
}

// limbsFor allows for the spare bits of a lone limb.
func limbsFor(bits float64) float64 {
	if bits < 57 {
		return 1
	}
	return math.Ceil(bits / limbBits)
}

func log2Binomial(n, k float64) float64 {
	logFactorial := func(n float64) float64 {
		value, _ := math.Lgamma(n + 1)
		return value
	}
	return (logFactorial(n) - logFactorial(k) - logFactorial(n-k)) / math.Ln2
}

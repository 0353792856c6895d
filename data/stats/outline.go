package stats

import "math/big"

// A Bin takes some sixty bytes, so the groups of a field other than the answer share this many.
const (
	mostBins  = 500_000
	leastBins = 200 // of one group
)

// outline returns a histogram of about g.room bins at most. If the values are more, a bin takes in those since the last.
// It then ends wherever the count passes one of some equal steps, among which are all the percentiles, so those stay exact.
// It also spans at most one such step of the range, so that a long tail keeps its shape.
func (g *Group) outline(total int64) (bins []Bin) {
	var distinct, least, most int64
	for value := range union(g.values) {
		if distinct == 0 {
			least = value
		}
		most = value
		distinct++
	}
	steps := g.room / leastBins * 100
	widest := uint64(most-least) / uint64(steps)
	var seen, first int64
	var lasts []int64 // of each bin
	hasEnded := true
	for value, count := range union(g.values) {
		if hasEnded || uint64(value-first) > widest {
			bins, lasts = append(bins, Bin{}), append(lasts, 0)
			first = value
		}
		bin := &bins[len(bins)-1]
		lasts[len(bins)-1] = value
		bin.Count += count
		passesStep := (seen+count)*steps/total > seen*steps/total
		hasEnded = distinct <= g.room || value == least || passesStep
		seen += count
	}
	for i, last := range lasts {
		bins[i].Value = g.counted(new(big.Int), last)
	}
	return bins
}

// countInto returns how many of the values fall in each bin of a histogram that holds them all.
func countInto(bins []Bin, lists []packed) []int64 {
	counts := make([]int64, len(bins))
	i := 0
	for value, count := range union(lists) {
		for bins[i].Value.Int64() < value {
			i++
		}
		counts[i] += count
	}
	return counts
}

// Package chart draws histograms in the terminal.
package chart

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data/stats"
)

const (
	maxLines     = 20
	defaultWidth = 80
	longestBar   = 60
	margins      = len("  " + "  100.0% ")
)

// bucket holds the whole numbers from first to last.
type bucket struct {
	first, last *big.Int
	weight      float64
}

// Histogram draws one or more bins, whose values must rise, in at most 20 lines that fit width columns (0 means 80).
// Each line has a value as name spells it, or a range of values where there are many, its share and a bar.
func Histogram(bins []stats.Bin, width int, name func(*big.Int) string) string {
	buckets := bucketsOf(bins)
	var labels []string
	var labelWidth int
	var total, heaviest float64
	for _, b := range buckets {
		label := strings.Join(slices.Compact([]string{name(b.first), name(b.last)}), "..")
		labels, labelWidth = append(labels, label), max(labelWidth, len(label))
		total += b.weight
		heaviest = max(heaviest, b.weight)
	}
	room := max(0, min(longestBar, cmp.Or(width, defaultWidth)-margins-labelWidth))
	var text strings.Builder
	for i, b := range buckets {
		line := fmt.Sprintf("  %*s  %6s %s", labelWidth, labels[i], Share(b.weight/total), bar(b.weight/heaviest, room))
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

// Share formats a fraction as a percentage. It rounds nothing to none or to all.
func Share(fraction float64) string {
	switch {
	case fraction == 0:
		return "0%"
	case fraction == 1:
		return "100%"
	case fraction < 0.0005:
		return "<0.1%"
	case fraction >= 0.9995:
		return ">99.9%"
	}
	return fmt.Sprintf("%.1f%%", 100*fraction)
}

// bucketsOf gives a few scattered values a line each. Otherwise buckets are equally wide, and gaps show.
func bucketsOf(bins []stats.Bin) []bucket {
	start, step, count := roundSteps(bins[0].Value, bins[len(bins)-1].Value)
	var buckets []bucket
	if len(bins) <= maxLines && step.BitLen() > 1 {
		for _, bin := range bins {
			buckets = append(buckets, bucket{bin.Value, bin.Value, float64(bin.Count)})
		}
		return buckets
	}
	for range count {
		next := new(big.Int).Add(start, step)
		b := bucket{first: start, last: new(big.Int).Sub(next, big.NewInt(1))}
		for ; len(bins) > 0 && bins[0].Value.Cmp(next) < 0; bins = bins[1:] {
			b.weight += float64(bins[0].Count)
		}
		buckets, start = append(buckets, b), next
	}
	return buckets
}

// roundSteps finds the smallest round step whose multiples cut least..most into at most maxLines buckets.
func roundSteps(least, most *big.Int) (start, step *big.Int, count int) {
	for power := big.NewInt(1); ; power.Mul(power, big.NewInt(10)) {
		for _, digit := range []int64{1, 2, 3, 4, 5} {
			step = new(big.Int).Mul(power, big.NewInt(digit))
			first, last := new(big.Int).Div(least, step), new(big.Int).Div(most, step)
			if last.Sub(last, first).Cmp(big.NewInt(maxLines)) < 0 {
				return first.Mul(first, step), step, int(last.Int64()) + 1
			}
		}
	}
}

// bar is fraction of room columns long, in eighths of a column. Any weight at all shows.
func bar(fraction float64, room int) string {
	if fraction == 0 || room == 0 {
		return ""
	}
	eighths := max(1, int(math.Round(fraction*float64(room)*8)))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// Spark draws bins, whose values must rise and lie from least to most, as one line of width columns.
// Lines that share the three can be compared.
func Spark(bins []stats.Bin, least, most *big.Int, width int) string {
	span := new(big.Int).Sub(most, least)
	step := span.Div(span, big.NewInt(int64(width)))
	step.Add(step, big.NewInt(1))
	weights := make([]float64, width)
	var column big.Int
	for _, bin := range bins {
		weights[column.Div(column.Sub(bin.Value, least), step).Int64()] += float64(bin.Count)
	}
	heights, heaviest := []rune(" ▁▂▃▄▅▆▇█"), slices.Max(weights)
	line := []rune(strings.Repeat(" ", width))
	for i, weight := range weights {
		if weight > 0 {
			line[i] = heights[max(1, int(math.Round(8*weight/heaviest)))]
		}
	}
	return string(line)
}

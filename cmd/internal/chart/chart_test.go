package chart

import (
	"fmt"
	"math/big"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/boardmill/boardmill/data/stats"
	"pgregory.net/rapid"
)

func bin(value, count int64) stats.Bin { return stats.Bin{Value: big.NewInt(value), Count: count} }

func ExampleHistogram() {
	fmt.Print(Histogram([]stats.Bin{bin(9, 1), bin(10, 6000), bin(12, 2000)}, 30, (*big.Int).String))
	// Output:
	// 9   <0.1% ▏
	//   10   75.0% █████████████████
	//   11      0%
	//   12   25.0% █████▋
}

func anyBins(t *rapid.T) []stats.Bin {
	scale := new(big.Int).Lsh(big.NewInt(1), rapid.SampledFrom([]uint{0, 0, 5, 70, 300}).Draw(t, "scale"))
	value := new(big.Int)
	var bins []stats.Bin
	for _, gap := range rapid.SliceOfN(rapid.Int64Range(1, 9), 1, 200).Draw(t, "gaps") {
		value = new(big.Int).Add(value, new(big.Int).Mul(scale, big.NewInt(gap)))
		bins = append(bins, stats.Bin{Value: value, Count: gap})
	}
	return bins
}

func TestHistogramFitsTheWindow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(32, 200).Draw(t, "width")
		text := Histogram(anyBins(t), width, func(value *big.Int) string { return fmt.Sprintf("%.4g", new(big.Float).SetInt(value)) })
		lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		if len(lines) > maxLines {
			t.Fatalf("%d lines:\n%s", len(lines), text)
		}
		for _, line := range lines {
			if utf8.RuneCountInString(line) > width {
				t.Fatalf("wider than %d:\n%s", width, text)
			}
		}
	})
}

func TestBucketsAreEquallyWideAndHoldTheirValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bins := anyBins(t)
		buckets := bucketsOf(bins)
		width := new(big.Int).Sub(buckets[0].last, buckets[0].first)
		held := 0
		for _, b := range buckets {
			var want float64
			for _, bin := range bins {
				if b.first.Cmp(bin.Value) <= 0 && bin.Value.Cmp(b.last) <= 0 {
					want += float64(bin.Count)
					held++
				}
			}
			if b.weight != want || new(big.Int).Sub(b.last, b.first).Cmp(width) != 0 {
				t.Fatalf("%v..%v weighs %v, want %v and a span of %v", b.first, b.last, b.weight, want, width)
			}
		}
		if held != len(bins) {
			t.Fatalf("buckets hold %d of %d values", held, len(bins))
		}
	})
}

func TestSparkPlacesValuesOnTheSharedScale(t *testing.T) {
	bins := []stats.Bin{bin(14, 1), bin(16, 500), bin(17, 500), bin(19, 500)}
	if got, want := Spark(bins, big.NewInt(10), big.NewInt(19), 5), "  ▁█▄"; got != want {
		t.Errorf("drew %q, want %q", got, want)
	}
}

package chart

import (
	"math/big"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func ExampleHistogram() {
	bins := []Bin{{big.NewInt(9), 1}, {big.NewInt(10), 6000}, {big.NewInt(12), 2000}}
	if err := Histogram(os.Stdout, bins, 30); err != nil {
		panic(err)
	}
	// Output:
	// 9   <0.1% ▏
	//   10   75.0% █████████████████
	//   11      0%
	//   12   25.0% █████▋
}

func anyBins(t *rapid.T) []Bin {
	scale := new(big.Int).Lsh(big.NewInt(1), rapid.SampledFrom([]uint{0, 0, 5, 70, 300}).Draw(t, "scale"))
	value := new(big.Int)
	var bins []Bin
	for _, gap := range rapid.SliceOfN(rapid.Int64Range(1, 9), 1, 200).Draw(t, "gaps") {
		value = new(big.Int).Add(value, new(big.Int).Mul(scale, big.NewInt(gap)))
		bins = append(bins, Bin{value, float64(gap)})
	}
	return bins
}

func TestHistogramFitsTheWindow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(24, 200).Draw(t, "width")
		var text strings.Builder
		if err := Histogram(&text, anyBins(t), width); err != nil {
			t.Fatal(err)
		}
		lines := strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")
		if len(lines) > maxLines {
			t.Fatalf("%d lines:\n%s", len(lines), &text)
		}
		for _, line := range lines {
			if utf8.RuneCountInString(line) > width {
				t.Fatalf("wider than %d:\n%s", width, &text)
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
					want += bin.Weight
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

func TestNoWeightDrawsNothing(t *testing.T) {
	for _, bins := range [][]Bin{nil, {{big.NewInt(1), 0}}} {
		var text strings.Builder
		if err := Histogram(&text, bins, 0); err != nil || text.Len() > 0 {
			t.Errorf("drew %q, %v", &text, err)
		}
	}
}

func TestSparkPlacesValuesOnTheSharedScale(t *testing.T) {
	bins := []Bin{{big.NewInt(14), 1}, {big.NewInt(16), 500}, {big.NewInt(17), 500}, {big.NewInt(19), 500}}
	if got, want := Spark(bins, big.NewInt(10), big.NewInt(19), 5), "  ▁█▄"; got != want {
		t.Errorf("drew %q, want %q", got, want)
	}
}

package figure

import (
	"math"
	"math/big"
	"strings"
	"testing"
)

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		axis      Axis
		low, high float64
		want      string
	}{
		{Axis{}, -1, 59, "0 10 20 30 40 50"},
		{Axis{Whole: true}, 0.8, 2.2, "1 2"},
		{Axis{Unit: Percent}, 0, 0.31, "0% 0.05% 0.1% 0.15% 0.2% 0.25% 0.3%"},
		{Axis{Marks: []float64{8, 16, 64}}, 6, 66, "8 16 64"},
		{Axis{Marks: []float64{1, 2, 300}}, 0, 310, "0 50 100 150 200 250 300"},
		{Axis{Log: true}, 0, 6.5, "0 10 100 1000 10,000 100,000 10⁶"},
		{Axis{Log: true, Unit: Microseconds}, 2.5, 6.1, "1_ms 3_ms 10_ms 30_ms 100_ms 300_ms 1_s"},
		{Axis{Log: true}, 395, 1210, "10⁴⁰⁰ 10⁶⁰⁰ 10⁸⁰⁰ 10¹⁰⁰⁰ 10¹²⁰⁰"},
		{Axis{Names: strings.Fields("11111222223333344444 a b 11111222223 c")}, -0.5, 4.5, "11111222…333344444 a b 11111222223 c"},
	} {
		var labels []string
		for _, tick := range c.axis.ticks(c.low, c.high, room{length: 400, ticks: 8}) {
			labels = append(labels, strings.ReplaceAll(tick.Label, "\u00a0", "_"))
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("%+v from %v to %v: %s, want %s", c.axis, c.low, c.high, got, c.want)
		}
	}
}

func TestACoordinateIsWrittenAsItsValue(t *testing.T) {
	for text, want := range map[string]string{"0": "0", "0.08": "0.08", "52.747": "52.7", "65120.4": "65,120", "2.5e7": "2.5×10⁷", "3e999": "3×10⁹⁹⁹"} {
		value, _ := new(big.Float).SetString(text)
		for _, axis := range []Axis{{Log: true}, {}} {
			if at := axis.At(value); !math.IsInf(at, 0) && axis.format(at) != want {
				t.Errorf("%s on %+v is written %s, want %s", text, axis, axis.format(at), want)
			}
		}
	}
}

func TestBarsHoldEquallyManyWholeNumbers(t *testing.T) {
	h := Histogram{Low: 3, High: 996}
	for value := range 1000 {
		h.Solved = append(h.Solved, Mass{float64(value), 1})
	}
	for _, height := range h.Binning().percentages(h.Solved, 1000) {
		if math.Abs(height-2) > 1e-9 {
			t.Fatalf("an even spread has a bar of %v%%, want 2%%", height)
		}
	}
}

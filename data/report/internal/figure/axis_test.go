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
		{Axis{Log: true}, 0, 6.5, "0 10 100 1,000 10,000 100,000 10⁶"},
		{Axis{Log: true, Unit: Microseconds}, 2.5, 6.1, "1_ms 3_ms 10_ms 30_ms 100_ms 300_ms 1_s"},
		{Axis{Log: true}, 395, 1210, "10⁴⁰⁰ 10⁶⁰⁰ 10⁸⁰⁰ 10¹⁰⁰⁰ 10¹²⁰⁰"},
		{Axis{Names: strings.Fields("11111222223333344444 a b 1122 c")}, -0.5, 4.5, "11111222…333344444 a b 1122 c"},
	} {
		var labels []string
		for _, tick := range c.axis.ticks(c.low, c.high, room{length: 280, vertical: true}) {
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
	h := NewHistogram(Axis{Whole: true}, []float64{3, 996}, 1000, false)
	if h.Start != -0.5 || h.Step != 20 || len(h.Bars) != 50 {
		t.Errorf("%d bars of %v from %v, want 50 of 20 from -0.5", len(h.Bars), h.Step, h.Start)
	}
}

package report

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/data/stats"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// decimals is the decimal places that a sample's interval calls for, and that show a fraction that has no interval.
func (s *sample) decimals() int {
	if margin := s.margin(); s.Places == 0 || margin.Float != nil && margin.Float.Sign() > 0 {
		return margin.Decimals()
	}
	return min(s.Places, s.mean().Decimals()+2)
}

// realText is the figure's Text, with its thousands parted like those of the counts beside it.
func realText(r stats.Real, decimals int) string {
	text := r.Text(decimals)
	digits, _, _ := strings.Cut(text, ".")
	if whole, err := strconv.ParseInt(digits, 10, 64); err == nil && whole != 0 {
		return humanize.Comma(whole) + text[len(digits):]
	}
	return text
}

const estimateNote = "≈ marks an estimate: a mean that counts the unsolved boards by their estimates."

func meanText(s *sample) string {
	if s.IsEstimated() {
		return "≈\u00a0" + realText(s.mean(), s.decimals())
	}
	return atLeast(s.MeanIsBound()) + realText(s.mean(), s.decimals())
}

func marginText(s *sample) string {
	if s.MeanIsBound() {
		return "-"
	}
	return realText(s.margin(), s.decimals())
}

func spreadText(s *sample) string {
	sd := s.Unscaled(s.StdDev.Float)
	return realText(sd, max(sd.Decimals(), min(s.decimals(), 2)))
}

func boundsText(s *sample) string {
	if s.Solved == s.Boards {
		return meanText(s)
	}
	width := stats.Real{Float: new(big.Float).Sub(s.MeanUpperBound.Float, s.MeanLowerBound.Float)}
	decimals := max(1, s.decimals(), width.Decimals()-1) // or a narrow range would look like a point
	return realText(s.MeanLowerBound, decimals) + " to " + realText(s.MeanUpperBound, decimals)
}

// percentileText is exact for an integer below a billion, and has four digits of a fraction. It is "-" for none.
func percentileText(g *stats.Group, percent int) string {
	value := stats.Real{Float: quantile(g, percent)}
	return atLeast(g.PercentileIsBound(percent)) + realText(value, min(g.Places, value.Decimals()+2))
}

func atLeast(isBound bool) string {
	if isBound {
		return "≥\u00a0"
	}
	return ""
}

func whole(count int64) string { return strconv.FormatInt(count, 10) }

// exactReal is a cell of a CSV file: every digit that is known, or nothing.
func exactReal(value *big.Float) string {
	if value == nil {
		return ""
	}
	text, _ := stats.Real{Float: value}.MarshalJSON() // a number cannot fail
	return string(text)
}

func countOf(count int64, noun string) string {
	return humanize.Comma(count) + " " + english.PluralWord(int(min(count, 2)), noun, "")
}

func outOf(some, all int64) string { return humanize.Comma(some) + " of " + humanize.Comma(all) }

func capitalized(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

package report

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/data/stats"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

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

package stats

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/big"
	"slices"

	"github.com/boardmill/boardmill/solver"
)

type summaryJSON struct {
	Puzzle   solver.Puzzle `json:"puzzle"`
	Of       string        `json:"of,omitempty"`
	Boards   int64         `json:"boards"`
	Planned  int64         `json:"planned"`
	Finished bool          `json:"finished"`
}

type groupJSON struct {
	Key map[string]any `json:"key"`
	figures
}

// figures is what JSON and CSV both say of a group. Its numbers are a *big.Int, a Real or nil.
type figures struct {
	Boards     int64    `json:"boards"`
	Solved     int64    `json:"solved"`
	Timeout    int64    `json:"timeout"`
	Failed     int64    `json:"failed"`
	Min        any      `json:"min"`
	Max        any      `json:"max"`
	Mean       Real     `json:"mean"`
	Margin     Real     `json:"mean_margin"`
	LowerBound Real     `json:"mean_lower_bound"`
	UpperBound Real     `json:"mean_upper_bound"`
	StdDev     Real     `json:"stddev"`
	P1         any      `json:"p1"`
	P5         any      `json:"p5"`
	P25        any      `json:"p25"`
	Median     any      `json:"median"`
	P75        any      `json:"p75"`
	P95        any      `json:"p95"`
	P99        any      `json:"p99"`
	Count      int64    `json:"count"`
	AtLeast    []string `json:"at_least"` // the keys of the figures that are only lower bounds

	MeanEstimate       Real `json:"mean_estimate"`
	MeanEstimateMargin Real `json:"mean_estimate_margin"`
}

// MarshalJSON returns the document of WriteJSON.
func (s *Summary) MarshalJSON() ([]byte, error) {
	var document bytes.Buffer
	err := s.WriteJSON(&document)
	return bytes.TrimSpace(document.Bytes()), err
}

// WriteJSON writes the line that "boardmill stats --json" prints. A figure that does not exist is null.
// The histograms may have millions of bins, so they are never held as text.
func (s *Summary) WriteJSON(w io.Writer) error {
	out := bufio.NewWriter(w)
	openList(out, summaryJSON{s.Puzzle, s.Of, s.Boards, s.Planned, s.Finished()}, "groups")
	for i := range s.Groups {
		if i > 0 {
			_ = out.WriteByte(',')
		}
		s.writeGroup(out, &s.Groups[i])
	}
	_, _ = out.WriteString("]}\n")
	return out.Flush() // it returns the first error of any write
}

func (s *Summary) writeGroup(out *bufio.Writer, g *Group) {
	openList(out, groupJSON{s.keyOf(g), g.figures()}, "histogram")
	comma := ""
	writeBin := func(value any, count int64) {
		_, _ = fmt.Fprintf(out, `%s{"value":%s,"count":%d}`, comma, jsonOf(value), count)
		comma = ","
	}
	for value, count := range g.everyValue {
		writeBin(g.exact(value), count)
	}
	for _, text := range slices.Sorted(maps.Keys(g.Texts)) {
		writeBin(text, g.Texts[text])
	}
	_, _ = out.WriteString("]}")
}

// openList starts an object with one more key, whose value is a list.
func openList(out *bufio.Writer, object any, key string) {
	_, _ = fmt.Fprintf(out, `%s,%q:[`, bytes.TrimSuffix(jsonOf(object), []byte("}")), key)
}

func jsonOf(value any) []byte {
	text, _ := json.Marshal(value) // a summary holds only text and finite numbers
	return text
}

func (s *Summary) keyOf(g *Group) map[string]any {
	key := make(map[string]any, len(s.By))
	for i, name := range s.By {
		key[name] = g.Key[i]
	}
	if slices.Contains(s.By, "size") && g.Setting != nil { // programs read a size as two numbers
		key["height"], key["width"] = g.Setting.Height, g.Setting.Width
	}
	return key
}

func (g *Group) figures() figures {
	f := figures{
		Boards: g.Boards, Solved: g.Solved, Timeout: g.Timeout, Failed: g.Failed, Count: g.Count(), AtLeast: []string{},
		Mean: g.Unscaled(g.Mean.Float), Margin: g.Unscaled(g.Margin.Float), StdDev: g.Unscaled(g.StdDev.Float),
		LowerBound: g.MeanLowerBound, UpperBound: g.MeanUpperBound,
		MeanEstimate: g.MeanEstimate, MeanEstimateMargin: g.MeanEstimateMargin,
	}
	if g.MeanIsBound() {
		f.AtLeast = append(f.AtLeast, "mean")
	}
	percentile := func(key string) any {
		if g.PercentileIsBound(percentiles[key]) {
			f.AtLeast = append(f.AtLeast, key)
		}
		return g.exact(g.Percentile(percentiles[key]))
	}
	f.Min, f.P1, f.P5 = percentile("min"), percentile("p1"), percentile("p5")
	f.P25, f.Median, f.P75 = percentile("p25"), percentile("median"), percentile("p75")
	f.P95, f.P99, f.Max = percentile("p95"), percentile("p99"), percentile("max")
	return f
}

// exact returns one of the group's values with every digit.
func (g *Group) exact(counted *big.Int) any {
	switch {
	case counted == nil:
		return nil
	case g.Places > 0:
		return g.Unscaled(new(big.Float).SetInt(counted))
	}
	return counted
}

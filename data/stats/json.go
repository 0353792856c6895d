package stats

import (
	"encoding/json"
	"math/big"

	"github.com/boardmill/boardmill/solver"
)

type summaryJSON struct {
	Puzzle   solver.Puzzle `json:"puzzle"`
	Boards   int64         `json:"boards"`
	Planned  int64         `json:"planned"`
	Finished bool          `json:"finished"`
	Groups   []groupJSON   `json:"groups"`
}

type groupJSON struct {
	Key        map[string]any `json:"key"`
	Boards     int64          `json:"boards"`
	Solved     int64          `json:"solved"`
	Timeout    int64          `json:"timeout"`
	Failed     int64          `json:"failed"`
	Min        *big.Int       `json:"min"`
	Max        *big.Int       `json:"max"`
	Mean       Real           `json:"mean"`
	Margin     Real           `json:"mean_margin"`
	LowerBound Real           `json:"mean_lower_bound"`
	UpperBound Real           `json:"mean_upper_bound"`
	StdDev     Real           `json:"stddev"`
	P1         *big.Int       `json:"p1"`
	P5         *big.Int       `json:"p5"`
	P25        *big.Int       `json:"p25"`
	Median     *big.Int       `json:"median"`
	P75        *big.Int       `json:"p75"`
	P95        *big.Int       `json:"p95"`
	P99        *big.Int       `json:"p99"`
	Histogram  []Bin          `json:"histogram"`
}

// MarshalJSON returns the document that "boardmill stats --json" prints. A figure that does not exist is null.
func (s *Summary) MarshalJSON() ([]byte, error) {
	groups := make([]groupJSON, len(s.Groups))
	for i := range s.Groups {
		g := &s.Groups[i]
		key := make(map[string]any, len(s.By))
		for column, name := range s.By {
			key[name] = g.Key[column]
		}
		groups[i] = groupJSON{
			Key: key, Boards: g.Boards, Solved: g.Solved, Timeout: g.Timeout, Failed: g.Failed,
			Min: g.Percentile(0), Max: g.Percentile(100), Mean: g.Mean, Margin: g.Margin,
			LowerBound: g.MeanLowerBound, UpperBound: g.MeanUpperBound, StdDev: g.StdDev,
			P1: g.Percentile(1), P5: g.Percentile(5), P25: g.Percentile(25), Median: g.Percentile(50),
			P75: g.Percentile(75), P95: g.Percentile(95), P99: g.Percentile(99),
			Histogram: append([]Bin{}, g.Histogram...),
		}
	}
	return json.Marshal(summaryJSON{s.Puzzle, s.Boards, s.Planned, s.Boards == s.Planned, groups})
}

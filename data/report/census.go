package report

import (
	"context"
	"math"
	"math/big"

	"github.com/boardmill/boardmill/data/stats"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

const (
	censusSide  = 5
	censusCells = censusSide * censusSide
	maxCensuses = 8 // each takes a moment
)

// censuses holds the exact distributions of 5x5 princess boards.
type censuses map[princess.Rule][]princess.CensusBin

func ruleOf(s *gen.Setting) princess.Rule { return princess.Rule{GroupSize: s.GroupSize, MinS: s.MinS} }

func hasCensus(s *gen.Setting) bool {
	return s.Puzzle == solver.Princess && s.Height == censusSide && s.Width == censusSide
}

// takeCensuses covers the rules of the samples, in their order, as far as maxCensuses goes.
func (s *study) takeCensuses(ctx context.Context, samples []*sample) (censuses, error) {
	taken := censuses{}
	for _, one := range samples {
		rule := ruleOf(one.Setting)
		if hasCensus(one.Setting) && taken[rule] == nil && len(taken) < maxCensuses {
			bins, err := princess.Census(ctx, rule)
			if err != nil {
				return nil, err
			}
			taken[rule] = bins
		}
	}
	return taken, nil
}

// chance is the probability of an answer. An answer may have several, which add up.
type chance struct {
	answer      int64
	probability float64
}

// expected returns the distribution that a sample was drawn from, or nil unless the censuses cover all its settings.
func (s *study) expected(of *sample) (chances []chance) {
	// For each rule, the chance of drawing one given board, by its number of S.
	var rules []princess.Rule
	weights := map[princess.Rule]*[censusCells + 1]float64{}
	for _, member := range of.members {
		rule := ruleOf(member.Setting)
		if !hasCensus(member.Setting) || s.census[rule] == nil || of.Solved == 0 {
			return nil
		}
		if weights[rule] == nil {
			rules, weights[rule] = append(rules, rule), new([censusCells + 1]float64)
		}
		rate, weight := sRateOf(member), float64(member.Solved)/float64(of.Solved)
		for k := range weights[rule] {
			weights[rule][k] += weight * math.Pow(rate, float64(k)) * math.Pow(1-rate, float64(censusCells-k))
		}
	}
	for _, rule := range rules {
		for _, bin := range s.census[rule] {
			c := chance{answer: bin.Answer}
			for k, weight := range weights[rule] {
				c.probability += weight * float64(bin.BoardsByS[k])
			}
			chances = append(chances, c)
		}
	}
	return chances
}

// sRateOf gives the user's own boards, which have no s-rate, their share of S.
func sRateOf(one *sample) float64 {
	if one.isOwn() && one.of(sCellsField).Count() > 0 {
		sCells, _ := one.of(sCellsField).Mean.Float.Float64()
		return min(1, sCells/censusCells)
	}
	return float64(one.Setting.SRate) / 1e6
}

// censusMean is the exact mean of the distribution that a sample was drawn from, where that is known.
func (s *study) censusMean(of *sample) stats.Real {
	chances := s.expected(of)
	if chances == nil {
		return stats.Real{}
	}
	var mean float64
	for _, c := range chances {
		mean += float64(c.answer) * c.probability
	}
	return stats.Real{Float: big.NewFloat(mean)}
}

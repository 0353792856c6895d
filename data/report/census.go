package report

import (
	"context"
	"math"

	"github.com/boardmill/boardmill/gen"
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
	return s.GroupSize > 0 && s.Height == censusSide && s.Width == censusSide
}

// takeCensuses covers the rules of the samples, in their order, as far as maxCensuses goes.
func takeCensuses(ctx context.Context, samples []*sample) (censuses, error) {
	taken := censuses{}
	for _, s := range samples {
		if rule := ruleOf(&s.setting); hasCensus(&s.setting) && taken[rule] == nil && len(taken) < maxCensuses {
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
// The user's own boards have no s-rate, so theirs is the share of S in the sample.
func (s *study) expected(of *sample) (chances []chance) {
	// For each rule, the chance of drawing one given board, by its number of S.
	var rules []princess.Rule
	weights := map[princess.Rule]*[censusCells + 1]float64{}
	for _, part := range of.parts {
		rule := ruleOf(&part.setting)
		if !hasCensus(&part.setting) || s.census[rule] == nil || of.Solved == 0 {
			return nil
		}
		if weights[rule] == nil {
			rules, weights[rule] = append(rules, rule), new([censusCells + 1]float64)
		}
		rate := float64(part.setting.SRate) / million
		if s.isImported() {
			rate = min(1, float64(part.sCells)/float64(censusCells*part.Boards))
		}
		for k := range weights[rule] {
			weights[rule][k] += float64(part.Solved) / float64(of.Solved) * math.Pow(rate, float64(k)) * math.Pow(1-rate, float64(censusCells-k))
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

func meanOf(chances []chance) (mean float64) {
	for _, c := range chances {
		mean += float64(c.answer) * c.probability
	}
	return mean
}

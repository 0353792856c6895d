package report

import (
	"math/big"

	"github.com/boardmill/boardmill/data/stats"
	"github.com/boardmill/boardmill/gen"
)

// sample is the stored boards of a setting, in whichever runs, or of several settings.
// The user's own boards make one for each shape.
type sample struct {
	*stats.Group           // of the report's subject
	members      []*sample // a sample for each setting
	pooled       map[string]*stats.Group

	// Only a sample of one setting has these. There may be 100,000, so they are no maps.
	values   []gen.Value // by the flag's place
	byStatus []statusGroup
}

// statusGroup describes a field over the boards of one status.
type statusGroup struct {
	field string
	*stats.Group
}

func pool(members []*sample) *sample {
	if len(members) == 1 {
		return members[0]
	}
	groups := make([]stats.Group, len(members))
	for i, member := range members {
		groups[i] = *member.Group
	}
	return &sample{Group: new(stats.Pool(groups...)), members: members}
}

// isOwn reports whether the boards of a sample of one setting are the user's own: their setting, which comes first, is null.
func (s *sample) isOwn() bool { return s.Key[0] == nil }

// hasEffort is false at the judge's size, where boards are not timed and nodes do not say how hard one is.
func (s *sample) hasEffort() bool { return !s.Setting.JudgeSize() }

// isEstimated reports whether there are unsolved boards, and all of them have estimates.
func (s *sample) isEstimated() bool { return s.Solved < s.Boards && s.MeanEstimate.Float != nil }

// mean is of all the boards, where the unsolved ones have estimates.
func (s *sample) mean() (mean, margin *big.Float) {
	if s.isEstimated() {
		return s.MeanEstimate.Float, s.MeanEstimateMargin.Float
	}
	return s.Unscaled(s.Mean.Float).Float, s.Unscaled(s.Margin.Float).Float
}

// meanIsBiased reports whether the mean leaves unsolved boards out.
func (s *sample) meanIsBiased() bool { return s.LeavesOutUnsolved() && !s.isEstimated() }

// quantile is nil if the group has no value.
func quantile(g *stats.Group, percent int) *big.Float { return valueIn(g, g.Percentile(percent)) }

func valueIn(g *stats.Group, counted *big.Int) *big.Float {
	if counted == nil {
		return nil
	}
	return g.Unscaled(new(big.Float).SetInt(counted)).Float
}

// of describes a field over all the boards. Pooling sorts every distinct value, so it is done once.
func (s *sample) of(field string) *stats.Group {
	if s.pooled == nil {
		s.pooled = map[string]*stats.Group{}
	}
	if s.pooled[field] == nil {
		s.pooled[field] = s.among(field, func(*stats.Group) bool { return true })
	}
	return s.pooled[field]
}

// among describes a field over the boards of some statuses.
func (s *sample) among(field string, wanted func(*stats.Group) bool) *stats.Group {
	groups := make([]stats.Group, 0, len(s.members))
	for _, member := range s.members {
		for _, g := range member.byStatus {
			if g.field == field && wanted(g.Group) {
				groups = append(groups, *g.Group)
			}
		}
	}
	return new(stats.Pool(groups...))
}

func solved(g *stats.Group) bool   { return g.Solved > 0 }
func unsolved(g *stats.Group) bool { return g.Solved == 0 }

package report

import (
	"context"
	"slices"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/stats"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// study is all that a report knows of a run.
type study struct {
	run     *data.Run
	answer  string // what the puzzle counts
	samples []*sample
	all     sample
	flags   []*flag // those that are swept
	survey  *survey
	census  censuses
}

// sample is the stored boards of a setting, or of several. The user's own boards make one for each shape.
type sample struct {
	stats.Group
	effort
	setting gen.Setting // unless it is pooled
	parts   []*sample   // a sample for each setting
}

func newStudy(ctx context.Context, run *data.Run) (*study, error) {
	s := &study{run: run, answer: "groups"}
	by := []string{"height", "width", "s_rate", "group_size", "min_s"}
	if s.isCCTV() {
		s.answer, by = "blind spots", []string{"height", "width", "cameras", "walls", "types"}
	}
	summary, err := stats.Summarize(ctx, run, by...)
	if err != nil {
		return nil, err
	}
	if s.survey, err = takeSurvey(ctx, run); err != nil {
		return nil, err
	}
	for _, group := range summary.Groups {
		one := &sample{Group: group, setting: settingOf(run.Manifest.Puzzle, group.Key)}
		one.effort, one.parts = s.survey.efforts[one.setting], []*sample{one}
		s.samples = append(s.samples, one)
	}
	s.all = *pool(s.samples)
	settings := run.Manifest.Settings
	if s.isImported() {
		for _, one := range s.samples {
			settings = append(settings, one.setting)
		}
	}
	s.flags = sweptFlags(&run.Manifest, settings)
	return s, nil
}

func (s *study) isCCTV() bool { return s.run.Manifest.Puzzle == solver.CCTV }

func (s *study) isImported() bool { return s.run.Manifest.From != nil }

// isTimed says whether solve times tell anything. They are stored in whole microseconds,
// so where boards take less they show only the machine's hiccups.
func (s *study) isTimed() bool {
	return s.all.Timeout > 0 || slices.ContainsFunc(s.samples, func(one *sample) bool { return one.timed > 0 && one.instant <= one.timed*9/10 })
}

// kind is the word for what a sample's boards share.
func (s *study) kind() string {
	if s.isImported() {
		return "shape"
	}
	return "setting"
}

func settingOf(puzzle solver.Puzzle, key []any) gen.Setting {
	number := func(column int) int {
		value, _ := key[column].(int64)
		return int(value)
	}
	setting := gen.Setting{Puzzle: puzzle, Height: number(0), Width: number(1)}
	if puzzle == solver.CCTV {
		setting.Cameras, setting.Walls = number(2), number(3)
		setting.Types, _ = key[4].(string)
	} else {
		rate, _ := key[2].(float64)
		setting.SRate, setting.GroupSize, setting.MinS = int(rate*million+0.5), number(3), number(4)
	}
	return setting
}

func pool(parts []*sample) *sample {
	if len(parts) == 1 {
		return parts[0]
	}
	pooled := &sample{parts: parts}
	groups := make([]stats.Group, len(parts))
	for i, part := range parts {
		groups[i] = part.Group
		pooled.absorb(&part.effort)
	}
	pooled.Group = stats.Pool(groups...)
	return pooled
}

// spaced picks at most count items, evenly, from the first to the last.
func spaced[T any](items []T, count int) []T {
	if len(items) <= count {
		return items
	}
	picked := make([]T, count)
	for i := range picked {
		picked[i] = items[(i*(len(items)-1)+(count-1)/2)/(count-1)]
	}
	return picked
}

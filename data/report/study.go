package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/stats"
	"github.com/boardmill/boardmill/solver"
)

// The fields that a report describes beside the answer, where the puzzle has them.
const (
	timeField   = "elapsed_us"
	nodesField  = "nodes"
	gapField    = "gap"
	sCellsField = "s_cells"
)

const layoutField = "layout" // a flag too

// study is all that a report knows of its runs.
type study struct {
	*data.Study
	name    solver.Puzzle
	puzzle  *puzzle
	subject string     // what is described: what the puzzle counts, or an expression
	field   data.Field // the subject's
	where   string
	by      []string // the fields that tell samples apart
	samples []*sample
	all     *sample
	stored  int64   // the boards of all, and those that do not meet the condition
	flags   []*flag // those that are swept
	fixed   []*flag // those that have one value
	census  censuses
}

func newStudy(ctx context.Context, runs *data.Study, of, where string) (s *study, err error) {
	s = &study{Study: runs, where: where}
	if s.name, err = runs.Puzzle(); err != nil {
		return nil, err
	}
	s.puzzle = puzzles[s.name]
	if s.field, err = runs.Expression("--of", cmp.Or(of, "answer")); err != nil {
		return nil, err
	}
	if s.field.Type() == "string" {
		return nil, &solver.InputError{Place: "--of", Cause: "found text, expected a number; stats counts text"}
	}
	s.by = []string{"setting", layoutField}
	for _, column := range data.Columns(s.name) {
		if s.isImported() && column.BySetting() && column.Name != "setting" {
			s.by = append(s.by, column.Name)
		}
	}
	s.by = slices.DeleteFunc(s.by, s.lacks)
	summary, err := stats.Describe(ctx, runs, stats.Query{By: s.by, Of: of, Where: where})
	if err != nil {
		return nil, err
	}
	s.subject, s.stored = cmp.Or(summary.Of, s.name.AnswerName()), summary.Boards+summary.Filtered
	for i := range summary.Groups {
		one := &sample{Group: &summary.Groups[i]}
		one.members = []*sample{one}
		s.samples = append(s.samples, one)
	}
	s.findFlags()
	s.all = pool(s.samples)
	for _, field := range s.tellingFields() {
		if err := s.describe(ctx, field); err != nil {
			return nil, err
		}
	}
	if s.field.IsAnswer() && where == "" {
		s.census, err = s.takeCensuses(ctx, slices.Concat(s.panelSamples(), s.samples))
	}
	return s, err
}

// tellingFields lists the fields that are worth a pass over the rows.
func (s *study) tellingFields() (fields []string) {
	if slices.ContainsFunc(s.samples, (*sample).hasEffort) {
		fields = append(fields, timeField, nodesField)
	}
	if s.all.Timeout > 0 {
		fields = append(fields, gapField)
	}
	if slices.ContainsFunc(s.samples, func(one *sample) bool { return one.isOwn() && hasCensus(one.Setting) }) {
		fields = append(fields, sCellsField)
	}
	return slices.DeleteFunc(fields, s.lacks)
}

func (s *study) lacks(field string) bool {
	_, err := s.Field("", field)
	return err != nil
}

// describe gives each sample the values of a field, for each status.
func (s *study) describe(ctx context.Context, field string) error {
	query := stats.Query{By: append(slices.Clip(s.by), "status"), Of: field, Where: s.where}
	summary, err := stats.Describe(ctx, s.Study, query)
	if err != nil {
		return err
	}
	samples := map[string]*sample{}
	for _, one := range s.samples {
		samples[fmt.Sprintln(one.Key...)] = one
	}
	for i := range summary.Groups {
		g := &summary.Groups[i]
		one := samples[fmt.Sprintln(g.Key[:len(s.by)]...)] // nil if a running run has only now reached the setting
		if one != nil && (one.hasEffort() || field == sCellsField) {
			one.byStatus = append(one.byStatus, statusGroup{field, g})
		}
		// These take most of the memory, and Pool needs none of them.
		g.Key, g.Histogram = nil, nil
		g.Mean.Float, g.StdDev.Float, g.Margin.Float = nil, nil, nil
	}
	return nil
}

// isSweep reports whether the boards are of several settings, whose figures mean nothing together.
func (s *study) isSweep() bool { return len(s.samples) > 1 && !s.isImported() }

// isImported reports whether any boards are the user's own. Those fill no grid of flags.
func (s *study) isImported() bool {
	return slices.ContainsFunc(s.Runs, func(run *data.Run) bool { return run.Manifest.From != nil })
}

// hasBounds reports whether something is proven of an unsolved board's answer.
func (s *study) hasBounds() bool { return s.all.MeanLowerBound.Float != nil }

func (s *study) hasEstimates() bool { return slices.ContainsFunc(s.samples, (*sample).isEstimated) }

// isTimed says whether solve times tell anything. They are stored in whole microseconds,
// so where boards take less they show only the machine's hiccups.
func (s *study) isTimed() bool {
	return s.all.Timeout > 0 || slices.ContainsFunc(s.samples, func(one *sample) bool {
		return one.hasEffort() && one.of(timeField).Count() > 0 && one.of(timeField).Percentile(90).Sign() > 0
	})
}

// isSearched says whether the nodes tell boards apart.
func (s *study) isSearched() bool { return len(s.all.of(nodesField).Histogram) > 1 }

// kind is the word for what a sample's boards share.
func (s *study) kind() string {
	if s.isImported() {
		return "shape"
	}
	return "setting"
}

// spaced picks at most count items, evenly, from the first to the last.
func spaced[T any](items []T, count int) []T {
	if len(items) <= count {
		return items
	}
	picked := make([]T, count)
	steps := count - 1
	for i := range picked {
		picked[i] = items[(i*(len(items)-1)+steps/2)/steps]
	}
	return picked
}

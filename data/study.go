package data

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/solver"
)

// Study is one or more runs that are read as one. No board is read twice: a setting that two runs hold
// with the same seed is taken from the one that has more of its boards, and the other adds only those that it lacks.
type Study struct {
	Runs  []*Run
	Names []string // of the runs, as in the field "run": the folder's name, after its parents' where that alone is not unique
	Notes []string // for the user: what was left out

	holdings  [][]*holding         // by run and setting; nil for a run that shares no setting
	planMarks map[namedPlan]string // what follows the name of a floor plan that another one shares
}

// OpenStudy opens the runs in the folders as one study.
func OpenStudy(ctx context.Context, dirs ...string) (*Study, error) {
	var runs []*Run
	for _, dir := range dirs {
		run, err := Open(dir)
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return NewStudy(ctx, runs...)
}

// NewStudy joins runs, which may be of several puzzles. It reads rows only of runs that share a setting.
func NewStudy(ctx context.Context, runs ...*Run) (*Study, error) {
	if len(runs) == 0 {
		return nil, &solver.InputError{Cause: "found no run, expected at least one"}
	}
	s, named := new(Study), map[string]bool{}
	for _, run := range runs {
		if path := absolute(run.Dir); named[path] {
			s.Notes = append(s.Notes, run.Dir+" is named twice, and is read once")
		} else {
			named[path] = true
			s.Runs = append(s.Runs, run)
		}
	}
	s.Names = distinctNames(s.Runs)
	s.markPlans()
	if err := s.shareOutRepeats(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

func distinctNames(runs []*Run) []string {
	names, parents := make([]string, len(runs)), make([]string, len(runs))
	for i, run := range runs {
		path := absolute(run.Dir)
		names[i], parents[i] = filepath.Base(path), filepath.Dir(path)
	}
	for clashed := true; clashed; {
		clashed = false
		uses := map[string]int{}
		for _, name := range names {
			uses[name]++
		}
		for i, parent := range parents {
			if uses[names[i]] < 2 {
				continue
			}
			clashed = true
			isRoot := filepath.Dir(parent) == parent
			if isRoot {
				names[i] += fmt.Sprintf("-%d", i+1)
			} else {
				names[i], parents[i] = filepath.Base(parent)+"-"+names[i], filepath.Dir(parent)
			}
		}
	}
	return names
}

// Puzzle returns the puzzle of the runs, or a *solver.InputError if they are of several.
func (s *Study) Puzzle() (solver.Puzzle, error) {
	first := s.Runs[0]
	for _, run := range s.Runs {
		if run.Manifest.Puzzle != first.Manifest.Puzzle {
			return "", &solver.InputError{Place: run.Dir, Cause: fmt.Sprintf(
				"found a run of %s, expected %s as in %s", run.Manifest.Puzzle, first.Manifest.Puzzle, first.Dir)}
		}
	}
	return first.Manifest.Puzzle, nil
}

// Takes reports whether the study reads a setting of a run, each given by its index. A user's own boards are setting 0.
func (s *Study) Takes(run, setting int) bool {
	if s.holdings[run] == nil {
		return true
	}
	h := s.holdings[run][setting]
	return !h.isShared() || h.planned > 0
}

// Planned returns the number of boards in the study once its runs are finished.
func (s *Study) Planned() (boards int64) {
	for run := range s.Runs {
		boards += s.PlannedIn(run)
	}
	return boards
}

// PlannedIn returns how many of those fall to one run, which is given by its index.
func (s *Study) PlannedIn(run int) int64 {
	manifest := &s.Runs[run].Manifest
	boards := manifest.Planned()
	for _, h := range s.holdings[run] {
		if h.isShared() {
			boards += h.planned - manifest.N
		}
	}
	return boards
}

// Field returns the field with a name, of any of the runs' puzzles. For any other name it returns
// a *solver.InputError at place, such as "--by", which lists the fields that there are.
func (s *Study) Field(place, name string) (Field, error) {
	fields := s.fields()
	i := slices.IndexFunc(fields, func(field Field) bool { return field.Name == name })
	if i < 0 {
		return Field{}, &solver.InputError{Place: place, Cause: fmt.Sprintf("found %q, expected a field: %s", name, s.fieldNames())}
	}
	field := fields[i]
	switch {
	case name == runField:
		field.bind = func(run *Run) getter { return constant(s.Names[slices.Index(s.Runs, run)]) }
	case field.has(endsInLayout) && len(s.planMarks) > 0:
		field = s.withPlanMarks(field)
	}
	return field, nil
}

func (s *Study) fields() (fields []Field) {
	for _, puzzle := range solver.Puzzles() {
		if !slices.ContainsFunc(s.Runs, func(run *Run) bool { return run.Manifest.Puzzle == puzzle }) {
			continue
		}
		for _, field := range Fields(puzzle) {
			if !slices.ContainsFunc(fields, func(known Field) bool { return known.Name == field.Name }) {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

func (s *Study) fieldNames() string {
	var names []string
	for _, field := range s.fields() {
		names = append(names, field.Name)
	}
	return strings.Join(names, ", ")
}

package gen

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/solver"
)

// MaxBoards is the most boards in a run, over all its settings.
const MaxBoards = 1_000_000_000_000

// DefaultCount is the number of boards per setting where none is given.
const DefaultCount = 10_000

const maxSettings = 100_000

// Sweep returns every combination of the flags' values, the layout changing slowest and the last other field fastest,
// and the number of combinations dropped for being equal to an earlier one.
// It opens no file: for a layout that names one, use data.SweepWithNotes or SweepPlans.
func Sweep(puzzle solver.Puzzle, flags Flags) (settings []Setting, merged int, err error) {
	return SweepPlans(puzzle, flags, func(path, _ string) (Plan, error) {
		return Plan{}, fmt.Errorf("found %q, expected uniform or rooms:N, as no file is read here", path)
	})
}

// SweepPlans is Sweep with a function that reads the layouts that are files. The name is what Setting.Layout will be.
func SweepPlans(
	puzzle solver.Puzzle, flags Flags, plans func(path, name string) (Plan, error),
) (settings []Setting, merged int, err error) {
	s := sweep{flags: flags, plans: plans}
	if err := s.run(puzzle); err != nil {
		return nil, 0, err
	}
	seen := make(map[Setting]bool, len(s.points))
	for _, p := range s.points {
		key := p.Setting
		if key.Plan != (Plan{}) {
			key.Layout = "" // the boards follow from the walls, whatever the file is called
		}
		if !seen[key] {
			seen[key] = true
			settings = append(settings, p.Setting)
		}
	}
	if err := cmp.Or(checkSizeIsUsed(flags.Size, settings), check(settings)); err != nil {
		return nil, 0, err
	}
	return settings, len(s.points) - len(settings), nil
}

// dimension is a flag as one puzzle takes it.
type dimension struct {
	flag *Flag
	// text returns the list that holds for a setting, whose earlier dimensions are set.
	text func(typed string, s *Setting) (text string, implied bool)
	// parse reads one item of the list. Its error is an InputError, or says what was expected.
	parse func(item string, s *sweep) ([]choice, error)
	// of returns the value that a finished setting has, as a count and never a percentage of the cells.
	of func(*Setting) Value
}

func orDefault(fallback string) func(string, *Setting) (string, bool) {
	return func(typed string, _ *Setting) (string, bool) { return cmp.Or(typed, fallback), typed == "" }
}

// choice is one value of a flag, and what it does to a setting.
type choice struct {
	Value
	set func(*Setting)
}

// point is a setting, and the value of each dimension that led to it.
type point struct {
	Setting
	values []*Value
}

// sweep is the product of the dimensions taken so far.
type sweep struct {
	flags  Flags
	plans  planSource
	points []point
}

func (s *sweep) run(name solver.Puzzle) error {
	if err := name.Check(); err != nil {
		return err
	}
	dimensions := describe(name).flags
	for _, flag := range AllFlags() {
		taken := slices.ContainsFunc(dimensions, func(d dimension) bool { return d.flag.Name == flag.Name })
		if !taken && *flag.In(&s.flags) != "" {
			return &solver.InputError{Place: "--" + flag.Name, Cause: fmt.Sprintf("not a setting of %s", name)}
		}
	}
	s.points = []point{{Setting: Setting{Puzzle: name}}}
	for _, d := range dimensions {
		if err := s.multiply(d); err != nil {
			return err
		}
	}
	return nil
}

func (s *sweep) multiply(d dimension) error {
	type list struct {
		text    string
		implied bool
	}
	parsed := map[list][]choice{}
	var product []point
	for _, p := range s.points {
		var l list
		l.text, l.implied = d.text(*d.flag.In(&s.flags), &p.Setting)
		if parsed[l] == nil {
			choices, err := s.parseList(d, l.text, l.implied)
			if err != nil {
				return err
			}
			parsed[l] = choices
		}
		choices := parsed[l]
		if len(product)+len(choices) > maxSettings {
			return d.fault("the sweep has more than %d settings, the limit", maxSettings)
		}
		for i := range choices {
			product = append(product, point{p.Setting, append(slices.Clip(p.values), &choices[i].Value)})
			choices[i].set(&product[len(product)-1].Setting)
		}
	}
	s.points = product
	return nil
}

func (s *sweep) parseList(d dimension, text string, implied bool) (choices []choice, err error) {
	for item := range strings.SplitSeq(text, ",") {
		more, err := d.parse(strings.TrimSpace(item), s)
		if errors.As(err, new(*solver.InputError)) {
			return nil, err
		} else if err != nil {
			return nil, d.fault("found %q, expected %v", item, err)
		}
		choices = append(choices, more...)
		if len(choices) > maxSettings {
			return nil, d.fault("found more than %d values, the limit on settings", maxSettings)
		}
	}
	for i := range choices {
		choices[i].Implied = implied
	}
	return choices, nil
}

func (d dimension) fault(format string, args ...any) error {
	return &solver.InputError{Place: "--" + d.flag.Name, Cause: fmt.Sprintf(format, args...)}
}

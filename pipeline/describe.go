package pipeline

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline/internal/intake"
	"github.com/boardmill/boardmill/solver"
)

// describer gives each of a user's own boards a setting: its size, its counts and the princess rule.
type describer struct {
	name             solver.Puzzle
	puzzle           puzzle
	flags            rule
	defaultGroupSize int

	shape     shape // of the board in hand
	lastShape shape
	last      *gen.Setting
	shared    map[shape]*gen.Setting
}

// shape is what differs between the settings of a user's boards. It is far quicker to compare and hash than they are.
type shape struct {
	height, width, cameras, walls int
	rule                          rule
}

// rule is what a flag or a table says of the princess rule.
type rule struct{ groupSize, minS int }

const unset = -1

func firstSet(values ...int) int {
	for _, value := range values {
		if value != unset {
			return value
		}
	}
	return unset
}

func newDescriber(name solver.Puzzle, flags gen.Flags) (*describer, error) {
	if err := name.Check(); err != nil {
		return nil, err
	}
	for _, flag := range gen.AllFlags() {
		if !flag.Rule && *flag.In(&flags) != "" {
			return nil, &solver.InputError{Place: "--" + flag.Name, Cause: "it shapes generated boards, and does not apply to your own"}
		}
	}
	settings, _, err := gen.Sweep(name, flags)
	if err != nil {
		return nil, err
	}
	if len(settings) > 1 {
		return nil, &solver.InputError{Cause: "--group-size and --min-s take a single value for your own boards"}
	}
	d := &describer{name: name, puzzle: puzzles[name], flags: rule{unset, unset}, shared: map[shape]*gen.Setting{}}
	d.defaultGroupSize = settings[0].GroupSize
	if flags.GroupSize != "" {
		d.flags.groupSize = settings[0].GroupSize
	}
	if flags.MinS != "" {
		d.flags.minS = settings[0].MinS
	}
	return d, nil
}

// describe takes the rule that a table gave with the board, or -1 for none. A flag overrides it.
func (d *describer) describe(board solver.Grid, groupSize, minS int) *gen.Setting {
	s := &d.shape
	s.height, s.width = board.Height, board.Width
	d.puzzle.shape(d, board.Cells, rule{groupSize, minS})
	if *s != d.lastShape {
		d.lastShape, d.last = *s, d.settingOf(*s)
	}
	return d.last
}

func (d *describer) settingOf(s shape) *gen.Setting {
	const mostShared = 1 << 16 // keeps memory flat on endless input
	if len(d.shared) > mostShared {
		clear(d.shared)
	}
	setting := d.shared[s]
	if setting == nil {
		setting = &gen.Setting{
			Puzzle: d.name, Height: s.height, Width: s.width,
			Cameras: s.cameras, Walls: s.walls, GroupSize: s.rule.groupSize, MinS: s.rule.minS,
		}
		d.shared[s] = setting
	}
	return setting
}

// boardsFrom reads the user's boards, and describes them.
func (d *describer) boardsFrom(ctx context.Context, paths []string, note func(string)) iter.Seq2[*data.Batch, error] {
	return func(yield func(*data.Batch, error) bool) {
		stopped := errors.New("stopped")
		var settings []*gen.Setting
		mayMixRules := d.flags.groupSize != unset && d.flags.minS == unset
		err := intake.Each(ctx, d.name, paths, note, func(read *intake.Batch) error {
			if mayMixRules && d.noteMixedRule(read, note) {
				mayMixRules = false // one note is enough
			}
			settings = d.describeAll(settings, read)
			if !yield(&data.Batch{Settings: settings, Cells: read.Cells, File: read.File, Lines: read.Lines}, nil) {
				return stopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, stopped) {
			yield(nil, err)
		}
	}
}

// describeAll returns the setting of each board, in old's memory if that is enough.
func (d *describer) describeAll(old []*gen.Setting, read *intake.Batch) []*gen.Setting {
	settings, cells := resized(old, len(read.Shapes)), read.Cells
	for i := range settings {
		s := &read.Shapes[i]
		size := s.Height * s.Width
		board := solver.Grid{Height: int(s.Height), Width: int(s.Width), Cells: cells[:size]}
		settings[i] = d.describe(board, int(s.GroupSize), int(s.MinS))
		cells = cells[size:]
	}
	return settings
}

// noteMixedRule tells of the first board that keeps a min_s meant for another group size, and reports whether there is one.
func (d *describer) noteMixedRule(read *intake.Batch, note func(string)) bool {
	for i, s := range read.Shapes {
		if s.MinS != unset && int(s.GroupSize) != d.flags.groupSize {
			note(fmt.Sprintf("--group-size %d leaves each board the min_s that came with it (%d at %s:%d); give --min-s to change that too",
				d.flags.groupSize, s.MinS, read.File, read.Lines[i]))
			return true
		}
	}
	return false
}

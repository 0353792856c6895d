package intake

import (
	"bytes"
	"fmt"

	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// Describer gives each of a user's own boards a setting: its size, its counts and the princess rule. It serves one goroutine.
type Describer struct {
	puzzle *puzzle
	flags  gen.Flags
	usual  gen.Setting // what the flags and their defaults give
	note   func(string)

	lastShape shape
	last      *gen.Setting
	shared    map[shape]*gen.Setting
}

// shape is what a file says of a board. It is far quicker to compare and hash than a setting.
type shape struct {
	height, width, cameras, walls int
	groupSize, minS               int // or absent
}

// NewDescriber checks the flags, of which only those of the rule apply. Any goroutine may call note, and with one text many times.
func NewDescriber(name solver.Puzzle, flags gen.Flags, note func(string)) (*Describer, error) {
	for _, flag := range gen.AllFlags() {
		if !flag.Rule && *flag.In(&flags) != "" {
			return nil, fault("--"+flag.Name, "it shapes generated boards, and does not apply to your own")
		}
	}
	settings, _, err := gen.Sweep(name, flags)
	if err != nil {
		return nil, err
	}
	if len(settings) > 1 {
		return nil, fault("", "--group-size and --min-s take a single value for your own boards")
	}
	return &Describer{puzzle: puzzles[name], flags: flags, usual: settings[0], note: note}, nil
}

// fork returns a Describer for another goroutine.
func (d *Describer) fork() *Describer {
	return &Describer{puzzle: d.puzzle, flags: d.flags, usual: d.usual, note: d.note}
}

// Describe returns the setting of a board that came with no rule.
func (d *Describer) Describe(board solver.Grid) *gen.Setting {
	return d.describe(board, absent, absent)
}

func (d *Describer) describe(board solver.Grid, groupSize, minS int) *gen.Setting {
	const mostShared = 1 << 16 // keeps memory flat on endless input
	s := shape{height: board.Height, width: board.Width, groupSize: groupSize, minS: minS}
	if !d.puzzle.hasRule {
		s.walls = bytes.Count(board.Cells, []byte{'6'})
		s.cameras = len(board.Cells) - s.walls - bytes.Count(board.Cells, []byte{'0'})
	}
	if s == d.lastShape {
		return d.last
	}
	if d.shared == nil || len(d.shared) > mostShared {
		d.shared = map[shape]*gen.Setting{}
	}
	d.lastShape, d.last = s, d.shared[s]
	if d.last == nil {
		d.last = d.newSetting(s)
		d.shared[s] = d.last
	}
	return d.last
}

// newSetting takes each number of the rule from a flag, else from the table, else the default.
func (d *Describer) newSetting(s shape) *gen.Setting {
	setting := &gen.Setting{Puzzle: d.puzzle.name, Height: s.height, Width: s.width, Cameras: s.cameras, Walls: s.walls}
	if !d.puzzle.hasRule {
		return setting
	}
	setting.GroupSize, setting.MinS = d.usual.GroupSize, d.usual.MinS
	if d.flags.GroupSize == "" && s.groupSize != absent {
		setting.GroupSize = s.groupSize
	}
	switch {
	case d.flags.MinS != "":
	case s.minS == absent:
		setting.MinS = setting.GroupSize/2 + 1
	default:
		setting.MinS = s.minS
		if d.flags.GroupSize != "" && s.groupSize != setting.GroupSize {
			d.note(fmt.Sprintf("--group-size %d leaves each board the min_s that came with it; give --min-s to change that too",
				setting.GroupSize))
		}
	}
	return setting
}

package pipeline

import (
	"bytes"
	"context"
	"errors"
	"iter"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline/internal/intake"
	"github.com/boardmill/boardmill/solver"
)

// describer gives each of a user's own boards a setting: its size, its counts and the princess rule.
type describer struct {
	flags  gen.Flags
	base   gen.Setting // the puzzle, and the rule that the flags give
	last   *gen.Setting
	shared map[gen.Setting]*gen.Setting
}

func newDescriber(puzzle solver.Puzzle, flags gen.Flags) (*describer, error) {
	if flags != (gen.Flags{GroupSize: flags.GroupSize, MinS: flags.MinS}) {
		return nil, &solver.InputError{Cause: "--size, --cameras, --walls, --types and --s-rate shape generated boards, and do not apply to your own"}
	}
	settings, _, err := gen.Sweep(puzzle, flags)
	if err != nil {
		return nil, err
	}
	if len(settings) > 1 {
		return nil, &solver.InputError{Cause: "--group-size and --min-s take a single value for your own boards"}
	}
	base := gen.Setting{Puzzle: puzzle, GroupSize: settings[0].GroupSize, MinS: settings[0].MinS}
	return &describer{flags: flags, base: base, last: new(gen.Setting), shared: map[gen.Setting]*gen.Setting{}}, nil
}

// describe takes the rule that a table gave with the board, or -1 for none. A flag overrides it.
func (d *describer) describe(board solver.Grid, groupSize, minS int) *gen.Setting {
	setting := d.base
	setting.Height, setting.Width = board.Height, board.Width
	if setting.Puzzle == solver.CCTV {
		setting.Walls = bytes.Count(board.Cells, []byte{'6'})
		setting.Cameras = len(board.Cells) - setting.Walls - bytes.Count(board.Cells, []byte{'0'})
	} else {
		if d.flags.GroupSize == "" && groupSize > 0 {
			setting.GroupSize = groupSize
		}
		if d.flags.MinS == "" {
			if setting.MinS = minS; minS < 0 {
				setting.MinS = setting.GroupSize/2 + 1
			}
		}
	}
	if *d.last != setting {
		const mostShared = 1 << 16 // keeps memory flat on endless input
		if len(d.shared) > mostShared {
			clear(d.shared)
		}
		if d.last = d.shared[setting]; d.last == nil {
			d.last = new(setting)
			d.shared[setting] = d.last
		}
	}
	return d.last
}

func (d *describer) boardsFrom(ctx context.Context, paths []string, note func(string)) iter.Seq2[*data.Row, error] {
	return func(yield func(*data.Row, error) bool) {
		stopped := errors.New("stopped")
		var row data.Row
		err := intake.Each(ctx, d.base.Puzzle, paths, note, func(board intake.Board) error {
			row = data.Row{Setting: d.describe(board.Grid, board.GroupSize, board.MinS), Source: board.Source, Cells: board.Cells}
			if !yield(&row, nil) {
				return stopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, stopped) {
			yield(nil, err)
		}
	}
}

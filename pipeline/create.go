package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/dustin/go-humanize"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/pipeline/internal/intake"
	"github.com/boardmill/boardmill/solver"
)

// Create makes the run's folder, or checks and extends the run in it, and solves nothing.
// The parts of a new run are sized for Shard.Count writers. Run does this by itself.
func Create(ctx context.Context, config Config) error {
	config.Note = notes(config.Note)
	return create(ctx, config, false)
}

// create fits the default memory to this machine only if solvedHere: a login node says nothing of the cluster's.
func create(ctx context.Context, config Config, solvedHere bool) error {
	want, boards, err := describeRun(ctx, config)
	if err != nil {
		return err
	}
	solving := config.or(defaultTimeout, solver.DefaultMemory)
	timeouts := config.timeouts(defaultTimeout, nil)
	want.Timeout, want.Rounds, want.Memory = timeouts[0], timeouts[1:], solving.Memory
	if solvedHere && config.Memory == 0 && mayNeedMemory(&want) {
		want.Memory = fittedMemory(solving.Workers)
	}
	if err := data.Import(ctx, config.Dir, want, config.Shard, boards); err != nil {
		return err
	}
	run, err := data.Open(config.Dir)
	if err != nil {
		return err
	}
	if want.N > 0 && want.N < run.Manifest.N {
		config.Note(fmt.Sprintf("%s keeps its -n of %s: a run can grow, but not shrink to %s",
			config.Dir, humanize.Comma(run.Manifest.N), humanize.Comma(want.N)))
	}
	if want.Memory < solving.Memory && want.Memory == run.Manifest.Memory {
		config.Note(fmt.Sprintf("--memory is %s, as --workers %d must fit the %s here",
			bytesText(want.Memory), solving.Workers, bytesText(memoryHere())))
	}
	return nil
}

// describeRun returns the manifest's account of the boards, and the boards themselves if they are the user's own.
func describeRun(ctx context.Context, config Config) (want data.Manifest, boards iter.Seq2[*data.Batch, error], err error) {
	if err := cmp.Or(config.check(), config.Puzzle.Check()); err != nil {
		return want, nil, err
	}
	want = data.Manifest{Puzzle: config.Puzzle, Flags: config.Flags}
	if len(config.From) > 0 {
		describer, err := intake.NewDescriber(config.Puzzle, config.Flags, config.Note)
		if err != nil {
			return want, nil, err
		}
		want.From = config.From
		return want, describer.Boards(ctx, config.From), nil
	}
	settings, err := data.SweepWithNotes(config.Puzzle, config.Flags, config.Dir, config.Note)
	want.Seed, want.N, want.Settings = config.Seed, config.N, settings
	return want, nil, err
}

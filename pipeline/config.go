// Package pipeline solves boards in parallel: Run stores the results in a run folder, and Solve streams them.
package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// NoTimeout as a Timeout lets every board take as long as it needs.
const NoTimeout time.Duration = -1

const (
	defaultTimeout = time.Minute
	maxWorkers     = 4096
)

// Solving says how boards are solved. It never changes an answer. A zero Timeout or Memory means
// the one that the run was created with, and one minute and 1 GiB where there is none.
type Solving struct {
	Workers int           // 0 for GOMAXPROCS
	Timeout time.Duration // per board
	Memory  int64         // bytes per worker
}

// Config describes a run, and the work that one process does on it.
type Config struct {
	Dir string

	// The boards. Leave Puzzle empty to take them from the run in Dir.
	Puzzle solver.Puzzle
	Flags  gen.Flags // with From, only GroupSize and MinS
	Seed   uint64    // the command line's default is 1
	N      int64     // boards per setting; 0 for the run's, or 10,000
	From   []string  // files and folders of the user's own boards, instead of generated ones

	Solving
	Shard data.Shard
	Retry bool // solve unsolved rows again, and rebuild damaged parts

	// Note receives remarks for the user. It may be nil.
	Note func(string)
	// Progress is called from one goroutine, when the work starts, ten times a second, and when it ends.
	// Its total is the number of boards that were left to do at the start. It may be nil.
	Progress func(done, total int64)
	// Stages, if not nil, receives where the time went. Measuring slows small boards a little.
	Stages *Stages
}

// Stages is elapsed time, summed over goroutines.
type Stages struct {
	Generate, Solve, Encode time.Duration // in the workers
	Write                   time.Duration // beside the workers, mostly waiting for the disk
	Serial                  time.Duration // handing out work: in one goroutine, or under the lock that workers share
}

func (s Solving) check() error {
	switch {
	case s.Workers < 0 || s.Workers > maxWorkers:
		return &solver.InputError{Place: "--workers", Cause: fmt.Sprintf("found %d, expected 1 to %d", s.Workers, maxWorkers)}
	case s.Memory < 0:
		return &solver.InputError{Place: "--memory", Cause: "found a negative size"}
	}
	return nil
}

// or fills in the zero fields. Afterwards a Timeout of zero or less means none.
func (s Solving) or(timeout time.Duration, memory int64) Solving {
	return Solving{cmp.Or(s.Workers, runtime.GOMAXPROCS(0)), cmp.Or(s.Timeout, timeout), cmp.Or(s.Memory, memory)}
}

func notes(note func(string)) func(string) {
	if note == nil {
		return func(string) {}
	}
	return note
}

// Create makes the run's folder, or checks and extends the run in it, and solves nothing.
// The parts of a new run are sized for Shard.Count writers. Run does this by itself.
func Create(ctx context.Context, config Config) error {
	if err := config.check(); err != nil {
		return err
	}
	solving := config.or(defaultTimeout, solver.DefaultMemory)
	want := data.Manifest{Puzzle: config.Puzzle, Flags: config.Flags, Timeout: max(0, solving.Timeout), Memory: solving.Memory}
	if len(config.From) > 0 {
		describer, err := newDescriber(config.Puzzle, config.Flags)
		if err != nil {
			return err
		}
		want.From = config.From
		return data.Create(ctx, config.Dir, want, config.Shard, describer.boardsFrom(ctx, config.From, notes(config.Note)))
	}
	settings, merged, err := gen.Sweep(config.Puzzle, config.Flags)
	if err != nil {
		return err
	}
	if merged > 0 {
		notes(config.Note)(fmt.Sprintf("%d of %d settings came out equal to an earlier one, and were merged", merged, merged+len(settings)))
	}
	want.Seed, want.N, want.Settings = config.Seed, config.N, settings
	return data.Create(ctx, config.Dir, want, config.Shard, nil)
}

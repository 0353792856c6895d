// Package pipeline solves boards in parallel: Run stores the results in a run folder, and Solve streams them.
package pipeline

import (
	"cmp"
	"fmt"
	"runtime"
	"sync"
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
// Run gives a new run less memory if that much for each worker does not fit the machine.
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
	// Rounds are timeouts after Solving's: each gives the boards that have timed out that much more.
	// The last may be NoTimeout. With neither these nor a Timeout, a run has the rounds that it was created with.
	Rounds []time.Duration
	// Retry goes on with the unsolved rows, and rebuilds damaged parts. After a stop, a retry with the same
	// timeouts and memory takes only the boards that the first had not finished with.
	Retry bool
	// For, if not zero, is how long Run may take. It then saves its work, and returns a Summary with OutOfTime set.
	For time.Duration
	// Origin goes into the run's history. Run fills in an empty Version, Host or CPU.
	Origin data.Origin

	// Note receives remarks for the user, one at a time. It may be nil.
	Note func(string)
	// Progress is called from one goroutine at a time: when a round starts, ten times a second, and when it ends.
	// Its total is the number of boards that the round had left to do at the start. It may be nil.
	Progress func(done, total int64)
	// Watch is called when Progress is, and told more. It may be nil.
	Watch func(data.Activity)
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

func (c *Config) check() error {
	if c.For < 0 {
		return &solver.InputError{Place: "--for", Cause: "found a negative time"}
	}
	unlimited := c.Timeout < 0
	for _, timeout := range c.Rounds {
		if unlimited || timeout == 0 {
			return &solver.InputError{Place: "--timeout", Cause: "every round needs a time, and only the last may have no limit"}
		}
		unlimited = timeout < 0
	}
	return c.Solving.check()
}

// timeouts returns those of the rounds, with 0 for none. It takes the run's defaults.
func (c *Config) timeouts(first time.Duration, later []time.Duration) []time.Duration {
	if c.Timeout != 0 || len(c.Rounds) > 0 {
		later = c.Rounds
	}
	timeouts := append([]time.Duration{cmp.Or(c.Timeout, first)}, later...)
	for i := range timeouts {
		timeouts[i] = max(0, timeouts[i])
	}
	return timeouts
}

// or fills in the zero fields. Afterwards a Timeout of zero or less means none.
func (s Solving) or(timeout time.Duration, memory int64) Solving {
	return Solving{cmp.Or(s.Workers, runtime.GOMAXPROCS(0)), cmp.Or(s.Timeout, timeout), cmp.Or(s.Memory, memory)}
}

// notes returns a function that any goroutine may call, even if note is nil. It passes each text on once.
func notes(note func(string)) func(string) {
	var mu sync.Mutex
	given := map[string]bool{}
	return func(text string) {
		mu.Lock()
		defer mu.Unlock()
		if note != nil && !given[text] {
			given[text] = true
			note(text)
		}
	}
}

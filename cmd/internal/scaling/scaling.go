// Package scaling measures how the pipeline's speed grows with the number of CPUs.
//
// Each count of CPUs, a point, is a process of its own that is confined to that many. Every pass of every
// point solves the same boards into a fresh run folder, which this process then checks and removes.
package scaling

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

const (
	// DefaultRepeats is the fewest samples for which benchstat gives an interval.
	DefaultRepeats = 6
	fewestRepeats  = 3
	repeatsBudget  = 15 * time.Second

	shortestPass = 650 * time.Millisecond // the aim at the most CPUs
	longestPass  = 8 * time.Second        // and the limit at the fewest
	boardsPerCPU = 2 * fewestBoardsPerCPU // the aim for slow boards, so that CPUs seldom wait for the last
	sizedTimeout = time.Second            // a minute for each hard board would make sizing pointless
)

// Config says what to measure.
type Config struct {
	// Run gives the boards and their timeout. With N zero, the work is sized to take some seconds.
	Run     pipeline.Config
	CPUs    []int // nil for the powers of two up to all that are available, and that number
	Repeats int   // 0 for DefaultRepeats, or fewer if passes are long
	// Command starts a process that calls Serve. That of the point with the most CPUs also gets LargestFlag.
	Command     []string
	LargestFlag string
	Note        func(string)
}

// pass is one run of the boards at one point.
type pass struct {
	Elapsed, CPUTime time.Duration
	Stages           pipeline.Stages // if asked for
	Timeout, Failed  int64           // boards
}

// passFunc runs n boards of each setting on that many CPUs.
type passFunc func(cpus int, n int64, timeStages bool) (pass, error)

// experiment decides which passes to run.
type experiment struct {
	run      passFunc
	counts   []int // rising
	machine  Machine
	settings int64
	note     func(string)
}

// Measure runs the benchmark. It fails if two passes disagree on an answer, and leaves no files behind.
// If only the ending fails, such as the writing of a profile, the report comes with the error.
func Measure(ctx context.Context, config Config) (*Report, error) {
	settings, err := data.SweepWithNotes(config.Run.Puzzle, config.Run.Flags, "", config.Note)
	if err != nil {
		return nil, err
	}
	if config.Run.N > gen.MaxBoards/int64(len(settings)) { // or the smaller warm-up would start
		cause := fmt.Sprintf("%d settings of %d boards are over the limit of 1e12 boards", len(settings), config.Run.N)
		return nil, &solver.InputError{Place: "-n", Cause: cause}
	}
	if config.Run.N == 0 {
		config.Run.Timeout = cmp.Or(config.Run.Timeout, sizedTimeout)
	}
	e := experiment{machine: thisMachine(), settings: int64(len(settings)), note: config.Note}
	e.counts = countsOf(config.CPUs, e.machine.CPUs)
	rig, err := newRig(ctx, config, e.counts)
	if err != nil {
		return nil, err
	}
	e.run = func(cpus int, n int64, timeStages bool) (pass, error) { return rig.run(ctx, cpus, n, timeStages) }
	report, err := e.measure(config.Run.N, config.Repeats)
	closeErr := rig.close()
	if err != nil || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	report.Puzzle, report.Seed = config.Run.Puzzle, config.Run.Seed
	report.TimeoutSeconds = rig.timeout.Seconds()
	for _, setting := range settings {
		report.Settings = append(report.Settings, setting.String())
	}
	return report, closeErr
}

func countsOf(given []int, available int) []int {
	counts := slices.Clone(given)
	if len(counts) == 0 {
		for count := 1; count < available; count *= 2 {
			counts = append(counts, count)
		}
		counts = append(counts, available)
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}

func (e *experiment) largest() int { return e.counts[len(e.counts)-1] }

// usable is the number of CPUs that a point really has.
func (e *experiment) usable(cpus int) int { return min(cpus, e.machine.CPUs) }

func (e *experiment) measure(n int64, repeats int) (report *Report, err error) {
	e.note("Warming up")
	if n == 0 {
		if n, err = e.size(); err != nil {
			return nil, err
		}
	}
	for _, cpus := range e.counts {
		if _, err := e.run(cpus, max(1, n/4), false); err != nil {
			return nil, err
		}
	}
	e.note(fmt.Sprintf("Timing %s at each count of CPUs", terminal.Counted(n*e.settings, "board")))
	passes, err := e.repeat(n, repeats)
	if err != nil {
		return nil, err
	}
	// Timing the stages slows small boards, so it has a pass of its own.
	staged, err := e.run(e.largest(), n, true)
	if err != nil {
		return nil, err
	}
	return e.report(n, passes, staged.Stages), nil
}

// size finds the number of boards per setting. It goes by the workers' time, which a slow disk does not distort.
func (e *experiment) size() (int64, error) {
	most := e.usable(e.largest())
	mostWork := longestPass * time.Duration(e.usable(e.counts[0]))
	for n := (int64(most) + e.settings - 1) / e.settings; ; {
		trial, err := e.run(e.largest(), n, true)
		if err != nil {
			return 0, err
		}
		boards := float64(n * e.settings)
		work := max(trial.Stages.Generate+trial.Stages.Solve+trial.Stages.Encode, time.Microsecond)
		elapsed := work.Seconds() / min(float64(e.largest()), boards)
		longEnough, manyEnough := shortestPass.Seconds()/elapsed, float64(boardsPerCPU*most)/boards
		growth := min(max(longEnough, manyEnough), mostWork.Seconds()/float64(most)/elapsed)
		// Small steps, because a few boards say little about the hardest.
		n = max(n, int64(math.Round(float64(n)*min(growth, 8))))
		if limit := gen.MaxBoards / e.settings; growth < 3 || n >= limit {
			return twoDigits(min(n, limit)), nil
		}
	}
}

// twoDigits rounds down to a number that is easy to give again as -n.
func twoDigits(n int64) int64 {
	if n < 100 {
		return n
	}
	return 10 * twoDigits(n/10)
}

// repeat returns the timed passes by point and repeat. Each repeat visits every point, in alternating
// order, so that a machine whose speed drifts favours none.
func (e *experiment) repeat(n int64, repeats int) ([][]pass, error) {
	passes := make([][]pass, len(e.counts))
	var spent time.Duration
	for done := range cmp.Or(repeats, DefaultRepeats) {
		if repeats == 0 && done >= fewestRepeats && spent+spent/time.Duration(done) > repeatsBudget {
			break
		}
		before := spent
		for i := range e.counts {
			if done%2 == 1 {
				i = len(e.counts) - 1 - i
			}
			timed, err := e.run(e.counts[i], n, false)
			if err != nil {
				return nil, err
			}
			passes[i] = append(passes[i], timed)
			spent += timed.Elapsed
		}
		e.note(fmt.Sprintf("Repeat %d took %v", done+1, (spent - before).Round(time.Millisecond)))
	}
	return passes, nil
}

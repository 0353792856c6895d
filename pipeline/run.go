package pipeline

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/boardmill/boardmill/data"
)

// Run creates or continues the run that config describes, and solves every board of its shard that has no row.
// When ctx ends, Run stores every finished board, saves the boards in progress, and returns ctx's error.
func Run(ctx context.Context, config Config) (summary Summary, err error) {
	j, err := openJob(ctx, config)
	if err != nil {
		return Summary{}, err
	}
	defer func() { err = errors.Join(err, j.writer.Close()) }()
	return j.run(ctx)
}

// job is one call of Run: a pass over the shard for each round.
type job struct {
	config   Config // with Workers and Memory filled in
	started  time.Time
	writer   *data.Writer
	sweep    *sweep // nil for the user's own boards
	solvers  solvers
	timeouts []time.Duration // of the rounds; 0 for none
	clock    *clock

	commit   func(data.Part, []*data.Block) error
	interval time.Duration // between checkpoints

	current atomic.Pointer[pass] // for the history, which looks on from its own goroutine
	summary Summary
	stages  Stages
}

// slowToOpen is long enough to see the pulse of a writer on another machine.
const slowToOpen = 5 * time.Second

func openJob(ctx context.Context, config Config) (*job, error) {
	config.Note = notes(config.Note)
	j := &job{config: config, started: time.Now(), interval: checkpointInterval}
	err := config.check()
	if err == nil && config.Puzzle != "" {
		err = create(ctx, config, true)
	}
	if err != nil {
		return nil, err
	}
	slow := time.AfterFunc(slowToOpen, func() {
		config.Note("Still opening the run: after a kill on another machine, that takes up to 75 s")
	})
	defer slow.Stop()
	if j.writer, err = data.OpenWriter(ctx, config.Dir, config.Shard); err != nil {
		return nil, err
	}
	manifest := &j.writer.Manifest
	j.commit = j.writer.Commit
	j.timeouts = config.timeouts(manifest.Timeout, manifest.Rounds)
	j.config.Solving = config.or(manifest.Timeout, manifest.Memory)
	j.solvers = puzzles[manifest.Puzzle](j.config.Memory)
	if manifest.From == nil {
		if j.sweep, err = newSweep(manifest); err != nil {
			return nil, errors.Join(err, j.writer.Close())
		}
	}
	if config.Memory != 0 || mayNeedMemory(manifest) {
		warnOfMemory(j.config.Workers, j.config.Memory, config.Note)
	}
	return j, nil
}

// doWithout turns the error of a folder beside the rows into a note, if a file of the user's has the folder's name.
func doWithout(err error, note func(string)) error {
	if !errors.Is(err, syscall.ENOTDIR) {
		return err
	}
	note(fmt.Sprintf("Warning: %v; until that file is moved, the run does without the folder", err))
	return nil
}

func (j *job) run(ctx context.Context) (Summary, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	j.clock = newClock(ctx)
	j.summary.Timeouts = j.timeouts
	endRecord := j.startRecord()
	err := j.runRounds(ctx)
	finished := err == nil && !j.summary.OutOfTime
	if j.config.Stages != nil {
		*j.config.Stages = j.stages
	}
	return j.summary, worse(err, doWithout(endRecord(finished), j.config.Note))
}

// surveyGrace is how long after Config.For the reading of stored rows may go on, so that all but a huge run get their summary.
const surveyGrace = time.Second

func (j *job) runRounds(ctx context.Context) error {
	solving, stopSolving := j.withinBudget(ctx, 0)
	defer stopSolving()
	surveying, stopSurveying := j.withinBudget(ctx, surveyGrace)
	defer stopSurveying()
	for _, round := range roundsOf(j.timeouts, j.config.Retry) {
		p, err := j.newPass(surveying, round)
		if err == nil {
			err = p.run(solving)
			j.account(p)
		}
		if isStop(err) { // where both have come, the caller's stop outranks the end of For
			j.summary.OutOfTime = ctx.Err() == nil
			return ctx.Err()
		}
		if err != nil || j.summary.Timeout == 0 {
			return err
		}
	}
	return nil
}

// withinBudget returns a context that ends so long after Config.For, if there is one.
func (j *job) withinBudget(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	if j.config.For == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, j.started.Add(j.config.For).Add(grace))
}

// worse returns the first error, unless that is a mere stop: a failure to keep the work outranks a signal.
func worse(first, second error) error {
	if second != nil && (first == nil || isStop(first)) {
		return second
	}
	return first
}

func isStop(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

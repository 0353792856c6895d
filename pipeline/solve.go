package pipeline

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline/internal/intake"
	"github.com/boardmill/boardmill/solver"
)

// SolveConfig describes board text to solve without a run folder.
type SolveConfig struct {
	Puzzle solver.Puzzle
	Flags  gen.Flags // only GroupSize and MinS
	Files  []string  // "-" reads Stdin, as does an empty list
	Stdin  io.Reader
	Solving
	Note func(string) // receives remarks for the user; may be nil

	// Watch receives a hard board's row so far, several times a second. The row has no Status,
	// and is valid only during the call. Calls for different boards may overlap. It may be nil.
	Watch func(*data.Row)
	// EmitOnStop makes Solve, when ctx ends, still emit every board that it has begun. Those in progress are timeouts.
	EmitOnStop bool
}

// Solve solves boards in parallel and passes them to emit in input order, as soon as it can.
// The rows are valid only during the call. On bad input it emits the boards before the fault, then returns it.
func Solve(ctx context.Context, config SolveConfig, emit func([]data.Row) error) error {
	s, err := newStream(config)
	if err != nil {
		return err
	}
	solvers := puzzles[config.Puzzle](s.config.Memory)
	working, cancel := context.WithCancel(ctx)
	defer cancel()
	// The reader is not waited for, since nothing can interrupt a read from a terminal or a pipe.
	readErr := make(chan error, 1)
	go func() {
		readErr <- s.read(working)
		close(s.unsolved)
		close(s.inOrder)
	}()
	var workers sync.WaitGroup
	clock, team := newClock(working), newTeam(working, s.config.Workers, solvers.help)
	for range s.config.Workers {
		w := &streamWorker{batches: s.unsolved, help: solvers.help, patience: time.NewTimer(idleAfter)}
		w.attempter = newAttempter(solvers.forWorker, clock, config.Watch)
		w.timeout = s.config.Timeout
		workers.Go(func() { _ = team.work(func() error { return w.run(working) }) }) // its only error is the stop
	}
	left, err := s.deliverAll(working, emit)
	stopped := ctx.Err()
	cancel()
	workers.Wait()
	if err == nil && stopped != nil && config.EmitOnStop {
		err = s.deliverBegun(left, emit)
	}
	if err = cmp.Or(err, stopped); err != nil {
		return err
	}
	return <-readErr
}

// deliverAll emits batches until the input or ctx ends. It returns those that it has taken and not emitted.
func (s *stream) deliverAll(ctx context.Context, emit func([]data.Row) error) (left []*batch, err error) {
	for b := receive(ctx, s.inOrder); b != nil; b = receive(ctx, s.inOrder) {
		select {
		case <-b.ended:
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return []*batch{b}, nil
		}
		if err := emit(b.rows); err != nil {
			return nil, err
		}
		s.recycle(b)
	}
	return nil, nil
}

// deliverBegun emits what the stopped workers have left, up to the first batch that none of them began.
func (s *stream) deliverBegun(left []*batch, emit func([]data.Row) error) error {
	for range len(s.inOrder) {
		left = append(left, <-s.inOrder)
	}
	for _, b := range left {
		if b.rows[0].Status == 0 {
			break
		}
		if err := emit(b.rows); err != nil {
			return err
		}
	}
	return nil
}

func newStream(config SolveConfig) (*stream, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	describer, err := intake.NewDescriber(config.Puzzle, config.Flags, nil)
	if err != nil {
		return nil, err
	}
	if len(config.Files) == 0 {
		config.Files = []string{"-"}
	}
	if config.Stdin == nil && slices.Contains(config.Files, "-") {
		return nil, &solver.InputError{Cause: "there is no input: set Stdin, or name Files"}
	}
	config.Note = notes(config.Note)
	config.Solving = config.or(defaultTimeout, solver.DefaultMemory)
	return &stream{
		config:    config,
		describer: describer,
		unsolved:  make(chan *batch, 4*config.Workers),
		inOrder:   make(chan *batch, aheadBatches),
		room:      semaphore.NewWeighted(aheadBytes),
		spare:     sync.Pool{New: func() any { return &batch{ended: make(chan struct{}, 1)} }},
	}, nil
}

// receive returns nil once the channel is closed or ctx has ended.
func receive(ctx context.Context, batches <-chan *batch) *batch {
	select {
	case b := <-batches:
		return b
	case <-ctx.Done():
		return nil
	}
}

// idleAfter is how long a worker waits for the reader before it helps others. It spares easy boards the change of roles.
const idleAfter = 5 * time.Millisecond

type streamWorker struct {
	attempter *attempter
	timeout   time.Duration
	batches   <-chan *batch
	help      func(context.Context)
	patience  *time.Timer
}

// run ends every batch that it takes, so those that have ended are the first of the input.
func (w *streamWorker) run(ctx context.Context) error {
	for ctx.Err() == nil {
		b := w.next(ctx)
		if b == nil {
			break
		}
		if row := &b.rows[0]; row.Setting.JudgeSize() {
			w.attempter.attemptJudgeSize(b.rows)
		} else {
			w.attempter.attemptTimed(ctx, row, &noSearch, w.timeout)
			row.Status = cmp.Or(row.Status, data.Timeout)
		}
		b.ended <- struct{}{}
	}
	return ctx.Err()
}

// next is receive for a worker that helps with other boards while the reader has none for it.
func (w *streamWorker) next(ctx context.Context) *batch {
	select {
	case b := <-w.batches: // spares an easy board the timer
		return b
	default:
	}
	w.patience.Reset(idleAfter)
	select {
	case b := <-w.batches:
		return b
	case <-w.patience.C:
	}
	idle, wake := context.WithCancel(ctx)
	received := make(chan *batch)
	go func() {
		b := receive(ctx, w.batches)
		wake()
		received <- b
	}()
	w.help(idle)
	return <-received
}

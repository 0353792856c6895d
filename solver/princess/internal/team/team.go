// Package team shares the loops of one board among its owner and the idle goroutines of a crew.
package team

import (
	"context"

	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/internal/relay"
)

// Window is the most jobs that are under way at once.
const Window = 256

// Team works on one board. Only the owner calls its methods.
type Team struct {
	poll.Meter // the owner's

	// Seats is the most goroutines that work at once. Each has a seat below it, for its scratch space. Seat 0 is the owner's.
	Seats int

	ctx    context.Context //nolint:containedctx // The helpers' jobs run under it.
	crew   *relay.Crew
	shared bool // the crew knows the queue; an easy board never troubles it
	queue  relay.Queue
}

// Start begins work under a context. The crew may be nil.
func (t *Team) Start(ctx context.Context, crew *relay.Crew, seats int) {
	t.Close()
	t.Meter = poll.New(ctx)
	t.ctx, t.crew = ctx, crew
	t.Seats = 1
	if crew != nil {
		t.Seats = max(seats, 1)
	}
}

// Close returns once every helper has left.
func (t *Team) Close() {
	if t.shared {
		t.queue.Close()
		t.shared = false
	}
}

// Job is one turn of a loop. If its meter stops, it may be run again from the start.
type Job func(meter *poll.Meter, seat, index int)

// Each runs the jobs from first up to end, and reports whether it got through them all.
// The owner calls then, unless it is nil, after each job and in their order. It ends the loop by returning false.
func (t *Team) Each(first, end int, job Job, then func(index int) bool) bool {
	if t.Seats > 1 && end-first > 1 {
		return t.share(first, end, job, then)
	}
	for index := first; index < end; index++ {
		job(&t.Meter, 0, index)
		if t.Err() != nil || then != nil && !then(index) {
			return false
		}
	}
	return true
}

func (t *Team) share(first, end int, job Job, then func(index int) bool) bool {
	if !t.shared {
		t.queue.Share(t.crew, t.Seats-1)
		t.shared = true
	}
	defer t.queue.Recall()
	pushed := first
	for index := first; index < end; {
		for ; pushed < end && pushed-index < Window; pushed++ {
			t.queue.Push(t.ctx, turn{job, pushed})
		}
		finished := t.queue.Pop()
		if t.Look() || finished && then != nil && !then(index) {
			return false
		}
		if finished {
			index++
		}
	}
	return true
}

type turn struct {
	job   Job
	index int
}

func (t turn) Run(ctx context.Context, seat int) bool {
	meter := poll.New(ctx)
	t.job(&meter, seat, t.index)
	return meter.Err() == nil
}

// Package relay runs a queue of jobs on any goroutines that are free, and hands them back in the order of the queue.
//
// So what the owner of a queue sees does not depend on who helped it, or when.
package relay

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// Job is work whose outcome does not depend on where it runs, and which can be started over.
type Job interface {
	// Run reports false if the context ended first. No two jobs run on one seat at once. Seat 0 is the owner's.
	Run(ctx context.Context, seat int) (finished bool)
}

type stage uint8

const (
	waiting stage = iota
	running
	finished
)

// ticket is a job's place in a queue, and the context in which it runs.
type ticket struct {
	context.Context //nolint:containedctx // It is a context.

	job     Job
	stage   stage
	helper  context.Context //nolint:containedctx // Of the helper that runs the job, or nil.
	dropped atomic.Bool
}

// Err also tells a job that it, or its helper, is no longer wanted. Jobs poll it, and do not wait on Done.
func (t *ticket) Err() error {
	if t.dropped.Load() || t.helper != nil && t.helper.Err() != nil {
		return context.Canceled
	}
	return t.Context.Err()
}

// Queue holds the jobs of one goroutine, its owner, which alone calls its methods. The zero value is ready.
type Queue struct {
	crew *Crew

	mutex     sync.Mutex
	returned  sync.Cond // a helper has left its seat
	tickets   []*ticket
	freeSeats []int
	helpers   int
	panicked  any // with what a job did, on a helper's goroutine
}

// Share lets a crew take jobs, on seats from 1 to the given number.
func (q *Queue) Share(crew *Crew, seats int) {
	q.mutex.Lock() // a helper that was held up during an earlier search may still look in
	q.crew, q.returned.L, q.freeSeats = crew, &q.mutex, q.freeSeats[:0]
	for seat := seats; seat > 0; seat-- {
		q.freeSeats = append(q.freeSeats, seat)
	}
	q.mutex.Unlock()
	crew.add(q)
}

// Push adds a job that is to run under a context.
func (q *Queue) Push(ctx context.Context, job Job) {
	q.mutex.Lock()
	q.tickets = append(q.tickets, &ticket{Context: ctx, job: job})
	q.mutex.Unlock()
	if q.crew != nil {
		q.crew.wake()
	}
}

// Pop works on the queue, which must not be empty, until its first job is finished, and removes that.
// It reports false if a job's context ended first. A job's panic comes out here, whoever ran the job.
func (q *Queue) Pop() bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for q.tickets[0].stage != finished {
		t := q.firstWaiting()
		switch {
		case q.panicked != nil:
			panic(q.panicked)
		case t == nil:
			q.returned.Wait()
		case !q.run(t, nil, 0):
			return false
		}
	}
	q.tickets = slices.Delete(q.tickets, 0, 1)
	return true
}

// Drop removes the jobs that are no longer wanted, and stops those of them that are running.
func (q *Queue) Drop(unwanted func(Job) bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.tickets = slices.DeleteFunc(q.tickets, func(t *ticket) bool {
		t.dropped.Store(unwanted(t.job))
		return t.dropped.Load()
	})
}

// Recall drops every job, and returns once no helper is at work on any.
func (q *Queue) Recall() {
	q.Drop(func(Job) bool { return true })
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for q.helpers > 0 {
		q.returned.Wait()
	}
}

// Close recalls every job and leaves the crew. The queue can then be used again.
func (q *Queue) Close() {
	q.Recall()
	if q.crew == nil {
		return
	}
	q.crew.remove(q)
	q.crew = nil
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.freeSeats, q.panicked = q.freeSeats[:0], nil
}

func (q *Queue) firstWaiting() *ticket {
	for _, t := range q.tickets {
		if t.stage == waiting {
			return t
		}
	}
	return nil
}

// run lets go of the mutex while the job runs. A job that is cut short waits for another try.
func (q *Queue) run(t *ticket, helper context.Context, seat int) (done bool) { //nolint:revive // The job's context is the ticket.
	t.stage, t.helper = running, helper
	q.mutex.Unlock()
	defer func() {
		q.mutex.Lock()
		t.stage = waiting
		if done {
			t.stage = finished
		}
	}()
	return t.job.Run(t, seat)
}

// help runs one job, if there is one and a seat for it.
func (q *Queue) help(ctx context.Context) (helped bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	t := q.firstWaiting()
	if t == nil || len(q.freeSeats) == 0 || q.panicked != nil || t.Context.Err() != nil {
		return false
	}
	last := len(q.freeSeats) - 1
	seat := q.freeSeats[last]
	q.freeSeats = q.freeSeats[:last]
	q.helpers++
	defer func() {
		if cause := recover(); cause != nil {
			q.panicked = cause
		}
		q.helpers--
		q.freeSeats = append(q.freeSeats, seat)
		q.returned.Signal()
	}()
	q.run(t, ctx, seat)
	return true
}

package princess

import (
	"context"
	"sync/atomic"
	"time"
)

// pace follows an exact count, and is its context. That ends early enough to leave the estimate its time:
//
//   - a little at the end, if the count may finish;
//   - more, if it cannot finish now but its work will be kept;
//   - nearly all, if its work would be in vain.
//
// The count's cost is first taken from its method, and then measured, which allows for the machine and the helpers.
type pace struct {
	context.Context
	timeLeft func() time.Duration
	allowed  time.Duration // to the whole attempt; 0 if no time is to be left for an estimate
	margin   atomic.Int64  // the time left at which the count ends

	cost         float64 // of all jobs
	jobs         float64
	done         float64 // jobs, with a share of the one in hand
	preparation  float64 // the cost of what must be built first
	prepared     float64 // and the share of it that is done
	doneAtStart  float64
	leftAtStart  time.Duration
	leftAtUpdate time.Duration
}

const (
	// probation is the share of the attempt in which a count can show that it is faster than its cost says.
	probation = 8
	// doubt is the factor by which a count may turn out faster than its pace.
	doubt = 2
	// attemptsAhead is the most attempts like this one that a count is expected to get.
	attemptsAhead = 100

	updateInterval = 20 * time.Millisecond
)

func (p *pace) start(ctx context.Context, timeLeft func() time.Duration, estimates bool) {
	p.Context, p.timeLeft = ctx, timeLeft
	p.allowed, p.cost = 0, 0
	p.leftAtUpdate = timeLeft()
	if estimates {
		p.allowed = p.leftAtUpdate
	}
	p.margin.Store(int64(p.reserve(false)))
}

func (p *pace) Err() error {
	err := p.Context.Err()
	if err == nil && p.allowed > 0 && int64(p.timeLeft()) <= p.margin.Load() {
		return context.DeadlineExceeded
	}
	return err
}

// reserve is the time for an estimate after a count that was worth its own.
func (p *pace) reserve(countIsLong bool) time.Duration {
	if countIsLong {
		return max(p.allowed/25, min(p.allowed/2, time.Second))
	}
	return max(p.allowed/25, min(p.allowed/4, 125*time.Millisecond))
}

// begin starts to follow a method, which has done some of its jobs in earlier attempts.
func (p *pace) begin(cost float64, jobs, done int) {
	p.cost, p.jobs, p.done = cost, float64(jobs), float64(done)
	p.preparation, p.prepared = 0, 0
	p.startMeasuring()
}

func (p *pace) startMeasuring() {
	p.doneAtStart, p.leftAtStart = p.done, p.timeLeft()
	p.setMargin(p.leftAtStart)
}

// update reports whether it was time for one.
func (p *pace) update() bool {
	left := p.timeLeft()
	if p.leftAtUpdate-left < updateInterval {
		return false
	}
	p.leftAtUpdate = left
	p.setMargin(left)
	return true
}

func (p *pace) setMargin(left time.Duration) {
	jobCost := p.cost / p.jobs
	if spent := p.leftAtStart - left; spent > p.allowed/(2*probation) && p.done > p.doneAtStart {
		measured := float64(spent) / (p.done - p.doneAtStart)
		jobCost = min(measured, doubt*jobCost) // a few long jobs may have come first
	}
	toPrepare := p.preparation * (1 - p.prepared)
	toFinish := toPrepare + jobCost*(p.jobs-p.done)
	toFinishJob := jobCost * (float64(int(p.done)+1) - p.done)
	isKept := toPrepare > 0 || toFinishJob <= doubt*float64(left)
	margin := max(p.leftAtStart-p.allowed/probation, p.reserve(false))
	if toFinish <= doubt*float64(left) {
		margin = p.reserve(false)
	} else if isKept && toFinish <= attemptsAhead*float64(p.allowed) {
		margin = p.reserve(true)
	}
	p.margin.Store(int64(margin))
}

// share is how much of the count is done.
func (p *pace) share() float64 {
	if p.cost == 0 {
		return 0
	}
	weight := p.preparation / (p.preparation + p.cost)
	return min(weight*p.prepared+(1-weight)*p.done/p.jobs, 1)
}

// advance hears that a further share of a job is done.
func (s *Solver) advance(share float64) {
	s.pace.done += share
	if s.pace.update() {
		s.report()
	}
}

// prepare hears how much of a table has been built.
func (s *Solver) prepare(cost, share float64) {
	s.pace.preparation, s.pace.prepared = cost, share
	if share == 1 {
		s.pace.startMeasuring()
	}
	s.advance(0)
}

package pipeline

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"
)

const (
	clockBeat  = 20 * time.Millisecond
	longestGap = 100 * time.Millisecond // the most that one suspension is counted as
)

// clock tells how long the process has been awake, so that SIGSTOP, a closed lid or Slurm's suspend uses up
// no board's timeout. It runs at most longestGap past its last beat, and a suspended process has no beats.
type clock struct {
	epoch time.Time // time.Since reads one system clock, where time.Now reads two
	last  atomic.Pointer[beat]
	start func() // begins the beats, once. A run of judge-size boards never does.
}

type beat struct{ sinceEpoch, awake time.Duration }

// newClock returns a clock that beats from its start until ctx ends.
func newClock(ctx context.Context) *clock {
	c := &clock{epoch: time.Now()}
	c.last.Store(new(beat))
	c.start = sync.OnceFunc(func() { go every(clockBeat, ctx.Done(), func() { c.now() }) })
	return c
}

// now also beats the clock if that is due: on a loaded machine, the workers may run while the ticker does not.
func (c *clock) now() time.Duration {
	last := c.last.Load()
	sinceEpoch := time.Since(c.epoch)
	gap := sinceEpoch - last.sinceEpoch
	awake := last.awake + min(gap, longestGap)
	if gap > clockBeat/2 {
		c.last.CompareAndSwap(last, &beat{sinceEpoch, awake})
	}
	return awake
}

// forever is longer than any run.
const forever time.Duration = 1<<63 - 1

// addTimes adds times that are not negative, and stops at forever.
func addTimes(a, b time.Duration) time.Duration { return a + min(b, forever-a) }

func microseconds(count int64) time.Duration { return time.Duration(count) * time.Microsecond }

// every repeats a call until stop is closed.
func every(interval time.Duration, stop <-chan struct{}, call func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-stop:
			return
		case <-ticker.C:
			call()
		}
	}
}

// boardContext ends at a time on a clock, and is for callers that poll. Arming a timer costs more than
// solving many a board, so it waits until someone asks for Done.
type boardContext struct {
	context.Context
	clock *clock
	end   time.Duration // zero for none

	arm    sync.Once
	done   <-chan struct{}
	cancel context.CancelFunc

	_ cpu.CacheLinePad // each worker writes its own for every board
}

// reset makes it the context of a board that starts now, with a timeout of zero or less for none.
func (c *boardContext) reset(parent context.Context, clock *clock, now, timeout time.Duration) {
	c.Context, c.clock = parent, clock
	c.end = 0
	if timeout > 0 {
		c.end = addTimes(now, timeout)
	}
}

// Deadline reports none: a suspension moves the board's own, and the parent's must not look like a timeout.
func (c *boardContext) Deadline() (time.Time, bool) { return time.Time{}, false }

// timeLeft is for a context that has an end.
func (c *boardContext) timeLeft() time.Duration { return c.end - c.clock.now() }

func (c *boardContext) Err() error {
	err := c.Context.Err()
	if err == nil && c.end != 0 && c.clock.now() >= c.end {
		return context.DeadlineExceeded
	}
	return err
}

func (c *boardContext) Done() <-chan struct{} {
	if c.end == 0 {
		return c.Context.Done()
	}
	c.arm.Do(func() {
		armed, cancel := context.WithCancel(c.Context)
		c.done, c.cancel = armed.Done(), cancel
		go c.cancelAtEnd()
	})
	return c.done
}

func (c *boardContext) cancelAtEnd() {
	defer c.cancel()
	for c.Err() == nil {
		select {
		case <-c.done:
			return
		case <-time.After(c.timeLeft()):
		}
	}
}

package poll

import (
	"context"
	"errors"
	"testing"
	"time"
)

func TestMeterStopsAfterAnIntervalAndStaysStopped(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	meter := New(ctx)
	if meter.Stopped(interval) {
		t.Fatal("stopped with a live context")
	}
	cancel()
	if meter.Stopped(interval-1) || !meter.Stopped(1) || !meter.Stopped(0) || !errors.Is(meter.Err(), context.Canceled) {
		t.Fatalf("after %d units: %v", meter.Work(), meter.Err())
	}
}

type lateTimer struct{ context.Context }

func (lateTimer) Deadline() (time.Time, bool) { return time.Now().Add(-time.Second), true }

func TestMeterSeesADeadlineBeforeItsTimerFires(t *testing.T) {
	meter := New(lateTimer{t.Context()})
	if !meter.Stopped(interval) || !errors.Is(meter.Err(), context.DeadlineExceeded) {
		t.Fatalf("got %v", meter.Err())
	}
}

func TestEachYieldsEveryItemUntilTheMeterStops(t *testing.T) {
	items := make([]int, 2*interval+1)
	for i := range items {
		items[i] = i
	}
	count := func(meter *Meter) (seen int) {
		for i, item := range Each(meter, items, 1) {
			if i != seen || item != seen {
				t.Fatalf("step %d gave item %d at %d", seen, item, i)
			}
			seen++
		}
		return seen
	}
	live, late := New(t.Context()), New(lateTimer{t.Context()})
	if seen := count(&live); seen != len(items) || live.Work() != int64(seen) {
		t.Errorf("a live meter saw %d items and counted %d, of %d", seen, live.Work(), len(items))
	}
	if seen := count(&late); seen > interval || late.Err() == nil {
		t.Errorf("a late meter saw %d items, with error %v", seen, late.Err())
	}
}

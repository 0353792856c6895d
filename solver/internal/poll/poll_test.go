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

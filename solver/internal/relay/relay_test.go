package relay

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

type jobFunc struct {
	run func(ctx context.Context, seat int) bool
}

func (j *jobFunc) Run(ctx context.Context, seat int) bool { return j.run(ctx, seat) }

func startHelpers(ctx context.Context, t *testing.T, crew *Crew, count int) {
	t.Helper()
	var group sync.WaitGroup
	for range count {
		group.Go(func() { crew.Help(ctx) })
	}
	t.Cleanup(group.Wait)
}

// untilStopped is a job that says when it starts, and never finishes.
func untilStopped(started chan<- int, ended *atomic.Bool) *jobFunc {
	return &jobFunc{func(ctx context.Context, seat int) bool {
		started <- seat
		for ctx.Err() == nil {
			runtime.Gosched()
		}
		ended.Store(true)
		return false
	}}
}

func TestJobsComeBackInOrderAndNeverShareASeat(t *testing.T) {
	const seats = 3
	var crew Crew
	startHelpers(t.Context(), t, &crew, 5)
	var q Queue
	q.Share(&crew, seats-1)
	defer q.Close()
	var taken [seats]atomic.Bool
	runs := make([]int, 300)
	for i := range runs {
		q.Push(t.Context(), &jobFunc{func(_ context.Context, seat int) bool {
			if taken[seat].Swap(true) {
				t.Errorf("seat %d is taken twice", seat)
			}
			runtime.Gosched()
			runs[i]++
			taken[seat].Store(false)
			return true
		}})
	}
	for i := range runs {
		if !q.Pop() || runs[i] != 1 {
			t.Fatalf("job %d ran %d times", i, runs[i])
		}
	}
}

func TestAJobThatItsHelperLeavesIsRunAgain(t *testing.T) {
	var crew Crew
	helping, leave := context.WithCancel(t.Context())
	startHelpers(helping, t, &crew, 1)
	var q Queue
	q.Share(&crew, 1)
	defer q.Close()
	started, ended := make(chan int), new(atomic.Bool)
	q.Push(t.Context(), &jobFunc{func(ctx context.Context, seat int) bool {
		return seat == 0 || untilStopped(started, ended).Run(ctx, seat)
	}})
	<-started
	leave()
	if !q.Pop() || !ended.Load() {
		t.Error("the owner did not finish the job after its helper")
	}
}

func TestCloseStopsTheHelpersAndWaitsForThem(t *testing.T) {
	var crew Crew
	startHelpers(t.Context(), t, &crew, 1)
	var q Queue
	for range 2 {
		q.Share(&crew, 1)
		started, ended := make(chan int), new(atomic.Bool)
		q.Push(t.Context(), untilStopped(started, ended))
		<-started
		q.Close()
		if !ended.Load() {
			t.Fatal("a job outlived its queue")
		}
	}
}

func TestPopEndsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var q Queue
	q.Push(ctx, untilStopped(make(chan int, 1), new(atomic.Bool)))
	if q.Pop() {
		t.Error("a job that was cut short counts as finished")
	}
}

func TestAPanicReachesTheOwnerAndSparesTheHelper(t *testing.T) {
	var crew Crew
	startHelpers(t.Context(), t, &crew, 1)
	var q Queue
	// The last round needs the helper to have outlived the one before.
	for _, seats := range []int{0, 1, 1} {
		q.Share(&crew, seats)
		started := make(chan struct{}, 1)
		q.Push(t.Context(), &jobFunc{func(context.Context, int) bool {
			started <- struct{}{}
			panic("a bug")
		}})
		if seats > 0 {
			<-started
		}
		func() {
			defer q.Close()
			defer func() {
				if cause := recover(); cause != "a bug" {
					t.Errorf("with %d seats for helpers: recovered %v", seats, cause)
				}
			}()
			q.Pop()
		}()
	}
}

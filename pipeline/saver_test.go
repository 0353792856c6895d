package pipeline

import (
	"math"
	"testing"
	"time"

	"github.com/boardmill/boardmill/data"
)

func TestWhenASearchIsSaved(t *testing.T) {
	const s, ms = time.Second, time.Millisecond
	for _, c := range []struct {
		name                      string
		took, cost, timeout, want time.Duration
	}{
		{"the first", 0, 0, forever, 1 * s},
		{"the pauses double", 2 * s, ms, forever, 4 * s},
		{"up to the checkpoints' interval", 100 * s, ms, forever, 104 * s},
		{"a costly one waits", 1 * s, 30 * ms, forever, 7 * s},
		{"but not too long", 100 * s, s, forever, 108 * s},
		{"a round of a second saves once", 0, 0, 1 * s, forever},
		{"the timeout is near", 24 * s, ms, 30 * s, forever},
		{"the timeout is too far to wait for", 21 * s, s, 30 * s, 29 * s},
	} {
		if got := nextSave(c.took, c.cost, c.timeout, checkpointInterval); got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestSavedSearchesLeaveRoomForTheRows(t *testing.T) {
	for _, c := range []struct{ taken, free, shards, want int64 }{
		{0, math.MaxInt64, 1, savedBytes},
		{100, math.MaxInt64, 4, savedBytes/4 - 100},
		{0, 1000, 1, 500},
		{500, 500, 1, 0}, // the next night takes no more
		{250, 500, 2, 0},
	} {
		if got := roomForSearches(c.taken, c.free, c.shards); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

// Otherwise a kill would cost the long pause of a large search, and an interval on top.
func TestARowThatEndsALongPauseIsStoredAtOnce(t *testing.T) {
	j := must(openJob(t.Context(), oneWorker(t, 2, NoTimeout)))
	defer func() { _ = j.writer.Close() }()
	j.interval = time.Hour
	stored := make(chan struct{}, 2)
	j.commit = func(part data.Part, blocks []*data.Block) error {
		stored <- struct{}{}
		return j.writer.Commit(part, blocks)
	}
	j.solvers.forWorker = func() boardSolver {
		return boardSolver{solve: func(_ *boardContext, row *data.Row, _ *search, _ func()) error {
			answer(row, 5, 5, "U")
			if row.ID == 0 {
				slow := &j.current.Load().workers[0].resumer.board
				slow.fileSize, slow.lastSave = leastFileBytes, -2*time.Hour
				return nil
			}
			select {
			case <-stored:
			case <-time.After(time.Minute):
				t.Error("the first row waited for the next checkpoint")
			}
			return nil
		}}
	}
	must(j.run(t.Context()))
}

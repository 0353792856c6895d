package pipeline

import (
	"cmp"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/boardmill/boardmill/data"
)

// shownBoard is an attempter's latest board, for other goroutines to look at.
type shownBoard struct {
	mu              sync.Mutex
	active, bounded bool
	id, elapsedUS   int64
	lower, upper    int32
	done            float32
	at              time.Duration // when it had reached these
}

func (s *shownBoard) set(id int64, reached *data.Row, at time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.active, s.id = true, id
	s.elapsedUS, s.at = reached.ElapsedUS, at
	s.bounded = len(reached.Facings) > 0
	s.lower, s.upper = reached.LowerBound, reached.UpperBound
	s.done = reached.Done
}

func (s *shownBoard) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.active = false
}

func (s *shownBoard) look(clock *clock) (board data.BoardInProgress, active bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	board = data.BoardInProgress{ID: s.id, ElapsedUS: s.elapsedUS + (clock.now() - s.at).Microseconds()}
	if s.bounded {
		board.LowerBound, board.UpperBound = new(s.lower), new(s.upper)
	}
	if s.done > 0 {
		board.Done = new(s.done)
	}
	return board, s.active
}

// activity may be called from any goroutine.
func (p *pass) activity() data.Activity {
	activity := data.Activity{
		Round: p.round.index + 1, Rounds: len(p.job.timeouts),
		Elapsed: time.Since(p.begun), Total: p.survey.todo,
	}
	for _, w := range p.workers {
		activity.Done += w.attempted.Load()
		activity.Timeout += w.timedOut.Load()
		activity.Failed += w.failed.Load()
		if board, active := w.attempter.shown.look(p.job.clock); active {
			activity.InProgress = append(activity.InProgress, board)
		}
	}
	slices.SortFunc(activity.InProgress, func(a, b data.BoardInProgress) int { return cmp.Compare(a.ID, b.ID) })
	return activity
}

func (p *pass) showProgress() {
	activity := p.activity()
	if p.job.config.Progress != nil {
		p.job.config.Progress(activity.Done, activity.Total)
	}
	if p.job.config.Watch != nil {
		p.job.config.Watch(activity)
	}
}

// firstRecord is how soon the history shows the work. The waits then double, up to recordInterval.
const firstRecord = 250 * time.Millisecond

// recordInterval keeps status fresh, and yet spares the file server of a thousand shards.
func recordInterval(shard data.Shard) time.Duration {
	return min(checkpointInterval, time.Duration(max(1, shard.Count))*time.Second)
}

// startRecord keeps this invocation in the run's history up to date, until the function that it returns is called.
func (j *job) startRecord() (end func(finished bool) error) {
	record := data.Invocation{
		Origin: completed(j.config.Origin), Started: j.started,
		Workers: j.config.Workers, Retry: j.config.Retry, Timeouts: j.timeouts, Memory: j.config.Memory,
		Activity: &data.Activity{Round: 1, Rounds: len(j.timeouts)},
	}
	stop := make(chan struct{})
	var recorder sync.WaitGroup
	recorder.Go(func() {
		for wait := firstRecord; ; wait = min(2*wait, recordInterval(j.config.Shard)) {
			record.Updated = time.Now()
			if p := j.current.Load(); p != nil {
				record.Activity = new(p.activity())
				record.Round = record.Activity.Round
				record.Attempted = p.attemptedBefore + record.Activity.Done
			}
			_ = doWithout(j.writer.Record(record), j.config.Note) // a lost sign of life must not stop the work
			select {
			case <-stop:
				return
			case <-time.After(wait):
			}
		}
	})
	return func(finished bool) error {
		close(stop)
		recorder.Wait()
		record.Updated = time.Now()
		record.Ended, record.Finished = &record.Updated, finished
		record.Round, record.Attempted = j.summary.Round, j.summary.Attempted
		record.Activity = nil
		return j.writer.Record(record)
	}
}

// completed fills in what a caller has left out.
func completed(origin data.Origin) data.Origin {
	host, _ := os.Hostname()
	origin.Host, origin.CPU = cmp.Or(origin.Host, host), cmp.Or(origin.CPU, runtime.GOARCH)
	origin.Version = cmp.Or(origin.Version, libraryVersion())
	return origin
}

func libraryVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if module.Path == "github.com/boardmill/boardmill" {
				return module.Version
			}
		}
	}
	return "(devel)"
}

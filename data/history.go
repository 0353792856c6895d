package data

import (
	"context"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/boardmill/boardmill/data/internal/lock"
)

const historyFolder = "history"

// Origin says what program worked on a run.
type Origin struct {
	Command string `json:"command"`
	Version string `json:"version"`
	Host    string `json:"host"`
	CPU     string `json:"cpu"`
}

// Invocation is one process's work on a run.
type Invocation struct {
	Origin
	Workers    int             `json:"workers"`
	ShardIndex int             `json:"shard"`
	ShardCount int             `json:"shards"`
	Retry      bool            `json:"retry"`
	Timeouts   []time.Duration `json:"timeouts_ns"` // of the rounds; 0 for none
	Memory     int64           `json:"memory_bytes"`

	Started   time.Time  `json:"started"`
	Updated   time.Time  `json:"updated"`   // its last sign of life
	Ended     *time.Time `json:"ended"`     // nil while it runs, and for ever if it is killed
	Finished  bool       `json:"finished"`  // it left nothing to do
	Round     int        `json:"round"`     // the latest that it has begun, from 1; 0 if that is not known
	Attempted int64      `json:"attempted"` // the attempts at boards that it has ended

	Activity *Activity `json:"activity,omitempty"` // only while it runs
}

// Activity is what a process is doing at one moment. The counts are of its work in the current round.
type Activity struct {
	Round      int               `json:"round"` // from 1
	Rounds     int               `json:"rounds"`
	Elapsed    time.Duration     `json:"elapsed_ns"`
	Total      int64             `json:"total"` // the boards that were left at the start
	Done       int64             `json:"done"`
	Timeout    int64             `json:"timeout"`
	Failed     int64             `json:"failed"`
	InProgress []BoardInProgress `json:"in_progress"` // by id; no judge-size boards
}

// BoardInProgress is a board whose attempt has begun and not ended. The bounds are nil where none are known.
type BoardInProgress struct {
	ID         int64    `json:"id"`
	ElapsedUS  int64    `json:"elapsed_us"` // over all its attempts
	LowerBound *int32   `json:"lower_bound"`
	UpperBound *int32   `json:"upper_bound"`
	Done       *float32 `json:"done"` // princess: the share of the exact count
}

func (v *Invocation) shard() Shard { return Shard{v.ShardIndex, v.ShardCount} }

// fileName is the same in every copy of a run, and differs between the machines that work on one.
func (v *Invocation) fileName() string {
	host := crc32.ChecksumIEEE([]byte(v.Host))
	return fmt.Sprintf("%s-%08x-%d.json", v.Started.UTC().Format("20060102T150405.000000000Z"), host, v.ShardIndex)
}

// Record durably adds an invocation to the run's history, or replaces what it has recorded of it.
// A Finished retry is thereby over for the writer's share, so that the next is a new one.
func (w *Writer) Record(invocation Invocation) error {
	if invocation.Retry && invocation.Finished {
		if err := w.eachRetry(w.endRetry); err != nil {
			return err
		}
	}
	invocation.ShardIndex, invocation.ShardCount = w.shard.Index, w.shard.Count
	return w.replaceJSON(filepath.Join(historyFolder, invocation.fileName()), invocation)
}

// History returns the invocations, oldest first, and whether any process is working on the run now.
// One that leaves no record, as the first release did, still counts as running.
func (r *Run) History(ctx context.Context) (history []Invocation, running bool, err error) {
	busy, err := lock.Busy(ctx, r.Dir)
	if err != nil {
		return nil, false, err
	}
	running = len(busy) > 0
	history, err = r.readHistory()
	for i := range slices.Backward(history) {
		// Only a shard's latest invocation can be the one that holds it.
		if at := slices.Index(busy, lock.Shard(history[i].shard())); at >= 0 {
			busy = slices.Delete(busy, at, at+1)
		} else {
			history[i].Activity = nil
		}
	}
	return history, running, err
}

// readHistory leaves out a damaged file: no result depends on it.
func (r *Run) readHistory() (history []Invocation, err error) {
	entries, err := r.listOptional(historyFolder)
	for _, entry := range entries {
		var invocation Invocation
		isRecord := strings.HasSuffix(entry.Name(), ".json") && r.readJSON(filepath.Join(historyFolder, entry.Name()), &invocation)
		if isRecord && !invocation.Started.IsZero() {
			history = append(history, invocation)
		}
	}
	return history, err
}

package pipeline

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/boardmill/boardmill/data"
	"golang.org/x/sync/errgroup"
)

// checkpointInterval leaves time to write within the ten seconds of work that a crash may cost.
const checkpointInterval = 4 * time.Second

// part is a file's worth of blocks, from when the source opens it until it is stored complete.
type part struct {
	ids      data.Part
	baseline baseline
	blocks   []*block
	unsealed atomic.Int32
	changed  atomic.Bool // it has results that are not on disk
	saving   sync.Mutex  // an older snapshot must not be renamed over a newer one
}

// sink stores parts: each when it is complete, and the others at every checkpoint and at the end.
type sink struct {
	commit   func(data.Part, []*data.Block) error
	writers  int
	complete chan *part
	hurried  chan struct{} // asks for a checkpoint now
	busy     atomic.Int64  // nanoseconds spent in commit
	open     sync.Map      // its keys are the parts that are not yet stored complete
}

// newSink has several writers, because each spends most of its time waiting for the disk.
func newSink(commit func(data.Part, []*data.Block) error, workers int) *sink {
	return &sink{commit: commit, writers: min(2+workers/2, 16), complete: make(chan *part), hurried: make(chan struct{}, 1)}
}

func (s *sink) hurry() {
	select {
	case s.hurried <- struct{}{}:
	default: // a checkpoint has been asked for already
	}
}

func (s *sink) track(p *part) { s.open.Store(p, true) }

// write stores complete parts until their channel is closed.
func (s *sink) write() error {
	for p := range s.complete {
		if err := s.save(p); err != nil {
			return err
		}
		s.open.Delete(p)
	}
	return nil
}

// checkpoint stores every result so far.
func (s *sink) checkpoint() error {
	var group errgroup.Group
	group.SetLimit(s.writers)
	for p := range s.open.Range {
		group.Go(func() error { return s.save(p.(*part)) })
	}
	return group.Wait()
}

func (s *sink) save(p *part) (err error) {
	p.saving.Lock()
	defer p.saving.Unlock()
	if !p.changed.Swap(false) {
		return nil
	}
	defer func() {
		if err != nil {
			p.changed.Store(true)
		}
	}()
	var blocks []*data.Block
	for _, b := range p.blocks {
		encoded, err := b.snapshot()
		if err != nil {
			return err
		}
		if encoded != nil {
			blocks = append(blocks, encoded)
		}
	}
	start := time.Now()
	err = s.commit(p.ids, blocks)
	s.busy.Add(int64(time.Since(start)))
	return err
}

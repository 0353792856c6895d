package pipeline

import (
	"context"
	"slices"
	"sync"
	"time"
)

// patience is how long a block is left to its first worker. Fast blocks are done well within it.
const patience = 250 * time.Millisecond

// scheduler hands blocks from the source to the workers. A worker gets a block of its own unless an older
// one drags or none is left; then it joins in, so a slow board delays no other and nobody idles.
type scheduler struct {
	fresh chan *block

	mu     sync.Mutex
	open   []*block // oldest first
	locked time.Duration
}

// offer waits until the workers have room for the block.
func (s *scheduler) offer(ctx context.Context, b *block) error {
	b.opened = time.Now()
	s.mu.Lock()
	s.open = append(s.open, b) // before the send, so that no worker can miss the last block and quit
	s.mu.Unlock()
	return send(ctx, s.fresh, b)
}

func send[T any](ctx context.Context, queue chan<- T, value T) error {
	select {
	case queue <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// next returns a block to work on, or nil when every board is claimed or ctx has ended.
func (s *scheduler) next(ctx context.Context) *block {
	if b := s.oldest(); b != nil && time.Since(b.opened) > patience {
		return b
	}
	select {
	case b, more := <-s.fresh:
		if more {
			return b
		}
		return s.oldest()
	case <-ctx.Done():
		return nil
	}
}

// oldest returns the oldest block that has boards to claim, or nil.
func (s *scheduler) oldest() *block {
	s.mu.Lock()
	defer s.mu.Unlock()
	start := time.Now()
	spent := slices.IndexFunc(s.open, (*block).hasUnclaimed)
	if spent < 0 {
		spent = len(s.open)
	}
	s.open = slices.Delete(s.open, 0, spent)
	s.locked += time.Since(start)
	if len(s.open) == 0 {
		return nil
	}
	return s.open[0]
}

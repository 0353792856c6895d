package trial

import (
	"cmp"
	"context"
	"iter"
	"time"

	"github.com/destel/rill"
)

// aheadPerWorker bounds how far the workers run ahead of a slow board, and so the memory.
const aheadPerWorker = 16

// tick is how often a wait reports progress, so that the clock moves while a program hangs.
const tick = 200 * time.Millisecond

// inOrder tries boards in parallel, and hands the attempts to take in the boards' order until it returns false.
// What was begun beyond that one is stopped and has no effect, which makes the result the same at any number of workers.
// take is called on the caller's goroutine, and the boards are drawn on another.
func (t *trial) inOrder(ctx context.Context, boards iter.Seq2[Board, error], take func(*Attempt) bool) error {
	ctx, stopAndWait := rill.WithContext(ctx)
	busy := make(chan struct{}, t.Workers) // holds a token for each attempt under way
	begun := rill.Generate(func(send func(Board), fail func(error)) {
		for board, err := range boards {
			busy <- struct{}{}
			if err := cmp.Or(err, ctx.Err()); err != nil {
				fail(err)
				return
			}
			send(board)
		}
	})
	attempts := rill.OrderedMap(begun, aheadPerWorker*t.Workers, func(board Board) (*Attempt, error) {
		defer func() { <-busy }()
		return t.attempt(ctx, board)
	})
	defer rill.Discard(attempts, stopAndWait)
	for ticks := time.Tick(tick); ; {
		select {
		case attempt, more := <-attempts:
			if !more {
				return ctx.Err()
			}
			if attempt.Error != nil || !take(attempt.Value) {
				return attempt.Error
			}
		case <-ticks:
			t.showProgress()
		}
	}
}

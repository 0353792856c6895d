package export

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// maxWorkers bounds memory, since each holds a part's output: up to about 100 MB as JSONL.
const maxWorkers = 4

// inOrder prepares the jobs from 0 to count-1 side by side, and takes the last step that each returns
// one at a time, in order. It stops at the first error. A job starts only after the last step of the one
// maxWorkers before it, so the two can share buffers.
func inOrder(ctx context.Context, count int, prepare func(ctx context.Context, job int) (last func() error, err error)) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
	previous := make(chan struct{})
	close(previous)
	for job := 0; job < count && groupCtx.Err() == nil; job++ {
		turn, done := previous, make(chan struct{})
		previous = done
		group.Go(func() error {
			if err := groupCtx.Err(); err != nil { // a failed job gives up its place out of turn
				return err
			}
			last, err := prepare(groupCtx, job)
			if err != nil {
				return err
			}
			select {
			case <-turn:
			case <-groupCtx.Done():
				return groupCtx.Err()
			}
			if err := last(); err != nil {
				return err
			}
			close(done)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

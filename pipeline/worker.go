package pipeline

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/boardmill/boardmill/data"
	"golang.org/x/sys/cpu"
)

// worker generates, solves and encodes its own rows, so no serial stage caps the speed-up.
type worker struct {
	// It shares these with the others.
	round     round
	sweep     *sweep // nil for the user's own boards
	scheduler *scheduler
	sink      *sink

	attempter *attempter
	resumer   resumer
	tally     tally // what it has changed in the shard's
	stopwatch stopwatch

	attempted, timedOut, failed atomic.Int64 // boards that have got a result
	_                           cpu.CacheLinePad
}

func (w *worker) run(ctx context.Context) error {
	for ctx.Err() == nil {
		b := w.scheduler.next(ctx)
		if b == nil {
			break
		}
		if err := w.workOn(ctx, b); err != nil {
			return err
		}
		// A worker that is pre-empted within a block keeps its workspace from the others.
		runtime.Gosched()
	}
	return ctx.Err()
}

func (w *worker) workOn(ctx context.Context, b *block) error {
	w.stopwatch.charge(nil)
	if err := b.prepare(w.sweep); err != nil {
		return err
	}
	complete := false
	for !complete && ctx.Err() == nil {
		from, to := b.claim()
		if from == to {
			break
		}
		if w.sweep != nil {
			text := b.work.text[w.sweep.bytes(b.first, from):]
			w.sweep.fill(b.work.rows[from:to], b.first+int64(from), text)
		}
		w.stopwatch.charge(&w.stopwatch.stages.Generate)
		to = w.solveRange(ctx, b, from, to)
		complete = b.publish(from, to)
		if w.resumer.published() {
			w.sink.hurry()
		}
		w.stopwatch.charge(&w.stopwatch.stages.Solve)
	}
	w.attempter.shown.clear() // within a block, each board takes the place of the last
	if !complete {
		return nil
	}
	return w.finish(ctx, b)
}

// solveRange returns the place that it got to, which is short of to only if ctx ended.
func (w *worker) solveRange(ctx context.Context, b *block, from, to int) int {
	rows := b.work.rows
	if b.judgeSize && b.stored == nil { // the bulk of a large run, with nothing to look up, time or save
		w.attempter.attemptJudgeSize(rows[from:to])
		w.count(rows[from:to])
		return to
	}
	for i := from; i < to; i++ {
		row, earlier := &rows[i], b.earlier(i)
		switch {
		case earlier != nil && !w.round.takes(earlier, b.part.baseline):
			*row = *earlier
			continue
		case row.Setting.JudgeSize():
			w.attempter.attemptJudgeSize(rows[i : i+1])
		default:
			w.resumer.attempt(ctx, row, earlier, w.round.allowance(earlier, b.part.baseline))
		}
		if row.Status == 0 {
			return i
		}
		if earlier != nil {
			w.tally.removeUnsolved(earlier)
		}
		w.count(rows[i : i+1])
	}
	return to
}

func (w *worker) count(rows []data.Row) {
	timedOut, failed := w.tally.add(rows)
	w.attempted.Add(int64(len(rows)))
	if timedOut+failed > 0 {
		w.timedOut.Add(timedOut)
		w.failed.Add(failed)
	}
}

func (w *worker) finish(ctx context.Context, b *block) error {
	err := b.seal()
	w.stopwatch.charge(&w.stopwatch.stages.Encode)
	if err != nil || b.part.unsealed.Add(-1) > 0 {
		return err
	}
	return send(ctx, w.sink.complete, b.part) // which holds the worker back if the disk cannot keep up
}

// stopwatch shares out a worker's time, if it is on.
type stopwatch struct {
	on     bool
	lap    time.Time
	stages Stages
}

// charge adds the time since the last call to a stage, or drops it for nil.
func (s *stopwatch) charge(stage *time.Duration) {
	if !s.on {
		return
	}
	now := time.Now()
	if stage != nil {
		*stage += now.Sub(s.lap)
	}
	s.lap = now
}

package pipeline

import (
	"context"
	"time"

	"github.com/boardmill/boardmill/data"
)

const (
	shortestSaved = 20 * time.Millisecond // less work than this is cheaper to repeat than to save
	firstSave     = time.Second           // then after twice as long each time, up to the checkpoints' interval
)

// resumer carries a worker's boards above judge size from one attempt to the next, through their rows and saved searches.
type resumer struct {
	attempter *attempter
	saver     *saver
	interval  time.Duration // between checkpoints
	board     slowBoard
	from      search // where that board began
}

// slowBoard is the one in hand. Its times count from the start of this attempt.
type slowBoard struct {
	id       int64
	fileSize int64 // of its saved search; 0 if it has none
	fileDone bool  // its new row takes the file's place
	overdue  bool  // its row ends more unsaved work than may wait for the next checkpoint

	timeout, lastSave, nextSave time.Duration
}

// attempt gives a board so much time beyond its earlier row, which may be nil. If ctx ends first, the row has no Status.
func (r *resumer) attempt(ctx context.Context, row, earlier *data.Row, allowance time.Duration) {
	saved, fileSize := r.saver.load(row.ID)
	had := r.from.join(earlier, saved)
	timeout := max(time.Nanosecond, allowance-had)
	r.board = slowBoard{id: row.ID, fileSize: fileSize, timeout: timeout, nextSave: nextSave(0, 0, timeout, r.interval)}
	r.attempter.attemptTimed(ctx, row, &r.from, timeout)
	outcome := row.Status
	if outcome != 0 && earlier != nil {
		settle(row, earlier)
	}
	r.keep(row, outcome)
}

// join makes a search the best of a board's row and its saved search. Either may be nil, or after a crash or a merge be ahead.
// It returns the time of an attempt that was stopped, which the row lacks.
func (s *search) join(earlier *data.Row, saved *search) (had time.Duration) {
	*s = search{}
	if earlier != nil {
		s.reached.KeepBetter(earlier)
	}
	rowUS := s.reached.ElapsedUS
	if saved != nil {
		s.reached.KeepBetter(&saved.reached)
		s.state = saved.state
	} else if earlier != nil && isBrief(rowUS) {
		// Doing that little again leads to the row of an unbroken search. Starting from its facings would not.
		s.reached = data.Row{ElapsedUS: rowUS}
	}
	return microseconds(s.reached.ElapsedUS - rowUS)
}

// settle makes the row of an attempt that has ended no worse than the board's earlier one.
func settle(row, earlier *data.Row) {
	elapsed := max(row.ElapsedUS, earlier.ElapsedUS+1) // a retry knows by this which failures it has taken
	switch {
	case row.Status == data.Timeout:
		row.KeepBetter(earlier)
		if len(row.Facings) > 0 { // only a finished search may claim a proof
			row.LowerBound = min(row.LowerBound, row.UpperBound-1)
		}
	case row.Status == data.Failed && earlier.Status == data.Timeout:
		failed := *row
		*row = *earlier
		row.KeepBetter(&failed)
	}
	row.ElapsedUS = elapsed
}

// keep decides what becomes of the board's saved search after an attempt.
func (r *resumer) keep(row *data.Row, outcome data.Status) {
	b := &r.board
	if outcome == data.Solved {
		b.fileDone = true
		b.overdue = b.fileSize > 0 && r.attempter.took()-b.lastSave > r.interval
		return
	}
	if outcome == data.Failed || isBrief(row.ElapsedUS) {
		return
	}
	state := r.attempter.solver.state()
	b.fileDone = outcome == data.Timeout && (state == nil || !r.saver.hasRoom())
	if !b.fileDone {
		b.fileSize = r.saver.save(row, state, b.fileSize)
	}
}

func isBrief(elapsedUS int64) bool { return elapsedUS < shortestSaved.Microseconds() }

// saveIfDue is called now and then for a board that has turned out hard.
func (r *resumer) saveIfDue(row *data.Row) {
	if took := r.attempter.took(); took >= r.board.nextSave {
		start := time.Now()
		r.board.fileSize = r.saver.save(row, r.attempter.solver.state(), r.board.fileSize)
		r.board.lastSave = took
		r.board.nextSave = nextSave(took, time.Since(start), r.board.timeout, r.interval)
	}
}

// nextSave returns when in an attempt to save again, after a save at took. The pauses double up to the checkpoints' interval.
// A costly search is saved less often, but never so seldom that a crash loses more than two intervals.
func nextSave(took, cost, timeout, interval time.Duration) time.Duration {
	const workPerSave = 200 // the cost leaves out the writing, and the search grows
	longest := 2 * interval
	usual := min(max(took, firstSave), interval)
	pause := min(max(usual, workPerSave*cost), longest)
	if timeout-took <= min(2*pause, longest) { // the timeout's own save comes soon enough
		return forever
	}
	return took + pause
}

// published follows the publishing of the board's row, so that the checkpoint that removes its file has stored the row.
// It reports whether that checkpoint should come at once.
func (r *resumer) published() (overdue bool) {
	if r.board.fileDone && r.board.fileSize > 0 {
		r.saver.release(r.board.id, r.board.fileSize)
	}
	overdue = r.board.overdue
	r.board = slowBoard{}
	return overdue
}

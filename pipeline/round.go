package pipeline

import (
	"time"

	"github.com/boardmill/boardmill/data"
)

// round is one timeout of a list. Where a board stands in the list follows from its row's elapsed time,
// so no record of rounds can disagree with the rows. A retry counts from a baseline.
type round struct {
	index   int
	timeout time.Duration // forever for none
	total   time.Duration // of this round and those before it
	retry   bool
}

// roundsOf takes timeouts in which 0 means none.
func roundsOf(timeouts []time.Duration, retry bool) (rounds []round) {
	var total time.Duration
	for index, timeout := range timeouts {
		if timeout == 0 {
			timeout = forever
		}
		total = addTimes(total, timeout)
		rounds = append(rounds, round{index, timeout, total, retry})
	}
	return rounds
}

func (r *round) beginsRetry() bool { return r.retry && r.index == 0 }

// baseline is the elapsed time of a part's unsolved rows when the retry reached it, by id.
// It is nil until then, and outside a retry.
type baseline map[int64]int64

// spent returns the time that a row has had in this list of rounds.
func (b baseline) spent(row *data.Row) time.Duration {
	return microseconds(max(0, row.ElapsedUS-b[row.ID]))
}

// takes reports whether the round has still to attempt a board. Its row has no Status if there is none.
func (r *round) takes(row *data.Row, since baseline) bool {
	switch {
	case row.Status == 0:
		return true
	case row.Status == data.Solved:
		return false
	case r.index == 0:
		return r.retry && (since == nil || since.spent(row) == 0)
	}
	// More time does not mend a failure.
	return row.Status == data.Timeout && since.spent(row) < r.total.Truncate(time.Microsecond)
}

// allowance returns the timeout for a board, whose earlier row may be nil. It makes up for what earlier rounds left out.
func (r *round) allowance(earlier *data.Row, since baseline) time.Duration {
	if r.index == 0 || earlier == nil {
		return r.timeout
	}
	return max(r.timeout, r.total-since.spent(earlier))
}

// storedBaseline returns a part's baseline if this same retry has reached it before, or nil.
func (j *job) storedBaseline(ids data.Part) baseline {
	if !j.config.Retry {
		return nil
	}
	return j.writer.UnfinishedRetry(ids, j.timeouts, j.config.Memory)
}

// newBaseline records that the retry has reached a part with these rows.
func (j *job) newBaseline(ids data.Part, stored []data.Row) (baseline, error) {
	since := baseline{}
	for i := range stored {
		if row := &stored[i]; row.Status != data.Solved {
			since[row.ID] = row.ElapsedUS
		}
	}
	return since, j.writer.BeginRetry(ids, j.timeouts, j.config.Memory, since)
}

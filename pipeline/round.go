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

// baseline is, by id, the time that a part's unsolved boards have had from anything but the retry.
// It is nil until the retry reaches the part, and outside a retry.
type baseline map[int64]int64

// takes reports whether the round has still to attempt a board. Its row has no Status if there is none.
func (r *round) takes(row *data.Row, since baseline) bool {
	spent := microseconds(row.ElapsedUS - since[row.ID])
	switch {
	case row.Status == 0:
		return true
	case row.Status == data.Solved, r.index == 0 && !r.retry:
		return false
	case r.beginsRetry() && (since == nil || spent <= 0):
		return true
	}
	// More time does not mend a failure.
	return row.Status == data.Timeout && spent < r.total.Truncate(time.Microsecond)
}

// allowance returns a board's time beyond its earlier row, which may be nil. It makes up for what earlier rounds left out.
func (r *round) allowance(earlier *data.Row, since baseline) time.Duration {
	if earlier == nil {
		return r.timeout
	}
	end := addTimes(r.total, microseconds(max(0, since[earlier.ID])))
	return max(r.timeout, end-microseconds(earlier.ElapsedUS))
}

// storedBaseline returns a part's baseline if this same retry has reached it before, or nil.
func (p *pass) storedBaseline(ids data.Part) baseline {
	if !p.round.retry {
		return nil
	}
	return p.job.writer.UnfinishedRetry(ids, p.job.timeouts, p.job.config.Memory)
}

// enterRetry records that the retry works on a part with these rows. It gives the part a baseline if that has none.
func (p *pass) enterRetry(opened *part, stored []data.Row) error {
	if opened.baseline == nil {
		opened.baseline = baseline{}
		for i := range stored {
			if row := &stored[i]; row.Status != data.Solved {
				opened.baseline[row.ID] = row.ElapsedUS
				if saved, _ := p.saver.load(row.ID); saved != nil {
					opened.baseline[row.ID] = max(row.ElapsedUS, saved.reached.ElapsedUS)
				}
			}
		}
	}
	return p.job.writer.BeginRetry(opened.ids, p.job.timeouts, p.job.config.Memory, opened.baseline)
}

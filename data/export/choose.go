package export

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

// choice is what the first reading found in one part.
type choice struct {
	marks  marks
	strata []byte // with --balance, a varint for each id up to the last marked one: its stratum

	// These are set once the choice is final.
	rows    int64
	indices []int64 // for each split, the rows that earlier parts give it
}

// chooser does the first reading. It marks the rows that pass --status and --where, and the later steps take marks away.
type chooser struct {
	job     *job
	choices []choice // for each part of a scan
	repeats *repeats // nil without --unique
	strata  *strata  // nil without --balance
	marking errgroup.Group

	mu         sync.Mutex
	matched    int64 // in the parts that are done
	latestPart int   // of those
}

// partCounts says what became of one part's rows.
type partCounts struct {
	stored, matched, unmatched int64
	byStatus                   [len(statusSet{})]int64 // of those that --status leaves out
}

func (j *job) choose(ctx context.Context, scratchPath string) (_ []choice, err error) {
	c := &chooser{job: j}
	c.prepare()
	if j.options.Unique {
		if c.repeats, err = newRepeats(scratchPath, j.readers); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, c.repeats.close()) }()
	}
	if j.balance != nil {
		c.strata = newStrata(j.balance, j.readers)
	}
	c.marking.SetLimit(j.readers)
	if err := cmp.Or(j.scan(ctx, choosing, c.detail(), c.readPart), c.marking.Wait()); err != nil {
		return nil, err
	}
	if j.options.Unique {
		if err := c.repeats.find(ctx, c.removeRepeats); err != nil {
			return nil, err
		}
	}
	if c.strata != nil {
		c.keepBalanced()
	} else if j.options.Limit > 0 {
		c.keepFirst(j.options.Limit)
	}
	c.settle()
	return c.choices, j.explain()
}

func (c *chooser) prepare() {
	c.job.summary.ToDoByRun = make([]int64, len(c.job.study.Runs))
	for i, run := range c.job.study.Runs {
		c.choices = append(c.choices, make([]choice, len(run.Parts()))...)
		c.job.summary.ToDoByRun[i] = c.job.study.PlannedIn(i)
	}
	c.job.summary.ToDo = c.job.study.Planned()
}

func (c *chooser) needsClasses() bool { return c.job.options.Unique || len(c.job.shares.names) > 1 }

// detail returns how much of a row the first reading needs.
func (c *chooser) detail() data.Detail {
	if c.needsClasses() {
		return data.Everything
	}
	detail := c.job.filter.Detail()
	for _, field := range c.job.balance {
		detail = min(detail, field.Detail())
	}
	return detail
}

// stopsEarly reports whether the first rows to match are the ones kept, so that the rest need not be tried.
func (c *chooser) stopsEarly() bool {
	return c.job.options.Limit > 0 && !c.job.options.Unique && c.job.balance == nil
}

// wanted returns a number of matches past which none of a part's rows can be kept.
func (c *chooser) wanted(part *data.Piece) int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case !c.stopsEarly():
		return part.Part.End - part.Part.First
	case c.latestPart > part.Index: // then c.matched is not of earlier rows alone
		return c.job.options.Limit
	}
	return c.job.options.Limit - c.matched
}

func (c *chooser) readPart(ctx context.Context, part *data.Piece) error {
	choice := &c.choices[part.Index]
	choice.marks = newMarks(part.Part.End-part.Part.First, len(c.job.shares.names))
	var packed []packedRow
	passes := c.job.filter.In(part.Run)
	wanted := c.wanted(part)
	var counts partCounts
	var matches []*data.Row
	err := readInBatches(ctx, part, func(rows []data.Row) error {
		matches = matches[:0]
		for i := range rows {
			switch row := &rows[i]; {
			case !c.job.statuses[row.Status]:
				counts.byStatus[row.Status]++
			case counts.matched < wanted && (c.job.filter == nil || passes(row)):
				counts.matched++
				matches = append(matches, row)
			default:
				counts.unmatched++
			}
		}
		counts.stored += int64(len(rows))
		if c.strata != nil {
			if err := c.strata.add(part, matches); err != nil {
				return err
			}
		}
		return c.mark(part, matches, &packed)
	})
	if err != nil {
		return err
	}
	if c.strata != nil {
		choice.strata = c.strata.endPart(part)
	}
	c.add(part, counts)
	return c.markPacked(part, packed)
}

// mark gives rows their splits, and shows them to --unique. It leaves those that pack to markPacked.
func (c *chooser) mark(part *data.Piece, rows []*data.Row, packed *[]packedRow) error {
	marks, needsClasses := c.choices[part.Index].marks, c.needsClasses()
	form := make([]byte, 0, formRoom)
	var board solver.Grid // filled in place, as a copy would stall
	for _, row := range rows {
		offset := offsetIn(part, row)
		switch {
		case !needsClasses:
			marks.add(offset, 0)
		case c.repeats != nil && packs(row.Setting):
			if *packed == nil {
				*packed = make([]packedRow, 0, part.Part.End-part.Part.First)
			}
			*packed = append(*packed, packedRow{packLeast(row.Cells), uint32(offset)})
		default:
			board.Height, board.Width = row.Setting.Height, row.Setting.Width
			board.Cells = row.Cells
			form = appendCanonical(form[:0], &board)
			class := classOf(form)
			marks.add(offset, c.job.shares.pick(class))
			if c.repeats != nil {
				c.repeats.add(part, row, class)
			}
		}
	}
	if c.repeats == nil {
		return nil
	}
	return c.repeats.spillIfFull(part.Reader)
}

// markPacked drops a part's repeats in its turn. It marks the others in the background, so that the turn can pass on.
func (c *chooser) markPacked(part *data.Piece, rows []packedRow) error {
	if len(rows) == 0 {
		return nil
	}
	if err := part.AwaitTurn(); err != nil {
		return err
	}
	firsts := c.repeats.seen.keepNew(rows)
	c.job.summary.Duplicates += int64(len(rows) - len(firsts))
	c.marking.Go(func() error {
		marks, form := c.choices[part.Index].marks, make([]byte, 0, formRoom)
		for _, row := range firsts {
			marks.add(int(row.offset), c.job.shares.pick(classOf(row.board.appendCanonical(form))))
		}
		return nil
	})
	return nil
}

func offsetIn(part *data.Piece, row *data.Row) int { return int(row.ID - part.Part.First) }

func (c *chooser) add(part *data.Piece, counts partCounts) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.matched += counts.matched
	c.latestPart = max(c.latestPart, part.Index)
	s := &c.job.summary
	s.ToDo -= counts.stored
	s.ToDoByRun[part.RunIndex] -= counts.stored
	s.Unmatched += counts.unmatched
	s.Solved += counts.byStatus[data.Solved]
	s.Timeout += counts.byStatus[data.Timeout]
	s.Failed += counts.byStatus[data.Failed]
}

func (c *chooser) removeRepeats(repeats []place) {
	for _, p := range repeats {
		c.choices[p.part()].marks.remove(p.offset())
	}
	c.job.summary.Duplicates += int64(len(repeats))
}

func (c *chooser) keepFirst(limit int64) {
	for _, choice := range c.choices {
		for offset := range choice.marks.all {
			if limit == 0 {
				choice.marks.remove(offset)
			} else {
				limit--
			}
		}
	}
}

// settle counts the rows that are still marked.
func (c *chooser) settle() {
	counts := make([]int64, len(c.job.shares.names))
	for i := range c.choices {
		choice := &c.choices[i]
		choice.strata = nil
		choice.indices = slices.Clone(counts)
		for _, split := range choice.marks.all {
			counts[split]++
			choice.rows++
		}
	}
	s := &c.job.summary
	for split, name := range c.job.shares.names {
		s.Splits = append(s.Splits, Split{name, counts[split]})
	}
	s.Surplus = c.matched - s.Duplicates - s.Rows()
	if c.stopsEarly() && s.Rows() == c.job.options.Limit {
		s.Surplus += s.Unmatched // not all of them were tried
		s.Unmatched = 0
	}
}

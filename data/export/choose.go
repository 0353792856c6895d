package export

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/boardmill/boardmill/data"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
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
	*job
	markers []marker    // by reader
	repeats *repeats    // nil without --unique
	seen    *seenImages // the same for packed rows; used only by the piece that has the turn
	strata  *strata     // nil without --balance

	mu          sync.Mutex
	matched     int64 // in the pieces that are done
	latestPiece int   // of those
}

// pieceCounts says what became of one piece's rows.
type pieceCounts struct {
	stored, matched, unmatched int64
	byStatus                   [len(statusSet{})]int64 // of those that --status leaves out
}

func (j *job) choose(ctx context.Context, scratchPath string) (err error) {
	c := &chooser{job: j}
	c.prepare()
	if j.options.Unique {
		if c.repeats, err = newRepeats(scratchPath, j.readers); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, c.repeats.close()) }()
	}
	if j.balance != nil {
		c.strata = newStrata(j.balance, j.readers)
	}
	if err := j.scan(ctx, choosing, c.detail(), c.readPiece); err != nil {
		return err
	}
	var markers sync.WaitGroup
	for i := range c.markers {
		markers.Go(c.markers[i].markPacked)
	}
	markers.Wait()
	if j.options.Unique {
		if err := c.repeats.find(ctx, c.removeRepeats); err != nil {
			return err
		}
	}
	if c.strata != nil {
		c.keepBalanced()
	} else if j.options.Limit > 0 {
		c.keepFirst(j.options.Limit)
	}
	c.settle()
	return c.explain()
}

func (c *chooser) prepare() {
	c.markers = slices.Repeat([]marker{{chooser: c}}, c.readers)
	c.summary.ToDoByRun = make([]int64, len(c.study.Runs))
	for i, run := range c.study.Runs {
		c.choices = append(c.choices, make([]choice, len(run.Parts()))...)
		c.summary.ToDoByRun[i] = c.study.PlannedIn(i)
	}
	c.summary.ToDo = c.study.Planned()
}

func (c *chooser) needsClasses() bool { return c.options.Unique || len(c.shares.names) > 1 }

// detail returns how much of a row the first reading needs.
func (c *chooser) detail() data.Detail {
	if c.needsClasses() {
		return data.Everything
	}
	detail := c.filter.Detail()
	for _, field := range c.balance {
		detail = min(detail, field.Detail())
	}
	return detail
}

// stopsEarly reports whether the first rows to match are the ones kept, so that the rest need not be tried.
func (c *chooser) stopsEarly() bool {
	return c.options.Limit > 0 && !c.options.Unique && c.balance == nil
}

// wanted returns a number of matches past which none of a piece's rows can be kept.
func (c *chooser) wanted(piece *data.Piece) int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case !c.stopsEarly():
		return piece.Part.End - piece.Part.First
	case c.latestPiece > piece.Index: // then c.matched is not of earlier rows alone
		return c.options.Limit
	}
	return c.options.Limit - c.matched
}

func (c *chooser) readPiece(ctx context.Context, piece *data.Piece) error {
	choice := &c.choices[piece.Index]
	choice.marks = newMarks(piece.Part.End-piece.Part.First, len(c.shares.names))
	marker := &c.markers[piece.Reader]
	marker.begin(piece)
	passes := c.filter.In(piece.Run)
	wanted := c.wanted(piece)
	var counts pieceCounts
	var matches []*data.Row
	err := readInBatches(ctx, piece, func(rows []data.Row) error {
		matches = matches[:0]
		for i := range rows {
			switch row := &rows[i]; {
			case !c.statuses[row.Status]:
				counts.byStatus[row.Status]++
			case counts.matched < wanted && (c.filter == nil || passes(row)):
				counts.matched++
				matches = append(matches, row)
			default:
				counts.unmatched++
			}
		}
		counts.stored += int64(len(rows))
		if c.strata != nil {
			if err := c.strata.add(piece, matches); err != nil {
				return err
			}
		}
		return marker.add(matches)
	})
	if err != nil {
		return err
	}
	if c.strata != nil {
		choice.strata = c.strata.endPiece(piece)
	}
	c.add(piece, counts)
	return marker.end()
}

func offsetIn(piece *data.Piece, row *data.Row) int { return int(row.ID - piece.Part.First) }

func (c *chooser) add(piece *data.Piece, counts pieceCounts) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.matched += counts.matched
	c.latestPiece = max(c.latestPiece, piece.Index)
	s := &c.summary
	s.ToDo -= counts.stored
	s.ToDoByRun[piece.RunIndex] -= counts.stored
	s.Unmatched += counts.unmatched
	s.Solved += counts.byStatus[data.Solved]
	s.Timeout += counts.byStatus[data.Timeout]
	s.Failed += counts.byStatus[data.Failed]
}

func (c *chooser) removeRepeats(repeats []place) {
	for _, p := range repeats {
		c.choices[p.piece()].marks.remove(p.offset())
	}
	c.summary.Duplicates += int64(len(repeats))
}

func (c *chooser) keepFirst(limit int64) {
	for _, choice := range c.choices {
		for offset := range choice.marks.all() {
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
	counts := make([]int64, len(c.shares.names))
	for i := range c.choices {
		choice := &c.choices[i]
		choice.strata = nil
		choice.indices = slices.Clone(counts)
		for _, split := range choice.marks.all() {
			counts[split]++
			choice.rows++
		}
	}
	s := &c.summary
	for split, name := range c.shares.names {
		s.Splits = append(s.Splits, Split{name, counts[split]})
	}
	s.Surplus = c.matched - s.Duplicates - s.Rows()
	if c.stopsEarly() && s.Rows() == c.options.Limit {
		s.Surplus += s.Unmatched // not all of them were tried
		s.Unmatched = 0
	}
}

// explain notes what fell short, or returns an error if there is nothing to export.
func (c *chooser) explain() error {
	s := &c.summary
	if s.Rows() == 0 {
		return c.nothingToExport()
	}
	if s.Rows() < c.options.Limit {
		rows := humanize.Comma(s.Rows()) + " " + english.PluralWord(int(s.Rows()), "row", "")
		c.note("Only %s matched, and --limit asks for %s.", rows, humanize.Comma(c.options.Limit))
	}
	for _, split := range s.Splits {
		if split.Rows == 0 {
			c.note("The split %s is empty: no class fell in its share.", split.Name)
		}
	}
	if s.Timeout+s.Failed > 0 {
		c.note("Unsolved boards tend to be the hard ones, so the dataset leans toward easy boards.")
	}
	return nil
}

func (c *chooser) nothingToExport() error {
	var dirs []string
	for _, run := range c.study.Runs {
		dirs = append(dirs, run.Dir)
	}
	s := &c.summary
	subject := dirs[0] + " has"
	if len(dirs) > 1 {
		subject = strings.Join(dirs, ", ") + " have"
	}
	switch unsolved := s.Timeout + s.Failed; {
	case s.Unmatched > 0 && unsolved > 0:
		return fmt.Errorf("%s no board to export: 0 of %s solved rows matched --where; --status all also tries the %s unsolved",
			subject, humanize.Comma(s.Unmatched), humanize.Comma(unsolved))
	case s.Unmatched > 0:
		return fmt.Errorf("%s no board to export: 0 of %s rows matched --where", subject, humanize.Comma(s.Unmatched))
	case !c.statuses[data.Solved]:
		return fmt.Errorf("%s no unsolved board to export: %d solved, %d still to do", subject, s.Solved, s.ToDo)
	}
	return fmt.Errorf("%s no solved board to export: %d timed out, %d failed, %d still to do", subject, s.Timeout, s.Failed, s.ToDo)
}

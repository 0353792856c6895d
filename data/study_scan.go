package data

import (
	"cmp"
	"context"
	"runtime"

	"github.com/destel/rill"
)

// Scan says how to read a study.
type Scan struct {
	Detail  Detail  // what Where needs is read as well
	Where   *Filter // nil for all rows
	Readers int     // the most pieces that are read at once; 0 for GOMAXPROCS

	// Progress, if not nil, is called at the start and after each piece, one call at a time. It counts the ids of the stored parts.
	Progress func(done, total int64)
}

// Piece is one stored part of one run, as a scan hands it out.
type Piece struct {
	Run      *Run
	RunIndex int // in the study's Runs
	Part     Part
	Index    int // in the scan, which goes by run and then by id
	Reader   int // from 0 to Readers-1; no two pieces have the same one at once, so it can pick a buffer

	Filtered int64 // the rows that Read has dropped for Where

	scan  *Scan
	study *Study
	ctx   context.Context
	turn  chan struct{} // closed once every earlier piece is done
	done  bool
}

// Scan calls visit for each stored part, several at once, starting them in order. The first error ends it.
// The runs may be unfinished or running.
func (s *Study) Scan(ctx context.Context, scan Scan, visit func(context.Context, *Piece) error) error {
	ctx, untilError := rill.WithContext(ctx)
	var waiting []*Piece // from the first that is not done
	var ids, idsDone int64
	for i, run := range s.Runs {
		for _, part := range run.parts {
			waiting = append(waiting, &Piece{
				Run: run, RunIndex: i, Part: part, Index: len(waiting),
				scan: &scan, study: s, ctx: ctx, turn: make(chan struct{}),
			})
			ids += part.size()
		}
	}
	advance := func() {
		for len(waiting) > 0 && waiting[0].done {
			waiting = waiting[1:]
		}
		if len(waiting) > 0 && !waiting[0].HasTurn() {
			close(waiting[0].turn)
		}
		if scan.Progress != nil {
			scan.Progress(idsDone, ids)
		}
	}
	advance()
	idle := make(chan int, cmp.Or(scan.Readers, runtime.GOMAXPROCS(0)))
	for reader := range cap(idle) {
		idle <- reader
	}
	// An ordered map would leave a reader idle behind a slow part, though most scans need no order.
	visited := rill.Map(rill.FromSlice(waiting, nil), cap(idle), func(part *Piece) (*Piece, error) {
		select {
		case part.Reader = <-idle:
		case <-ctx.Done():
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return part, visit(ctx, part)
	})
	return rill.ForEach(visited, 1, func(part *Piece) error {
		part.done = true
		idsDone += part.Part.size()
		advance()
		idle <- part.Reader
		return ctx.Err()
	}, untilError)
}

// HasTurn reports whether the visits of all earlier pieces have returned.
func (p *Piece) HasTurn() bool {
	select {
	case <-p.turn:
		return true
	default:
		return false
	}
}

// AwaitTurn waits until HasTurn, or fails if the scan ends first. What visits do after it happens in order, one at a time.
func (p *Piece) AwaitTurn() error {
	select {
	case <-p.turn:
	case <-p.ctx.Done():
	}
	return p.ctx.Err()
}

// Read is Run.Read for the rows of the piece that the study takes and the filter keeps. No batch is empty.
func (p *Piece) Read(visit func([]Row) error) error {
	holdings := p.study.holdings[p.RunIndex]
	detail := min(p.scan.Detail, p.scan.Where.Detail()) // the lesser reads more
	passes := p.filter()
	return p.Run.Read(p.Part, detail, func(rows []Row) error {
		if holdings != nil {
			rows = keep(rows, func(row *Row) bool { return takesRow(holdings, row) })
		}
		if p.scan.Where != nil {
			before := len(rows)
			rows = keep(rows, passes)
			p.Filtered += int64(before - len(rows))
		}
		if err := p.ctx.Err(); err != nil || len(rows) == 0 {
			return err
		}
		return visit(rows)
	})
}

// filter returns the filter's test. A batch of labels may take long, so with those it heeds the context at each row.
func (p *Piece) filter() func(*Row) bool {
	passes := p.scan.Where.In(p.Run)
	if p.scan.Where == nil || !p.scan.Where.slow {
		return passes
	}
	return func(row *Row) bool { return p.ctx.Err() == nil && passes(row) }
}

// keep is slices.DeleteFunc reversed, without the copy of each row that its predicate would get.
func keep(rows []Row, wanted func(*Row) bool) []Row {
	kept := 0
	for i := range rows {
		if !wanted(&rows[i]) {
			continue
		}
		if kept != i {
			rows[kept] = rows[i]
		}
		kept++
	}
	return rows[:kept]
}

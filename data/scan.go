package data

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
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

	scanner *scanner
	turn    chan struct{} // closed once every earlier piece is done
	done    bool
}

// scanner is one call of Scan.
type scanner struct {
	Scan
	study  *Study
	ctx    context.Context
	pieces []Piece

	mu           sync.Mutex
	taken        int // pieces handed out
	oldest       int // the first piece that is not done
	ids, idsDone int64
}

// Scan calls visit for each stored part, several at once, starting them in order. The first error ends it.
// The runs may be unfinished or running.
func (s *Study) Scan(ctx context.Context, scan Scan, visit func(context.Context, *Piece) error) error {
	readers, ctx := errgroup.WithContext(ctx)
	sc := &scanner{Scan: scan, study: s, ctx: ctx}
	for i, run := range s.Runs {
		for _, part := range run.parts {
			piece := Piece{Run: run, RunIndex: i, Part: part, Index: len(sc.pieces), scanner: sc, turn: make(chan struct{})}
			sc.pieces = append(sc.pieces, piece)
			sc.ids += part.End - part.First
		}
	}
	sc.advance()
	for reader := range min(len(sc.pieces), cmp.Or(scan.Readers, runtime.GOMAXPROCS(0))) {
		readers.Go(func() error {
			for piece := sc.take(); piece != nil && ctx.Err() == nil; piece = sc.take() {
				piece.Reader = reader
				if err := visit(ctx, piece); err != nil {
					return err
				}
				sc.finish(piece)
			}
			return ctx.Err()
		})
	}
	return readers.Wait()
}

func (sc *scanner) take() *Piece {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	if sc.taken == len(sc.pieces) {
		return nil
	}
	sc.taken++
	return &sc.pieces[sc.taken-1]
}

func (sc *scanner) finish(piece *Piece) {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	piece.done = true
	sc.idsDone += piece.Part.End - piece.Part.First
	sc.advance()
}

// advance gives the turn to the first piece that is not done.
func (sc *scanner) advance() {
	for sc.oldest < len(sc.pieces) && sc.pieces[sc.oldest].done {
		sc.oldest++
	}
	if sc.oldest < len(sc.pieces) && !sc.pieces[sc.oldest].HasTurn() {
		close(sc.pieces[sc.oldest].turn)
	}
	if sc.Progress != nil {
		sc.Progress(sc.idsDone, sc.ids)
	}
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
	case <-p.scanner.ctx.Done():
	}
	return p.scanner.ctx.Err()
}

// Read is Run.Read for the rows of the piece that the study takes and the filter keeps. No batch is empty.
func (p *Piece) Read(visit func([]Row) error) error {
	sc := p.scanner
	holdings := sc.study.holdings[p.RunIndex]
	detail := min(sc.Detail, sc.Where.Detail()) // the lesser reads more
	passes := sc.filterIn(p.Run)
	return p.Run.Read(p.Part, detail, func(rows []Row) error {
		if holdings != nil {
			rows = keep(rows, func(row *Row) bool { return takesRow(holdings, row) })
		}
		if sc.Where != nil {
			before := len(rows)
			rows = keep(rows, passes)
			p.Filtered += int64(before - len(rows))
		}
		if err := sc.ctx.Err(); err != nil || len(rows) == 0 {
			return err
		}
		return visit(rows)
	})
}

// filterIn returns the filter's test. A batch of labels may take long, so with those it heeds the context at each row.
func (sc *scanner) filterIn(run *Run) func(*Row) bool {
	passes := sc.Where.In(run)
	if sc.Where == nil || !sc.Where.slow {
		return passes
	}
	return func(row *Row) bool { return sc.ctx.Err() == nil && passes(row) }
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

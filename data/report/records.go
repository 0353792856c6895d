package report

import (
	"cmp"
	"context"
	"math/big"

	"github.com/boardmill/boardmill/data"
)

// The boards that stand out.
const (
	least = iota
	greatest
	easiest
	hardest
	furthestFromSolved
	firstFailure
	recordKinds
)

// signs says which way each record is broken.
var signs = [recordKinds]int{least: -1, greatest: 1, easiest: -1, hardest: 1, furthestFromSolved: 1}

// record is the board with the best score so far. Among equals it is the first.
type record struct {
	held bool
	run  int
	id   int64
	score
}

// score is compared by its members, in this order.
type score struct {
	huge    *big.Int // an answer past int64
	double  float64
	integer int64
}

func (a score) compare(b score) int {
	switch {
	case a.huge != nil || b.huge != nil:
		return cmp.Or(a.huge, new(big.Int)).Cmp(cmp.Or(b.huge, new(big.Int)))
	case a.double != b.double:
		return cmp.Compare(a.double, b.double)
	}
	return cmp.Compare(a.integer, b.integer)
}

type records [recordKinds]record

func (s *study) findRecords(ctx context.Context) (best records, err error) {
	const maxReaders = 8 // more would wait for the disk
	withEffort := s.isTimed() || s.isSearched()
	scan := data.Scan{Detail: s.field.Detail(), Readers: maxReaders}
	if withEffort {
		scan.Detail = min(scan.Detail, data.Numbers)
	}
	scan.Where, _ = s.Filter(s.where) // it has been checked
	err = s.Scan(ctx, scan, func(ctx context.Context, part *data.Piece) error {
		var found records
		subject := s.field.In(part.Run)
		isSlow := subject.IsLabel()
		err := part.Read(func(rows []data.Row) error {
			for i := range rows {
				if isSlow && ctx.Err() != nil {
					return ctx.Err()
				}
				found.add(part.RunIndex, &rows[i], &subject, withEffort)
			}
			return nil
		})
		if err != nil {
			return err
		}
		if err := part.AwaitTurn(); err != nil {
			return err
		}
		for kind, r := range found {
			if r.held {
				best.offer(kind, r.run, r.id, r.score)
			}
		}
		return nil
	})
	return best, err
}

func (rs *records) add(run int, row *data.Row, subject *data.Field, withEffort bool) {
	if value, present := scoreOf(row, subject); present {
		rs.offer(least, run, row.ID, value)
		rs.offer(greatest, run, row.ID, value)
	}
	switch {
	case row.Status == data.Failed:
		rs.offer(firstFailure, run, row.ID, score{})
	case row.Status == data.Timeout:
		rs.offer(furthestFromSolved, run, row.ID, score{integer: int64(row.UpperBound - row.LowerBound)})
	case withEffort && !row.Setting.JudgeSize():
		effort := score{double: float64(row.Nodes), integer: row.ElapsedUS} // time alone, for a puzzle that counts no nodes
		rs.offer(easiest, run, row.ID, effort)
		rs.offer(hardest, run, row.ID, effort)
	}
}

// scoreOf reports false for null, and for a list.
func scoreOf(row *data.Row, subject *data.Field) (score, bool) {
	if integer, present := subject.Int(row); present {
		return score{integer: integer}, true
	}
	if double, present := subject.Real(row); present {
		return score{double: double}, true
	}
	answer := row.Answer()
	return score{huge: answer.Big, integer: answer.Small}, subject.IsAnswer() && row.Status == data.Solved
}

// offer takes the boards in order.
func (rs *records) offer(kind, run int, id int64, rival score) {
	if holder := &rs[kind]; !holder.held || rival.compare(holder.score)*signs[kind] > 0 {
		*holder = record{true, run, id, rival}
	}
}

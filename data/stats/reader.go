package stats

import (
	"context"
	"math"
	"slices"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/grouping"
)

// reader counts the rows that one goroutine of a scan reads.
type reader struct {
	query    *checkedQuery
	sorter   *grouping.Sorter
	counters []*counter // by the sorter's numbers
	texts    int        // distinct ones, summed over the counters
	filtered int64

	// What is being read, and the query's fields in its run.
	part *data.Piece
	by   []data.Field
	of   data.Field
}

func (r *reader) read(ctx context.Context, part *data.Piece) error {
	r.part = part
	r.by, r.of = r.sorter.Enter(part.Run), r.query.of.In(part.Run)
	batch := math.MaxInt
	if r.of.IsLabel() || slices.ContainsFunc(r.by, data.Field.IsLabel) {
		batch = 1 // one label of a large board may take long
	}
	err := part.Read(func(rows []data.Row) error {
		for some := range slices.Chunk(rows, batch) {
			if err := ctx.Err(); err != nil {
				return err
			}
			r.count(some)
		}
		return checkSize(len(r.counters), r.texts)
	})
	r.filtered += part.Filtered
	return err
}

func (r *reader) count(rows []data.Row) {
	ofAnswer, ofText := r.of.IsAnswer(), r.of.Type() == "string"
	for row, group := range r.sorter.Sort(rows) {
		if group == len(r.counters) {
			r.counters = append(r.counters, newCounter(r.part, row, r.by, &r.of))
		}
		counter := r.counters[group]
		if ofAnswer && row.Status == data.Solved && counter.answers.addCommon(row.Answer()) { // most rows, without a call
			counter.group.Boards++
			continue
		}
		counter.addStatus(row)
		switch {
		case ofAnswer:
			counter.addAnswer(row)
		case ofText:
			r.texts += counter.addText(row, &r.of)
		default:
			counter.addNumber(row, &r.of)
		}
	}
}

// Package stats sums up the answers of a run, or any field or expression of a study, by setting or by any others.
//
// It keeps a count of each distinct value in each group and nothing else. Every figure is worked out from
// those counts in integers, so quantiles are exact, and no figure depends on the order of the rows.
package stats

import (
	"context"
	"runtime"
	"slices"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/grouping"
	"github.com/boardmill/boardmill/solver"
)

// readersFor limits the readers, since each keeps counts of its own for every group, and more would wait for the disk.
func readersFor(study *data.Study, by []string) int {
	const mostReaders, mostCounters = 8, 200_000
	settings := 1
	for _, run := range study.Runs {
		if slices.Contains(by, "setting") {
			settings = max(settings, len(run.Manifest.Settings))
		}
	}
	return min(runtime.GOMAXPROCS(0), mostReaders, max(1, mostCounters/settings))
}

// Query holds the flags of the stats command. The zero value describes the answers of each setting.
type Query struct {
	By    []string // the fields or expressions to group by
	Of    string   // the one to describe: each item of a list counts, and text is only counted
	Where string   // a condition on the rows
}

// Summary describes the rows that are stored so far.
type Summary struct {
	Puzzle   solver.Puzzle
	Boards   int64    // stored, and kept by Where
	Filtered int64    // stored, and dropped by Where
	Planned  int64    // in the finished runs
	By       []string // the fields of each group's Key
	Groups   []Group  // those with a row, by rising key, nulls last; settings, sources, layouts and runs keep their own order

	Of   string // the field described; empty for the answer
	Type string // as its Type gives it. The groups count a double as their Places says.
}

// Finished reports whether every planned board is stored.
func (s *Summary) Finished() bool { return s.Boards+s.Filtered == s.Planned }

// Summarize is Describe for the answers of one run.
func Summarize(ctx context.Context, run *data.Run, by ...string) (*Summary, error) {
	study, err := data.NewStudy(ctx, run)
	if err != nil {
		return nil, err
	}
	return Describe(ctx, study, Query{By: by})
}

// Describe reads a study of one puzzle, whose runs may be unfinished or running. A bad query, or over a million groups
// or texts, gives a *solver.InputError. A bad part is a *data.DamageError.
func Describe(ctx context.Context, study *data.Study, query Query) (*Summary, error) {
	puzzle, err := study.Puzzle()
	if err != nil {
		return nil, err
	}
	checked, err := query.check(study)
	if err != nil {
		return nil, err
	}
	readers := make([]reader, readersFor(study, checked.names))
	for i := range readers {
		readers[i] = reader{query: checked, sorter: grouping.New(checked.by)}
	}
	scan := data.Scan{Detail: checked.detail, Where: checked.where, Readers: len(readers)}
	err = study.Scan(ctx, scan, func(ctx context.Context, part *data.Piece) error {
		return readers[part.Reader].read(ctx, part)
	})
	if err != nil {
		return nil, err
	}
	summary := &Summary{Puzzle: puzzle, Planned: study.Planned(), By: checked.names, Type: checked.of.Type()}
	if !checked.of.IsAnswer() {
		summary.Of = checked.of.Name
	}
	var counters []*counter
	for _, reader := range readers {
		summary.Filtered += reader.filtered
		counters = append(counters, reader.counters...)
	}
	if summary.Groups, err = checked.merge(counters); err != nil {
		return nil, err
	}
	for i := range summary.Groups {
		summary.Boards += summary.Groups[i].Boards
	}
	return summary, nil
}

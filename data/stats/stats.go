// Package stats sums up the answers of a run, by setting or by any columns.
//
// It keeps a count of each distinct answer in each group and nothing else. Every figure is worked out from
// those counts in integers, so quantiles are exact, and no figure depends on the order of the rows.
package stats

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
	"golang.org/x/sync/errgroup"
)

const (
	maxReaders = 8         // each keeps counts of its own, and more would wait for the disk
	maxGroups  = 1_000_000 // or grouping a large run by id would take all memory
)

// Summary describes the rows that a run has stored so far.
type Summary struct {
	Puzzle  solver.Puzzle
	Boards  int64    // stored; fewer than Planned while the run is unfinished
	Planned int64    // in the finished run
	By      []string // the columns of each group's Key
	Groups  []Group  // those with a row, by rising key, nulls last; settings and sources keep the run's order
}

// Summarize reads a run, which may be unfinished or running, and groups its rows by the named columns,
// or by setting if there are none. An unknown column, or over a million groups, is a *solver.InputError.
// A bad part is a *data.DamageError.
func Summarize(ctx context.Context, run *data.Run, by ...string) (*Summary, error) {
	if len(by) == 0 {
		by = []string{"setting"}
	}
	grouping, err := newGrouping(&run.Manifest, by)
	if err != nil {
		return nil, err
	}
	parts := run.Parts()
	tables := make([]*table, max(1, min(len(parts), runtime.GOMAXPROCS(0), maxReaders)))
	readers, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for i := range tables {
		tables[i] = newTable(grouping)
		readers.Go(func() error {
			for next := taken.Add(1) - 1; next < int64(len(parts)); next = taken.Add(1) - 1 {
				err := run.Read(parts[next], grouping.detail, func(rows []data.Row) error {
					tables[i].add(rows)
					return cmp.Or(context.Cause(ctx), checkCount(len(tables[i].tallies)))
				})
				if err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	groups, err := grouping.merge(tables)
	if err != nil {
		return nil, err
	}
	summary := &Summary{Puzzle: run.Manifest.Puzzle, Planned: run.Manifest.Planned(), By: by, Groups: groups}
	for i := range summary.Groups {
		summary.Boards += summary.Groups[i].Boards
	}
	return summary, nil
}

package verify

import (
	"bytes"
	"cmp"
	"container/heap"
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"sort"
	"sync"
	"sync/atomic"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
	"golang.org/x/sync/errgroup"
)

// The limits of one sample.
const (
	sampleRows  = 10_000
	sampleCells = 100 * solver.MaxSide * solver.MaxSide
)

// round gives each of the first rows that are left in a sample up to so many steps of a plain method.
type round struct {
	rows  int
	steps int64
}

// Judge-size boards are always cheap. For the others, each round costs a few seconds at most, however hard they are.
var (
	judgeSizeRounds = []round{{sampleRows, math.MaxInt64}}
	largerRounds    = []round{{sampleRows, 100_000}, {1000, 1_000_000}, {100, 10_000_000}, {10, 100_000_000}}
)

// offer puts forward a sound row for a plain method, unless it claims nothing or is left to a proof.
func (v *verifier) offer(row *data.Row) {
	var random rand.PCG
	random.Seed(v.run.Manifest.Seed, uint64(row.ID))
	isSolved := row.Status == data.Solved
	switch {
	case !isSolved && !v.puzzle.rowHasFacings(row):
	case row.Setting.JudgeSize():
		v.judgeSize.offer(row, random.Uint64())
	case !isSolved || !v.puzzle.hasFacings:
		v.larger.offer(row, random.Uint64())
	}
}

func (v *verifier) solveSamples(ctx context.Context) error {
	if err := v.solvePlainly(ctx, v.judgeSize.take(), judgeSizeRounds); err != nil {
		return err
	}
	return v.solvePlainly(ctx, v.larger.take(), largerRounds)
}

func (v *verifier) solvePlainly(ctx context.Context, rows []*data.Row, rounds []round) error {
	for _, round := range rounds {
		causes, solved := make([]string, len(rows)), make([]bool, len(rows))
		err := forEach(ctx, min(round.rows, len(rows)), func(i int) {
			causes[i], solved[i] = v.puzzle.checkPlainly(rows[i], round.steps)
		})
		if err != nil {
			return err
		}
		var left []*data.Row
		for i, row := range rows {
			switch {
			case !solved[i]:
				left = append(left, row)
				continue
			case row.Status != data.Solved:
				v.report.LowerBounds++
			case causes[i] == "":
				v.report.ByPlainMethod++
			}
			v.addFault(row, causes[i])
			v.strike(row.ID)
		}
		rows = left
	}
	return nil
}

// forEach calls do with each number below count, on all CPUs.
func forEach(ctx context.Context, count int, do func(i int)) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < count && ctx.Err() == nil; i++ {
		group.Go(func() error {
			do(i)
			return nil
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// strike takes an answer off those that are due.
func (v *verifier) strike(id int64) {
	index := sort.Search(len(v.parts), func(i int) bool { return v.parts[i].End > id })
	if due := v.due[index]; due != nil {
		due[id-v.parts[index].First] = notDue
	}
}

// addFault reports a row, unless the cause is "".
func (v *verifier) addFault(row *data.Row, cause string) {
	if cause != "" {
		part, _ := v.run.PartOf(row.ID)
		v.report.addFaults([]Fault{{row.ID, v.run.Path(part), cause}}, 1)
	}
}

// sample keeps the rows of highest rank that fit its limits, so the order in which they are offered does not matter.
type sample struct {
	least atomic.Uint64 // the rank that a row needs to get in
	mutex sync.Mutex
	rows  byRank
	cells int
}

type rankedRow struct {
	data.Row
	rank uint64
}

func (s *sample) offer(row *data.Row, rank uint64) {
	if rank < s.least.Load() {
		return
	}
	kept := &rankedRow{*row, rank}
	kept.Cells, kept.Facings = bytes.Clone(row.Cells), nil
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if rank < s.least.Load() {
		return
	}
	heap.Push(&s.rows, kept)
	s.cells += len(kept.Cells)
	for len(s.rows) > sampleRows || s.cells > sampleCells {
		dropped := s.pop()
		s.least.Store(dropped.rank + 1)
	}
}

func (s *sample) pop() *rankedRow {
	lowest := s.rows[0]
	heap.Pop(&s.rows)
	s.cells -= len(lowest.Cells)
	return lowest
}

// take empties the sample, and returns its rows by falling rank.
func (s *sample) take() []*data.Row {
	rows := make([]*data.Row, len(s.rows))
	for i := len(rows) - 1; i >= 0; i-- {
		rows[i] = &s.pop().Row
	}
	return rows
}

// byRank is a heap with the lowest rank on top.
type byRank []*rankedRow

func (h *byRank) Len() int           { return len(*h) }
func (h *byRank) Less(i, j int) bool { return (*h)[i].rank < (*h)[j].rank }
func (h *byRank) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *byRank) Push(row any)       { *h = append(*h, row.(*rankedRow)) }

func (h *byRank) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

package verify

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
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

// plainSteps is what a plain method may take for the first boards above judge size. Later ones get less, in inverse
// proportion to their place in the sample, so that all of it costs a few seconds however hard they are.
var plainSteps int64 = 100_000_000

const firstBoards = 5

// offer puts forward a sound row for a plain method, unless it claims nothing or is left to a proof.
func (v *verifier) offer(row *data.Row) {
	var random rand.PCG
	random.Seed(v.run.Manifest.Seed, uint64(row.ID))
	isSolved := row.Status == data.Solved
	switch {
	case row.Status == data.Failed || !isSolved && !v.puzzle.hasFacings:
	case row.Setting.JudgeSize():
		v.judgeSize.offer(row, random.Uint64())
	case !isSolved || !v.puzzle.hasFacings:
		v.larger.offer(row, random.Uint64())
	}
}

func (v *verifier) solveSamples(ctx context.Context) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range []*sample{&v.judgeSize, &v.larger} {
		s.trim()
		for i := 0; i < len(s.rows) && ctx.Err() == nil; i++ {
			row, steps := &s.rows[i].Row, plainSteps*firstBoards/max(int64(i), firstBoards)
			if row.Setting.JudgeSize() { // which is always cheap
				steps = math.MaxInt64
			}
			group.Go(func() error {
				v.solvePlainly(row, steps)
				return nil
			})
		}
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// solvePlainly takes a row off those that are due, if a plain method can check it in so many steps.
func (v *verifier) solvePlainly(row *data.Row, steps int64) {
	cause, solved := v.puzzle.checkPlainly(row, steps)
	if !solved {
		return
	}
	if cause != "" {
		v.addFault(row, cause)
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if row.Status != data.Solved {
		v.report.LowerBounds++
	} else if cause == "" {
		v.report.ByPlainMethod++
	}
	index := sort.Search(len(v.parts), func(i int) bool { return v.parts[i].End > row.ID })
	if due := v.due[index]; due != nil {
		due[row.ID-v.parts[index].First] = notDue
	}
}

// sample keeps the rows of highest rank that fit its limits, so the order in which they are offered does not matter.
type sample struct {
	least atomic.Uint64 // the rank that a row needs to get in
	mutex sync.Mutex
	rows  []*rankedRow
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
	if rank < s.least.Load() { // it may have risen meanwhile
		return
	}
	s.rows = append(s.rows, kept)
	s.cells += len(kept.Cells)
	if len(s.rows) > sampleRows+sampleRows/4 || s.cells > sampleCells+sampleCells/4 {
		s.trim()
	}
}

// trim sorts the rows by falling rank, and drops those past the limits.
func (s *sample) trim() {
	slices.SortFunc(s.rows, func(a, b *rankedRow) int { return cmp.Compare(b.rank, a.rank) })
	for last := len(s.rows) - 1; last >= sampleRows || s.cells > sampleCells; last-- {
		s.least.Store(s.rows[last].rank + 1)
		s.cells -= len(s.rows[last].Cells)
		s.rows = slices.Delete(s.rows, last, last+1)
	}
}

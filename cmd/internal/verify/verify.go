// Package verify checks a run folder without trusting the solvers: its files, its boards and its answers.
package verify

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"golang.org/x/sync/errgroup"
)

// maxListed is the most faults that a Report spells out.
const maxListed = 20

// Report is what Run found. It depends on the folder alone.
type Report struct {
	Counts
	Parts       int   // that have a file
	ToDo        int64 // boards with no row yet, outside the unreadable parts
	Lost        int64 // boards in the unreadable parts
	SolvedAgain int64 // answers, or bounds, held against a plain method's

	Unreadable []error  // one for each part that is damaged or cannot be opened, in order; each names its file
	BadCopies  []error  // likewise, for the run's copy of the user's own boards
	Faults     []Fault  // the first few by id, in parts that can be read
	WrongRows  int64    // all that have a fault
	WrongParts []string // the files that hold them, in order
}

// Counts tallies the rows of the parts that can be read.
type Counts struct {
	Solved, Timeout, Failed int64
	Recounted               int64 // rows whose facings were followed
}

// Rows returns the number of rows.
func (c Counts) Rows() int64 { return c.Solved + c.Timeout + c.Failed }

// Fault is a row that is well stored, and wrong.
type Fault struct {
	ID    int64
	Path  string
	Cause string
}

// OK reports whether nothing is wrong. Boards still to do, timeouts and failed rows are no fault.
func (r *Report) OK() bool {
	return len(r.Unreadable) == 0 && len(r.BadCopies) == 0 && r.WrongRows == 0
}

// Run checks every part and every row of a run, then solves a seeded sample again. The run may still be going.
// Progress, if not nil, hears how many ids of the stored parts have been checked, one call at a time.
func Run(ctx context.Context, run *data.Run, progress func(done, total int64)) (*Report, error) {
	parts := run.Parts()
	v := &verifier{run: run, report: Report{Parts: len(parts), ToDo: run.Manifest.Planned()}}
	if run.Manifest.From == nil {
		var err error
		if v.generator, err = gen.New(run.Manifest.Seed, run.Manifest.Settings); err != nil {
			return nil, err
		}
	} else if err := v.checkCopies(ctx); err != nil {
		return nil, err
	}
	unreadable, advance := make([]error, len(parts)), track(parts, progress)
	err := forEach(ctx, len(parts), func(i int) {
		unreadable[i] = v.checkPart(ctx, parts[i])
		advance(parts[i])
	})
	if err != nil {
		return nil, err
	}
	for i, err := range unreadable {
		if err != nil {
			v.report.Unreadable = append(v.report.Unreadable, err)
			v.report.Lost += parts[i].End - parts[i].First
		}
	}
	v.report.ToDo -= v.report.Rows() + v.report.Lost
	if err := v.solveAgain(ctx); err != nil {
		return nil, err
	}
	return &v.report, nil
}

type verifier struct {
	run       *data.Run
	generator *gen.Generator // nil for the user's own boards

	judgeSize, larger sample

	mutex  sync.Mutex
	report Report
}

// track returns the call that any goroutine makes when it has finished a part.
func track(parts []data.Part, progress func(done, total int64)) func(data.Part) {
	if progress == nil {
		return func(data.Part) {}
	}
	var mutex sync.Mutex
	var done, total int64
	for _, part := range parts {
		total += part.End - part.First
	}
	progress(0, total)
	return func(part data.Part) {
		mutex.Lock()
		defer mutex.Unlock()
		done += part.End - part.First
		progress(done, total)
	}
}

// forEach calls do with each number below count, side by side.
func forEach(ctx context.Context, count int, do func(i int)) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < count && ctx.Err() == nil; i++ {
		group.Go(func() error {
			do(i)
			return nil
		})
	}
	return errors.Join(group.Wait(), ctx.Err())
}

// checkCopies reads all of the run's copy of the user's boards: a resume needs also those that have no row yet.
func (v *verifier) checkCopies(ctx context.Context) error {
	var last string
	for part, ok := v.run.PartOf(0); ok && ctx.Err() == nil; part, ok = v.run.PartOf(part.End) {
		if _, err := v.run.Imported(part); err != nil && err.Error() != last { // one file serves several parts
			v.report.BadCopies, last = append(v.report.BadCopies, err), err.Error()
		}
	}
	return ctx.Err()
}

// checkPart adds a part's rows to the report, or returns why it cannot be read.
func (v *verifier) checkPart(ctx context.Context, part data.Part) error {
	checker := rowChecker{generator: v.generator, first: part.First}
	if v.generator == nil {
		checker.copies, _ = v.run.Imported(part) // checkCopies has reported any error
	}
	var (
		counts Counts
		faults []Fault
		wrong  int64
	)
	err := v.run.Read(part, data.Everything, func(rows []data.Row) error {
		for i := range rows {
			row := &rows[i]
			counts.add(row)
			if cause := checker.check(row); cause == "" {
				v.offer(row)
			} else if wrong++; wrong <= maxListed {
				faults = append(faults, Fault{row.ID, v.run.Path(part), cause})
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.report.Solved += counts.Solved
	v.report.Timeout += counts.Timeout
	v.report.Failed += counts.Failed
	v.report.Recounted += counts.Recounted
	v.report.addFaults(faults, wrong)
	return nil
}

func (c *Counts) add(row *data.Row) {
	switch row.Status {
	case data.Solved:
		c.Solved++
	case data.Timeout:
		c.Timeout++
	case data.Failed:
		c.Failed++
	}
	if hasFacings(row) {
		c.Recounted++
	}
}

// addFaults takes the first faults of one part, and the number of its wrong rows.
func (r *Report) addFaults(faults []Fault, wrong int64) {
	if wrong == 0 {
		return
	}
	r.WrongRows += wrong
	r.Faults = append(r.Faults, faults...)
	slices.SortFunc(r.Faults, func(a, b Fault) int { return cmp.Compare(a.ID, b.ID) })
	r.Faults = r.Faults[:min(len(r.Faults), maxListed)]
	if at, found := slices.BinarySearch(r.WrongParts, faults[0].Path); !found {
		r.WrongParts = slices.Insert(r.WrongParts, at, faults[0].Path)
	}
}

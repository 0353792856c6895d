package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sort"
	"sync"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/dustin/go-humanize/english"
	"golang.org/x/sync/errgroup"
)

// inputPart is a stored part of one of the runs to merge. It is decoded once, however many merged parts it overlaps.
type inputPart struct {
	run  *Run
	part Part
	rows func() ([]Row, error)
}

// overlaps returns, for each part of the merged run, the stored parts that have ids of it.
func overlaps(runs []*Run, merged *Run) map[Part][]*inputPart {
	inputs := map[Part][]*inputPart{}
	for _, run := range runs {
		for _, part := range run.parts {
			load := sync.OnceValues(func() ([]Row, error) { return run.Load(part) })
			input := &inputPart{run, part, load}
			for id := part.First; id < part.End; {
				target, _ := merged.PartOf(id)
				inputs[target] = append(inputs[target], input)
				id = target.End
			}
		}
	}
	return inputs
}

func (m Merge) mergeParts(ctx context.Context, w *Writer) error {
	inputs := overlaps(m.Runs, w.Run)
	targets := slices.SortedFunc(maps.Keys(inputs), func(a, b Part) int { return cmp.Compare(a.First, b.First) })
	finish := m.track(targets)
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, target := range targets {
		if groupCtx.Err() != nil {
			break
		}
		sources := inputs[target]
		delete(inputs, target) // so that decoded rows are freed after their last use
		group.Go(func() error {
			passedOver, err := w.mergePart(target, sources)
			finish(target, passedOver)
			return err
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// track returns a function to call for each finished part, which passes on progress and notes one at a time.
func (m Merge) track(parts []Part) (finish func(part Part, passedOver []error)) {
	var mutex sync.Mutex
	var done, total int64
	noted := map[error]bool{}
	for _, part := range parts {
		total += part.size()
	}
	finish = func(part Part, passedOver []error) {
		mutex.Lock()
		defer mutex.Unlock()
		for _, damage := range passedOver {
			if m.Note != nil && !noted[damage] {
				m.Note(fmt.Sprintf("%v; taking its boards from the other folders", damage))
			}
			noted[damage] = true
		}
		done += part.size()
		if m.Progress != nil {
			m.Progress(done, total)
		}
	}
	finish(Part{}, nil) // the rate counts from here
	return finish
}

// mergePart writes one part. It passes over a damaged input only if the others have all of that input's boards here.
func (w *Writer) mergePart(target Part, inputs []*inputPart) (passedOver []error, err error) {
	if content := w.onlyFile(target, inputs); content != nil {
		return nil, w.replaceBytes(filepath.Join(resultsFolder, target.fileName()), content)
	}
	best := make([]Row, target.size())
	var damaged []*inputPart
	for _, input := range inputs {
		rows, err := input.rows()
		if errors.As(err, new(*DamageError)) {
			damaged = append(damaged, input)
			continue
		} else if err != nil {
			return nil, err
		}
		for _, row := range rowsWithin(rows, target) {
			if agreed := best[row.ID-target.First].absorb(row); !agreed {
				return nil, disagreement(row.ID, inputs)
			}
		}
	}
	for _, input := range damaged {
		_, damage := input.rows()
		first, end := max(input.part.First, target.First), min(input.part.End, target.End)
		if slices.ContainsFunc(best[first-target.First:end-target.First], isUndone) {
			return nil, fmt.Errorf("%w; copy it again, or remove it and its boards will be left to do", damage)
		}
		passedOver = append(passedOver, damage)
	}
	return passedOver, w.commitMerged(target, slices.DeleteFunc(best, isUndone))
}

func isUndone(row Row) bool { return row.Status == 0 }

// onlyFile returns the content of a part that needs no merging, as most parts of shards do not, or nil.
func (w *Writer) onlyFile(target Part, inputs []*inputPart) []byte {
	if len(inputs) > 1 || inputs[0].part != target || w.Manifest.From != nil {
		return nil
	}
	content, err := readAll(inputs[0].run.Path(target), nil)
	if err == nil {
		_, err = columnar.Open(content, w.schema(), w.label(target))
	}
	if err != nil {
		return nil // decoding it will say why
	}
	return content
}

func rowsWithin(rows []Row, ids Part) []Row {
	placeOf := func(id int64) int { return sort.Search(len(rows), func(i int) bool { return rows[i].ID >= id }) }
	return rows[placeOf(ids.First):placeOf(ids.End)]
}

// absorb makes a row the better of itself and another for the same board. It returns false if they cannot both be right.
func (r *Row) absorb(other Row) bool {
	r.keepBetterEstimate(&other)
	other.keepBetterEstimate(r)
	switch {
	case isUndone(*r), r.Status == Failed && other.Status != Failed:
		*r = other
		return true
	case other.Status == Failed:
		if r.Status == Failed && other.ElapsedUS < r.ElapsedUS { // a retry would take more time for an attempt of its own
			*r = other
		}
		return true
	case r.LowerBound > other.UpperBound, other.LowerBound > r.UpperBound:
		return false
	case r.Status == Solved:
		return other.Status != Solved || r.Answer().String() == other.Answer().String()
	case other.Status == Solved:
		*r = other
		return true
	}
	r.KeepBetter(&other) // both timed out
	if lower, upper, bounded := r.Bounds(); bounded && lower == upper {
		r.Status = Solved
	}
	return true
}

func disagreement(id int64, inputs []*inputPart) error {
	var dirs []string
	for _, input := range inputs {
		if rows, _ := input.rows(); len(rowsWithin(rows, Part{id, id + 1})) > 0 {
			dirs = append(dirs, input.run.Dir)
		}
	}
	folders := english.WordSeries(dirs, "and")
	return fmt.Errorf("%s contradict each other on id %d, so one is wrong; boardmill verify may tell which", folders, id)
}

func (w *Writer) commitMerged(part Part, rows []Row) error {
	if len(rows) == 0 {
		return nil
	}
	if w.Manifest.From != nil { // each machine may have had the same boards under other names
		boards, err := w.Imported(part)
		if err != nil {
			return err
		}
		for i := range rows {
			rows[i].Source = boards[rows[i].ID-part.First].Source
		}
	}
	var encoder Encoder
	var blocks []*Block
	for len(rows) > 0 {
		size := firstGroupSize(rows)
		block, err := encoder.Encode(rows[:size])
		if err != nil {
			return err
		}
		blocks = append(blocks, block)
		rows = rows[size:]
	}
	return w.Commit(part, blocks)
}

// firstGroupSize returns how many of the rows go into one row group.
func firstGroupSize(rows []Row) (size int) {
	for cells := 0; size < min(len(rows), groupRows) && cells < groupCells; size++ {
		cells += len(rows[size].Cells)
	}
	return size
}

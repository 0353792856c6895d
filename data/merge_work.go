package data

// A merged run also takes over the work around the rows. Rounds need nothing: they follow from the rows' times.

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
)

// mergeHistory takes each invocation once, from the copy that saw it last.
func (m Merge) mergeHistory(ctx context.Context, w *Writer) error {
	latest := map[string]Invocation{}
	for _, run := range m.Runs {
		history, err := run.readHistory()
		if err != nil {
			return err
		}
		for _, invocation := range history {
			if !invocation.Updated.Before(latest[invocation.fileName()].Updated) {
				invocation.Activity = nil
				latest[invocation.fileName()] = invocation
			}
		}
	}
	for name, invocation := range latest {
		if err := cmp.Or(ctx.Err(), w.replaceJSON(filepath.Join(historyFolder, name), invocation)); err != nil {
			return err
		}
	}
	return nil
}

// mergeSaved takes the saved progress of each board that no run has solved.
func (m Merge) mergeSaved(ctx context.Context, w *Writer) error {
	holders := map[int64][]*Run{}
	for _, run := range m.Runs {
		ids, err := run.listNumbered(progressFolder, savedName)
		if err != nil {
			return err
		}
		for _, id := range ids {
			holders[id] = append(holders[id], run)
		}
	}
	var loaded Part
	var rows []Row
	for _, id := range slices.Sorted(maps.Keys(holders)) {
		part, planned := w.PartOf(id)
		if planned && part != loaded {
			var err error
			if rows, err = w.Load(part); err != nil {
				return err
			}
			loaded = part
		}
		row := rowsWithin(rows, Part{id, id + 1})
		if !planned || len(row) > 0 && row[0].Status == Solved {
			continue
		}
		if best, state := bestSearch(holders[id], id); best != nil {
			if err := cmp.Or(ctx.Err(), w.SaveSearch(best, state)); err != nil {
				return err
			}
		}
	}
	return nil
}

// bestSearch returns the state that has come furthest, with the best that any has reached. A damaged file costs only its work.
func bestSearch(runs []*Run, id int64) (best *Row, state []byte) {
	var furthest *Row
	for _, run := range runs {
		row, itsState := run.LoadSearch(id)
		if row == nil {
			continue
		}
		if furthest == nil || compareProgress(row, furthest) > 0 {
			furthest, state = row, itsState
		}
		best = cmp.Or(best, &Row{ID: id})
		best.KeepBetter(row)
	}
	return best, state
}

// mergeRetries moves the records of unfinished retries to the merged run's parts, so that the same command goes on.
func (m Merge) mergeRetries(ctx context.Context, w *Writer) error {
	retries := map[Part]*retryRecord{}
	for _, run := range m.Runs {
		firsts, err := run.listNumbered(retriesFolder, retryName)
		if err != nil {
			return err
		}
		for _, first := range firsts {
			retry, _ := run.pausedRetry(first)
			spreadRetry(retry, w.Run, retries)
		}
	}
	for part, retry := range retries {
		if err := cmp.Or(ctx.Err(), w.replaceJSON(retryPath(part.First), retry)); err != nil {
			return err
		}
	}
	return nil
}

// spreadRetry adds a paused record's boards to the records of the run's parts. A part keeps the first retry that it meets.
func spreadRetry(retry retryRecord, run *Run, retries map[Part]*retryRecord) {
	for id, given := range retry.GivenUS {
		part, planned := run.PartOf(id)
		if !planned {
			continue
		}
		if retries[part] == nil {
			retries[part] = &retryRecord{Timeouts: retry.Timeouts, Memory: retry.Memory, GivenUS: map[int64]int64{}}
		}
		if kept := retries[part]; kept.isFor(retry.Timeouts, retry.Memory) {
			kept.GivenUS[id] = max(kept.GivenUS[id], given)
		}
	}
}

package data

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"
)

const (
	retriesFolder = "retries"
	retryName     = "part-%013d.json"
)

// retryRecord says how far an unfinished retry has come in a part. It is written before the work: from then on the
// boards' own times tell. As other commands raise those too, each new writer first pauses the record.
type retryRecord struct {
	Timeouts []time.Duration `json:"timeouts_ns"` // of its rounds; 0 for none
	Memory   int64           `json:"memory_bytes"`

	// It has one of these, by id.
	BeforeUS map[int64]int64 `json:"elapsed_us_before,omitzero"` // the time that a board has had from others
	GivenUS  map[int64]int64 `json:"given_us,omitzero"`          // once paused: the time that it has had from the retry
}

func (r *retryRecord) isFor(timeouts []time.Duration, memory int64) bool {
	return slices.Equal(r.Timeouts, timeouts) && r.Memory == memory
}

func retryPath(first int64) string {
	return filepath.Join(retriesFolder, fmt.Sprintf(retryName, first))
}

// BeginRetry durably records that a retry works on a part, and by id the time that each unsolved board has had from others.
// That replaces any other retry's record, and holds until the retry is recorded as finished.
func (w *Writer) BeginRetry(part Part, timeouts []time.Duration, memory int64, beforeUS map[int64]int64) error {
	return w.replaceJSON(retryPath(part.First), retryRecord{Timeouts: timeouts, Memory: memory, BeforeUS: beforeUS})
}

// UnfinishedRetry returns the times that BeginRetry recorded with these same timeouts and memory, or nil.
// They are raised by what other commands have given the boards since. To go on, pass them to BeginRetry again.
func (w *Writer) UnfinishedRetry(part Part, timeouts []time.Duration, memory int64) (beforeUS map[int64]int64) {
	var record retryRecord
	if !w.readJSON(retryPath(part.First), &record) || !record.isFor(timeouts, memory) {
		return nil
	}
	if record.GivenUS == nil {
		return record.BeforeUS
	}
	return w.timesBeyond(part, record.GivenUS)
}

// timesBeyond returns the time of each unsolved row of a part, or of its saved search if that is ahead, less a share.
// For a part that cannot be read it returns nil, with which a retry starts afresh there.
func (r *Run) timesBeyond(part Part, shareUS map[int64]int64) map[int64]int64 {
	restUS := map[int64]int64{}
	err := r.Read(part, Numbers, func(rows []Row) error {
		for i := range rows {
			if row := &rows[i]; row.Status != Solved {
				saved, _ := r.readSavedHeader(row.ID)
				restUS[row.ID] = max(row.ElapsedUS, saved.ElapsedUS) - shareUS[row.ID]
			}
		}
		return nil
	})
	if err != nil {
		return nil
	}
	return restUS
}

// pausedRetry returns a part's record in its paused form, and whether it is stored in the other.
func (r *Run) pausedRetry(first int64) (record retryRecord, wasActive bool) {
	part, planned := r.PartOf(first)
	wasActive = planned && r.readJSON(retryPath(first), &record) && record.BeforeUS != nil
	if wasActive {
		record.GivenUS = r.timesBeyond(part, record.BeforeUS)
		record.BeforeUS = nil
	}
	return record, wasActive
}

// pauseRetry keeps what this writer does from counting as the work of a retry that was stopped.
func (w *Writer) pauseRetry(first int64) error {
	if record, wasActive := w.pausedRetry(first); wasActive {
		return w.replaceJSON(retryPath(first), record)
	}
	return nil
}

func (w *Writer) endRetry(first int64) error { return w.removeFile(retryPath(first)) }

// eachRetry makes a call for each record in the writer's share.
func (w *Writer) eachRetry(call func(first int64) error) error {
	firsts, err := w.listNumbered(retriesFolder, retryName)
	for _, first := range firsts {
		if err == nil && w.Owns(first) {
			err = call(first)
		}
	}
	return err
}

// Package status finds out what is going on in a run folder, and changes nothing in it.
package status

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

// Status is a run at one moment.
type Status struct {
	Running bool  `json:"running"`
	Planned int64 `json:"planned"`
	Solved  int64 `json:"solved"`
	Timeout int64 `json:"timeout"`
	Failed  int64 `json:"failed"`

	// These are of the rounds that the running processes are in, and nil until each that has work has ended a board.
	BoardsPerSecond *float64 `json:"boards_per_second"`
	SecondsLeft     *float64 `json:"seconds_left"`

	InProgress []data.BoardInProgress `json:"in_progress"` // by id; if no process is running, those saved in mid-attempt
	History    []data.Invocation      `json:"history"`
	ToGoOn     *string                `json:"to_go_on"` // for the caller to set if IsStopped

	puzzle  solver.Puzzle
	working []data.Invocation // those with an Activity
}

// Read reads the rows last, so that a board that ends meanwhile is counted, and not also listed as in progress.
func Read(ctx context.Context, run *data.Run) (*Status, error) {
	history, running, err := run.History(ctx)
	if err != nil {
		return nil, err
	}
	s := &Status{Running: running, Planned: run.Manifest.Planned(), History: append([]data.Invocation{}, history...)}
	s.puzzle = run.Manifest.Puzzle
	s.working = slices.DeleteFunc(history, func(v data.Invocation) bool { return v.Activity == nil })
	s.InProgress = []data.BoardInProgress{}
	for _, v := range s.working {
		s.InProgress = append(s.InProgress, v.Activity.InProgress...)
	}
	if !running { // or a board may have ended, and its row be on the way
		saved, err := run.SavedBoards()
		if err != nil {
			return nil, err
		}
		s.InProgress = append(s.InProgress, saved...)
	}
	slices.SortFunc(s.InProgress, func(a, b data.BoardInProgress) int { return cmp.Compare(a.ID, b.ID) })
	s.estimate()
	return s, s.countRows(ctx, run)
}

// countRows also drops the boards in progress whose attempt has ended in a row.
func (s *Status) countRows(ctx context.Context, run *data.Run) error {
	study, err := data.NewStudy(ctx, run)
	if err != nil {
		return err
	}
	scan := data.Scan{Detail: data.Answers}
	begunUS := map[int64]int64{}
	for _, board := range s.InProgress {
		begunUS[board.ID] = board.ElapsedUS
		scan.Detail = data.Numbers
	}
	var mu sync.Mutex
	ended := map[int64]bool{}
	count := func(rows []data.Row) {
		var counts [data.Failed + 1]int64
		for i := range rows {
			row := &rows[i]
			counts[row.Status]++
			if us, begun := begunUS[row.ID]; begun && (row.Status == data.Solved || row.ElapsedUS >= us) {
				mu.Lock()
				ended[row.ID] = true
				mu.Unlock()
			}
		}
		atomic.AddInt64(&s.Solved, counts[data.Solved])
		atomic.AddInt64(&s.Timeout, counts[data.Timeout])
		atomic.AddInt64(&s.Failed, counts[data.Failed])
	}
	err = study.Scan(ctx, scan, func(_ context.Context, file *data.Piece) error {
		return file.Read(func(rows []data.Row) error { count(rows); return nil })
	})
	s.InProgress = slices.DeleteFunc(s.InProgress, func(board data.BoardInProgress) bool { return ended[board.ID] })
	return err
}

func (s *Status) withoutRow() int64 { return s.Planned - s.Solved - s.Timeout - s.Failed }

// IsStopped reports whether work is left, and no process is doing it.
func (s *Status) IsStopped() bool {
	return !s.Running && s.Solved < s.Planned && (s.withoutRow() > 0 || s.CutShort() != nil)
}

// CutShort returns the invocation whose work is left, or nil. That is the latest or a sibling shard's latest,
// unless they have finished and an earlier one has left boards in mid-attempt.
func (s *Status) CutShort() *data.Invocation {
	seen := map[int]bool{}
	sameShards := true
	for _, v := range slices.Backward(s.History) {
		sameShards = sameShards && v.ShardCount == s.History[len(s.History)-1].ShardCount
		isLatest := sameShards && !seen[v.ShardIndex]
		if !v.Finished && (isLatest || len(s.InProgress) > 0) {
			return &v
		}
		seen[v.ShardIndex] = true
	}
	return nil
}

// estimate takes the time left from the slowest shard, as none takes over another's boards.
func (s *Status) estimate() {
	var rate, left float64
	for _, v := range s.working {
		activity := v.Activity
		if activity.Total == 0 {
			continue
		}
		if activity.Done == 0 {
			return
		}
		own := float64(activity.Done) / activity.Elapsed.Seconds()
		rate += own
		left = max(left, float64(activity.Total-activity.Done)/own)
	}
	if rate > 0 {
		s.BoardsPerSecond, s.SecondsLeft = &rate, &left
	}
}

package pipeline

import (
	"context"
	"slices"
	"time"

	"github.com/boardmill/boardmill/data"
)

const (
	blockRows   = 1 << 13 // a block's rows stay in a core's cache until they are encoded
	blockBytes  = 1 << 20
	judgeStride = 128 // enough boards to hide the cost of a claim
)

// source cuts the parts that have work left into blocks, and offers them in order of id.
func (j *job) source(ctx context.Context) error {
	defer close(j.scheduler.fresh)
	for ids := range j.writer.Share() {
		if j.survey.complete[ids] {
			continue
		}
		start := time.Now()
		part, pending, err := j.openPart(ids)
		if err != nil {
			return err
		}
		j.sink.track(part)
		j.sourceTime += time.Since(start)
		for _, b := range pending {
			if err := j.scheduler.offer(ctx, b); err != nil {
				return err
			}
		}
	}
	return nil
}

// openPart returns a part with its stored rows in place, and those of its blocks that have boards to do.
func (j *job) openPart(ids data.Part) (p *part, pending []*block, err error) {
	var stored, boards []data.Row
	if j.survey.begun[ids] {
		if stored, err = j.writer.Load(ids); err != nil {
			return nil, nil, err
		}
	}
	if j.sweep == nil {
		if boards, err = j.writer.Imported(ids); err != nil {
			return nil, nil, err
		}
	}
	p = &part{ids: ids}
	for first := ids.First; first < ids.End; {
		b := j.newBlock(p, first, boards)
		first += int64(b.size)
		for ; len(stored) > 0 && stored[0].ID < first; stored = stored[1:] {
			if b.stored == nil {
				b.stored, b.stale = make([]data.Row, b.size), true
			}
			b.stored[stored[0].ID-b.first] = stored[0]
		}
		p.blocks = append(p.blocks, b)
		if b.stored == nil || slices.ContainsFunc(b.stored, func(row data.Row) bool { return j.needs(row.Status) }) {
			pending = append(pending, b)
			continue
		}
		j.keptTally.add(b.stored)
		if err := b.seal(); err != nil {
			return nil, nil, err
		}
	}
	p.unsealed.Store(int32(len(pending)))
	return p, pending, nil
}

// newBlock makes the block that starts at first. boards are the part's, if they are the user's own.
func (j *job) newBlock(p *part, first int64, boards []data.Row) *block {
	b := &block{part: p, first: first, stride: 1}
	most := int(min(p.ids.End-first, blockRows))
	judgeSize := true
	if j.sweep != nil {
		b.size, judgeSize = j.sweep.fitting(first, most), j.sweep.judgeSize
	} else {
		boards = boards[first-p.ids.First:]
		for bytes := 0; b.size < most && bytes < blockBytes; b.size++ {
			bytes += len(boards[b.size].Cells)
			judgeSize = judgeSize && boards[b.size].Setting.JudgeSize()
		}
		b.boards = boards[:b.size]
	}
	if judgeSize {
		b.stride = judgeStride
	}
	return b
}

// needs reports whether a board whose stored row has this status is to be solved.
func (j *job) needs(status data.Status) bool {
	return status == 0 || j.retry && status != data.Solved
}

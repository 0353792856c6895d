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
func (p *pass) source(ctx context.Context) error {
	defer close(p.scheduler.fresh)
	for ids := range p.job.writer.Share() {
		if found, hasFile := p.survey.parts[ids]; hasFile && found.todo == 0 {
			continue
		}
		start := time.Now()
		part, pending, err := p.openPart(ids)
		if err != nil {
			return err
		}
		p.sink.track(part)
		p.sourceTime += time.Since(start)
		for _, b := range pending {
			if err := p.scheduler.offer(ctx, b); err != nil {
				return err
			}
		}
	}
	return nil
}

// openPart returns a part with its stored rows in place, and those of its blocks that have boards to do.
func (p *pass) openPart(ids data.Part) (opened *part, pending []*block, err error) {
	var stored []data.Row
	found, hasFile := p.survey.parts[ids]
	if hasFile {
		if stored, err = p.job.writer.Load(ids); err != nil {
			return nil, nil, err
		}
	}
	opened = &part{ids: ids, baseline: found.baseline}
	if err := p.cutIntoBlocks(opened); err != nil {
		return nil, nil, err
	}
	dealRows(opened.blocks, stored)
	mayBeSlow := slices.ContainsFunc(opened.blocks, func(b *block) bool { return !b.judgeSize })
	if p.round.retry && mayBeSlow {
		if err := p.enterRetry(opened, stored); err != nil {
			return nil, nil, err
		}
	}
	isToDo := func(row data.Row) bool { return p.round.takes(&row, opened.baseline) }
	for _, b := range opened.blocks {
		if b.stored == nil || slices.ContainsFunc(b.stored, isToDo) {
			pending = append(pending, b)
		} else if err := b.seal(); err != nil {
			return nil, nil, err
		}
	}
	opened.unsealed.Store(int32(len(pending)))
	return opened, pending, nil
}

// cutIntoBlocks gives a part its blocks. Those of the user's own boards follow the row groups of the run's copy.
func (p *pass) cutIntoBlocks(opened *part) error {
	if p.job.sweep == nil {
		stretches, err := p.job.writer.ImportedBoards(opened.ids)
		for _, boards := range stretches {
			first, size := boards.IDs.First, int(boards.IDs.End-boards.IDs.First)
			opened.blocks = append(opened.blocks, &block{part: opened, first: first, size: size, boards: boards})
		}
		return err
	}
	for first := opened.ids.First; first < opened.ids.End; {
		size := p.job.sweep.fitting(first, int(min(opened.ids.End-first, blockRows)))
		opened.blocks = append(opened.blocks, &block{part: opened, first: first, size: size, judgeSize: p.job.sweep.judgeSize})
		first += int64(size)
	}
	return nil
}

// dealRows puts a part's stored rows in their places.
func dealRows(blocks []*block, stored []data.Row) {
	for _, b := range blocks {
		for ; len(stored) > 0 && stored[0].ID < b.first+int64(b.size); stored = stored[1:] {
			if b.stored == nil {
				b.stored, b.stale = make([]data.Row, b.size), true
			}
			b.stored[stored[0].ID-b.first] = stored[0]
		}
	}
}

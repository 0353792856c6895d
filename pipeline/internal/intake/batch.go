package intake

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"github.com/destel/rill"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
)

const (
	mostDecoders = 8  // of a run or of Parquet; one importer cannot keep up with more
	batchesAhead = 64 // for each decoder
	batchBoards  = 1 << 12
	batchCells   = 1 << 20
)

var spareBatches = sync.Pool{New: func() any { return new(data.Batch) }}

// newBatch has room for a full batch of boards of one size, which is far cheaper than growing step by step.
func newBatch(file string, cells int) *data.Batch {
	b, boards := spareBatches.Get().(*data.Batch), min(batchBoards, batchCells/cells+1)
	b.File = file
	b.Lines, b.Settings = slices.Grow(b.Lines[:0], boards), slices.Grow(b.Settings[:0], boards)
	b.Cells = slices.Grow(b.Cells[:0], boards*cells)
	return b
}

// batcher fills batches with the boards of one file, and passes on each that is full.
type batcher struct {
	file      string // in valid UTF-8
	describer *Describer
	pass      func(*data.Batch) error
	open      *data.Batch
}

// add copies a board. Its line is a row number from 1 for Parquet, and the id for a run folder.
func (b *batcher) add(line int64, setting *gen.Setting, cells []byte) error {
	if b.open == nil {
		b.open = newBatch(b.file, len(cells))
	}
	open := b.open
	open.Lines = append(open.Lines, line)
	open.Settings = append(open.Settings, setting)
	open.Cells = append(open.Cells, cells...)
	if len(open.Lines) < batchBoards && len(open.Cells) < batchCells {
		return nil
	}
	return b.flush()
}

func (b *batcher) flush() error {
	full := b.open
	if full == nil {
		return nil
	}
	b.open = nil
	return b.pass(full)
}

var errStopped = errors.New("no more boards are wanted")

// emit yields a batch, and then gives it away.
func (in *intake) emit(batch *data.Batch) error {
	defer spareBatches.Put(batch)
	if err := in.ctx.Err(); err != nil {
		return err
	}
	in.boards += len(batch.Lines)
	if !in.yield(batch, nil) {
		return errStopped
	}
	return nil
}

// emitInOrder decodes a few sections of a file or a run at once, and emits their boards in order.
func (in *intake) emitInOrder(name string, sections int, decode func(context.Context, int, *batcher) error) error {
	ctx, untilError := rill.WithContext(in.ctx)
	indices := rill.Generate(func(send func(int), _ func(error)) {
		for index := 0; index < sections && ctx.Err() == nil; index++ {
			send(index)
		}
	})
	batches := rill.OrderedFlatMap(indices, min(runtime.GOMAXPROCS(0), mostDecoders), func(index int) rill.Stream[*data.Batch] {
		return rill.Buffer(rill.Generate(func(send func(*data.Batch), fail func(error)) {
			out := &batcher{file: name, describer: in.describer.fork(), pass: func(batch *data.Batch) error {
				send(batch)
				return ctx.Err()
			}}
			err := decode(ctx, index, out)
			fail(cmp.Or(out.flush(), err)) // the boards before a fault are passed on too
		}), batchesAhead)
	})
	return cmp.Or(rill.ForEach(batches, 1, in.emit, untilError), in.ctx.Err())
}

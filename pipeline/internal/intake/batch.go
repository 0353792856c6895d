package intake

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/destel/rill"
)

// Batch is some boards of one file. It holds no pointer for each, which spares the garbage collector.
type Batch struct {
	File   string  // in valid UTF-8
	Lines  []int64 // where each board starts; a row number from 1 for Parquet, and the id for a run folder
	Shapes []Shape
	Cells  []byte // of all the boards, back to back
}

// Shape is what a file says about a board.
type Shape struct {
	Height, Width   int32
	GroupSize, MinS int32 // from a table's columns; -1 where absent or null
}

const (
	mostDecoders = 8  // of a run or of Parquet; one visitor cannot keep up with more
	batchesAhead = 64 // for each decoder
	batchBoards  = 1 << 12
	batchCells   = 1 << 20
)

var spareBatches = sync.Pool{New: func() any { return new(Batch) }}

// newBatch has room for a full batch of boards of one size, which is far cheaper than growing step by step.
func newBatch(file string, cells int) *Batch {
	b, boards := spareBatches.Get().(*Batch), min(batchBoards, batchCells/cells+1)
	b.File = file
	b.Lines, b.Shapes = slices.Grow(b.Lines[:0], boards), slices.Grow(b.Shapes[:0], boards)
	b.Cells = slices.Grow(b.Cells[:0], boards*cells)
	return b
}

// batcher fills batches, and passes on each that is full.
type batcher struct {
	file string
	pass func(*Batch) error
	open *Batch
}

// add copies a board.
func (b *batcher) add(line int64, shape Shape, cells []byte) error {
	if b.open == nil {
		b.open = newBatch(b.file, len(cells))
	}
	open := b.open
	open.Lines = append(open.Lines, line)
	open.Shapes = append(open.Shapes, shape)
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

// emit gives a batch to the visitor, and then away.
func (in *intake) emit(batch *Batch) error {
	defer spareBatches.Put(batch)
	if err := in.ctx.Err(); err != nil {
		return err
	}
	in.boards += len(batch.Lines)
	return in.visit(batch)
}

// emitInOrder decodes a few sections of a file or a run at once, and emits their boards in order.
func (in *intake) emitInOrder(name string, sections int, decode func(context.Context, int, *batcher) error) error {
	ctx, untilError := rill.WithContext(in.ctx)
	indices := rill.Generate(func(send func(int), _ func(error)) {
		for index := 0; index < sections && ctx.Err() == nil; index++ {
			send(index)
		}
	})
	batches := rill.OrderedFlatMap(indices, min(runtime.GOMAXPROCS(0), mostDecoders), func(index int) rill.Stream[*Batch] {
		return rill.Buffer(rill.Generate(func(send func(*Batch), fail func(error)) {
			out := &batcher{file: name, pass: func(batch *Batch) error {
				send(batch)
				return ctx.Err()
			}}
			err := decode(ctx, index, out)
			fail(cmp.Or(out.flush(), err)) // the boards before a fault are passed on too
		}), batchesAhead)
	})
	return cmp.Or(rill.ForEach(batches, 1, in.emit, untilError), in.ctx.Err())
}

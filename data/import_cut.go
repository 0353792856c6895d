package data

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"iter"
	"runtime"
	"sync"

	"github.com/destel/rill"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/data/internal/scratch"
)

// importer makes a run's copy of the user's boards. One goroutine cuts them into row groups, several encode those,
// one hashes them in order, and several write the spans.
type importer struct {
	manifest storedManifest
	shards   int64
	scratch  *scratch.Folder // nil to hash only

	// These belong to the goroutine that cuts.
	open      *importGroup
	spanCells int64
	anySlow   bool // in the open span
}

// encodedSpan is the content of one file of the copy.
type encodedSpan struct {
	ids    *span // nil until it has all its blocks
	blocks []*Block
}

var (
	spareGroups   = sync.Pool{New: func() any { return new(importGroup) }}
	spareEncoders = sync.Pool{New: func() any { return new(Encoder) }} // apart from the groups, as few are at work at once
)

var errBadBatch = errors.New("each board needs a Setting, a line, and as many Cells as its Setting says")

func (im *importer) run(batches iter.Seq2[*Batch, error]) error {
	im.manifest.N = 0
	workers := runtime.GOMAXPROCS(0)
	healthy, untilError := rill.WithContext(context.Background())
	groups := rill.Generate(func(send func(*importGroup), fail func(error)) { fail(im.cut(healthy, batches, send)) })
	encoded := rill.OrderedMap(groups, workers, im.encode)

	digest := sha256.New()
	var blocks []*Block
	spans := rill.FilterMap(rill.Buffer(encoded, workers), 1, func(g *importGroup) (encodedSpan, bool, error) {
		defer spareGroups.Put(g)
		digest.Write(g.hashed)
		blocks = append(blocks, g.block)
		span := encodedSpan{g.ends, blocks}
		if g.ends != nil {
			blocks = nil
		}
		return span, g.ends != nil && im.scratch != nil, nil
	})
	err := rill.ForEach(spans, workers+1, im.writeSpan, untilError)
	im.manifest.BoardsSHA256 = fmt.Sprintf("%x", digest.Sum(nil))
	return err
}

// cut sends the boards in groups. A full one stays open until there is another board, so that the last can end its span.
func (im *importer) cut(ctx context.Context, batches iter.Seq2[*Batch, error], send func(*importGroup)) error {
	for batch, err := range batches {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if len(batch.Lines) != len(batch.Settings) {
			return errBadBatch
		}
		cells := batch.Cells
		for i, setting := range batch.Settings {
			if setting == nil || setting.Height < 1 || setting.Width < 1 || setting.Height*setting.Width > len(cells) {
				return errBadBatch
			}
			size := setting.Height * setting.Width
			im.makeRoom(send)
			im.open.add(setting, cells[:size], batch.File, batch.Lines[i])
			im.manifest.N++
			im.spanCells += int64(size)
			cells = cells[size:]
		}
		if len(cells) > 0 {
			return errBadBatch
		}
	}
	if im.open != nil {
		im.closeGroup(true, send)
	}
	return nil
}

// makeRoom leaves a group open that can take a board.
func (im *importer) makeRoom(send func(*importGroup)) {
	if im.open != nil {
		endsSpan := im.manifest.N-endOf(im.manifest.Spans) == importedSpanRows || im.spanCells >= maxPartCells
		if !endsSpan && len(im.open.settings) < groupRows && len(im.open.cells) < groupCells {
			return
		}
		im.closeGroup(endsSpan, send)
	}
	im.open = spareGroups.Get().(*importGroup)
	im.open.reset(im.manifest.N)
}

func (im *importer) closeGroup(endsSpan bool, send func(*importGroup)) {
	im.anySlow = im.anySlow || im.open.anySlow
	if endsSpan {
		first, end := endOf(im.manifest.Spans), im.manifest.N
		load := workload{meanCells: im.spanCells / (end - first), cycle: 1, judgeSize: !im.anySlow, shards: im.shards}
		im.open.ends = new(newSpan(first, end, load))
		im.manifest.Spans = append(im.manifest.Spans, *im.open.ends)
		im.spanCells, im.anySlow = 0, false
	}
	send(im.open)
}

func (im *importer) encode(g *importGroup) (_ *importGroup, err error) {
	g.spellHashed()
	if im.scratch != nil {
		encoder := spareEncoders.Get().(*Encoder)
		defer spareEncoders.Put(encoder)
		g.block, err = encoder.encodeImport(im.manifest.Puzzle, g)
	}
	return g, err
}

func (im *importer) writeSpan(span encodedSpan) error {
	err := im.scratch.Replace(importedPath(im.scratch.Path, span.ids.First), func(file io.Writer) error {
		return columnar.WriteFile(file, schemaOf(im.manifest.Puzzle, importedFormat), span.blocks, importedLabel(*span.ids))
	})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", importedPath(im.scratch.Dir, span.ids.First), err)
	}
	return nil
}

package data

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/solver"
)

// A run's copy of the user's boards is one file for each span, with the columns of a part and no results.
const (
	importedSpanRows   = 1 << 16
	importedGroupRows  = 1 << 13
	importedGroupCells = 1 << 20
)

func importedPath(dir string, first int64) string {
	return filepath.Join(dir, importedFolder, fmt.Sprintf("boards-%013d.parquet", first))
}

func importedLabel(first, end int64) string { return fmt.Sprintf("imported %d-%d", first, end) }

// digestOf visits the boards, and hashes all that their answers depend on: not their file names.
func digestOf(boards iter.Seq2[*Row, error], visit func(*Row) error) (string, error) {
	hash := sha256.New()
	var header []byte
	for row, err := range boards {
		if err == nil {
			err = visit(row)
		}
		if err != nil {
			return "", err
		}
		header = header[:0]
		for _, number := range [...]int{row.Setting.Height, row.Setting.Width, row.Setting.GroupSize, row.Setting.MinS} {
			header = binary.AppendUvarint(header, uint64(number))
		}
		hash.Write(header)
		hash.Write(row.Cells)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}

// importer streams boards into the run's copy, and adds their spans to the manifest.
type importer struct {
	run      Run
	manifest *storedManifest
	shards   int64
	encoder  Encoder

	rows  []Row // of the open group
	cells []byte

	blocks    []*Block // of the open span
	spanFirst int64
	spanCells int64
	anySlow   bool
}

func (c *creation) importBoards(dir string, manifest *storedManifest) (err error) {
	for _, folder := range []string{importedFolder, tempFolder} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o777); err != nil {
			return err
		}
	}
	manifest.N = 0
	im := importer{run: Run{Dir: dir, Manifest: manifest.Manifest}, manifest: manifest, shards: int64(c.shard.Count)}
	if manifest.BoardsSHA256, err = digestOf(c.boards, im.add); err != nil {
		return err
	}
	if manifest.N == 0 {
		return &solver.InputError{Place: "--from", Cause: "found no board"}
	}
	if manifest.N > im.spanFirst {
		return im.closeSpan()
	}
	return nil
}

// compareBoards checks that the user's boards are the run's, and mends the run's copy from them if it needs it.
func (c *creation) compareBoards(stored *storedManifest) (err error) {
	damaged := slices.DeleteFunc(slices.Clone(stored.Spans), func(span span) bool {
		content, err := os.ReadFile(importedPath(c.dir, span.First))
		if err == nil {
			_, err = columnar.Open(content, fieldsOf(stored.Puzzle), importedLabel(span.First, span.End))
		}
		return err == nil
	})
	given, staging := c.want, filepath.Join(c.dir, tempFolder, "restored")
	if len(damaged) == 0 {
		given.BoardsSHA256, err = digestOf(c.boards, func(*Row) error { return nil })
	} else {
		defer func() { _ = os.RemoveAll(staging) }()
		err = c.importBoards(staging, &given)
	}
	if err == nil && given.BoardsSHA256 != stored.BoardsSHA256 {
		return c.refuse(cmp.Or(flagDifferences(&stored.Manifest, &given.Manifest), "the boards of --from have changed"))
	}
	for _, span := range damaged {
		if err == nil {
			err = errors.Join(os.MkdirAll(filepath.Join(c.dir, importedFolder), 0o777),
				os.Rename(importedPath(staging, span.First), importedPath(c.dir, span.First)))
		}
	}
	return err
}

func (im *importer) add(board *Row) error {
	start := len(im.cells)
	im.cells = append(im.cells, board.Cells...)
	im.rows = append(im.rows, Row{ID: im.manifest.N, Setting: board.Setting, Source: board.Source, Cells: im.cells[start:], ElapsedUS: -1})
	im.manifest.N++
	im.spanCells += int64(len(board.Cells))
	im.anySlow = im.anySlow || !board.Setting.JudgeSize()
	switch {
	case im.manifest.N-im.spanFirst >= importedSpanRows || im.spanCells >= maxPartCells:
		return im.closeSpan()
	case len(im.rows) >= importedGroupRows || len(im.cells) >= importedGroupCells:
		return im.closeGroup()
	}
	return nil
}

func (im *importer) closeGroup() error {
	if len(im.rows) == 0 {
		return nil
	}
	block, err := im.encoder.Encode(im.rows)
	im.blocks, im.rows, im.cells = append(im.blocks, block), im.rows[:0], im.cells[:0]
	return err
}

func (im *importer) closeSpan() error {
	if err := im.closeGroup(); err != nil {
		return err
	}
	first, end := im.spanFirst, im.manifest.N
	im.manifest.addSpan(end, workload{meanCells: im.spanCells / (end - first), cycle: 1, judgeSize: !im.anySlow, shards: im.shards})
	err := im.run.writeFile(realDisk(), importedPath(im.run.Dir, first), importedLabel(first, end), im.blocks)
	im.blocks, im.spanFirst, im.spanCells, im.anySlow = nil, end, 0, false
	return err
}

// importedCache holds the span that was read last, since the next part is likely to be in it too.
type importedCache struct {
	sync.Mutex
	span span
	rows []Row
}

// Imported returns the boards of a part from the run's copy of the user's own boards, as rows without results.
// The caller must not change them.
func (r *Run) Imported(part Part) ([]Row, error) {
	cache := &r.imported
	cache.Lock()
	defer cache.Unlock()
	_, span := partOf(r.spans, part.First)
	if cache.span != span {
		path := importedPath(r.Dir, span.First)
		rows := make([]Row, 0, min(span.End-span.First, importedSpanRows))
		err := r.readFile(path, importedLabel(span.First, span.End), Part{span.First, span.End}, Everything, func(group []Row) error {
			rows = appendCopies(rows, group)
			return nil
		})
		if errors.Is(err, errNoFile) || err == nil && int64(len(rows)) != span.End-span.First {
			err = &DamageError{path, errors.New("it is missing, or lacks boards")}
		}
		if err != nil {
			return nil, err
		}
		cache.span, cache.rows = span, rows
	}
	return slices.Clip(cache.rows[part.First-span.First : part.End-span.First]), nil
}

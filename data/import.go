package data

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/boardmill/boardmill/data/internal/disk"
	"github.com/boardmill/boardmill/data/internal/scratch"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// Batch is some of a user's own boards, all from one file, as Import takes them. It is for package pipeline.
type Batch struct {
	Settings []*gen.Setting // of each board; see Row.Setting
	Cells    []byte         // of all the boards, back to back
	File     string
	Lines    []int64 // a board's source is "File:line", or File alone if its line is negative
}

const noLine = -1

// Create is Import for boards that come as rows with a Setting, a Source and Cells.
//
// Deprecated: Use pipeline.Create, or Import.
func Create(ctx context.Context, dir string, want Manifest, shard Shard, boards iter.Seq2[*Row, error]) error {
	return Import(ctx, dir, want, shard, inBatches(boards))
}

// inBatches makes each row a batch.
func inBatches(boards iter.Seq2[*Row, error]) iter.Seq2[*Batch, error] {
	return func(yield func(*Batch, error) bool) {
		batch := &Batch{Settings: make([]*gen.Setting, 1), Lines: []int64{noLine}}
		for row, err := range boards {
			if err == nil {
				batch.Settings[0], batch.Cells, batch.File = row.Setting, row.Cells, row.Source
			}
			if !yield(batch, err) {
				return
			}
		}
	}
}

// importBoards reads the user's boards into a copy in the scratch, once, and returns a manifest for them.
func (c *creation) importBoards() (*storedManifest, error) {
	if c.imported == nil {
		if err := os.Mkdir(filepath.Join(c.scratch.Path, importedFolder), 0o777); err != nil {
			return nil, err
		}
		if err := c.readBoards(c.scratch); err != nil {
			return nil, err
		}
	}
	manifest := *c.imported
	manifest.Spans = slices.Clone(manifest.Spans)
	return &manifest, nil
}

// readBoards sets c.imported. It keeps a copy of the boards in a scratch, unless that is nil.
func (c *creation) readBoards(copyTo *scratch.Folder) error {
	im := &importer{manifest: c.want, shards: int64(c.shard.Count), scratch: copyTo}
	if err := im.run(c.boards); err != nil {
		return err
	}
	if im.manifest.N == 0 {
		return &solver.InputError{Place: "--from", Cause: "found no board"}
	}
	c.imported = &im.manifest
	return nil
}

// placeCopies moves the imported files of these spans from the scratch into the run.
func (c *creation) placeCopies(spans []span) error {
	if c.want.From == nil || len(spans) == 0 {
		return nil
	}
	folder := filepath.Join(c.dir, importedFolder)
	if err := disk.MakeFolder(folder); err != nil {
		return err
	}
	for _, span := range spans {
		placed := importedPath(c.dir, span.First)
		err := disk.Rename(importedPath(c.scratch.Path, span.First), placed)
		if errors.Is(err, fs.ErrNotExist) { // an earlier try has moved it
			_, err = os.Stat(placed)
		}
		if err != nil {
			return err
		}
	}
	return disk.SyncFolder(folder)
}

// damagedCopies returns the spans for which the run has no sound imported file.
func (c *creation) damagedCopies(manifest *storedManifest) []span {
	return slices.DeleteFunc(slices.Clone(manifest.Spans), func(span span) bool {
		_, _, err := openImportedFile(c.dir, manifest.Puzzle, span)
		return err == nil
	})
}

// compareBoards checks that the user's boards are the run's, and mends the run's copy from them if it needs it.
func (c *creation) compareBoards(stored *storedManifest) (err error) {
	damaged := c.damagedCopies(stored)
	if len(damaged) > 0 {
		_, err = c.importBoards()
	} else if c.imported == nil {
		err = c.readBoards(nil)
	}
	if err != nil {
		return err
	}
	if c.imported.BoardsSHA256 != stored.BoardsSHA256 {
		return c.refuse(cmp.Or(flagDifferences(&stored.Manifest, &c.want.Manifest), "the boards of --from have changed"))
	}
	return c.placeCopies(damaged)
}

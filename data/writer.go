package data

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/solver"
	"github.com/gofrs/flock"
)

const maxShards = 100_000

// Writer has the sole right to write one shard's parts of a run.
type Writer struct {
	*Run
	shard Shard
	lock  *flock.Flock
	disk  disk
}

func (s Shard) checked() (Shard, error) {
	if s == (Shard{}) {
		return Shard{0, 1}, nil
	}
	if s.Index < 0 || s.Index >= s.Count || s.Count > maxShards {
		return s, &solver.InputError{Place: "--shard", Cause: fmt.Sprintf(
			"found %d/%d, expected I/N with I from 0 to N-1 and N at most %d", s.Index, s.Count, maxShards)}
	}
	return s, nil
}

// OpenWriter opens an existing run to write a shard of it. It fails with ErrLocked rather than wait.
func OpenWriter(ctx context.Context, dir string, shard Shard) (*Writer, error) {
	shard, err := shard.checked()
	if err != nil {
		return nil, err
	}
	run, err := Open(dir) // leave no lock in a folder that is not a run
	if err != nil {
		return nil, err
	}
	dir = run.Dir
	for _, folder := range []string{locksFolder, tempFolder, resultsFolder} { // a copy may have lost the empty ones
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o777); err != nil {
			return nil, err
		}
	}
	lock, err := lockShard(ctx, dir, shard)
	if err != nil {
		return nil, err
	}
	run, err = Open(dir) // again, now that nobody else changes the shard's parts
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return &Writer{run, shard, lock, realDisk()}, nil
}

// Close gives up the shard.
func (w *Writer) Close() error { return w.lock.Unlock() }

// Share yields the shard's parts in order, whether or not they have a file yet.
func (w *Writer) Share() iter.Seq[Part] { return partsOf(w.spans, w.shard) }

// Commit durably replaces a part's file with the blocks, which must be in order of id.
// On an error the file is whole: the old one or the new. Different parts may be committed at once.
func (w *Writer) Commit(part Part, blocks []*Block) error {
	return w.writeFile(w.disk, w.Path(part), w.label(part), blocks)
}

func (r *Run) writeFile(disk disk, path, label string, blocks []*Block) error {
	err := disk.replace(path, filepath.Join(r.Dir, tempFolder, filepath.Base(path)+".tmp"), func(file io.Writer) error {
		return columnar.WriteFile(file, fieldsOf(r.Manifest.Puzzle), blocks, label)
	})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

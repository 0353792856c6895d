package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/data/internal/disk"
	"github.com/boardmill/boardmill/data/internal/lock"
	"github.com/boardmill/boardmill/solver"
)

const maxShards = 100_000

// ErrLocked is matched by the error of a writer whose work another process is doing.
var ErrLocked = lock.ErrLocked

// Writer has the sole right to write one shard's parts of a run. It touches no folder but the one that it locked.
// It is for package pipeline, as are all its own methods.
type Writer struct {
	*Run
	shard Shard
	claim *lock.Claim // nil for the draft of a merged run, which no other process sees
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
// It is for package pipeline.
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
	for _, folder := range []string{lock.Folder, resultsFolder} { // a copy may have lost the empty ones
		if err := disk.MakeFolder(filepath.Join(dir, folder)); err != nil {
			return nil, err
		}
	}
	w := &Writer{shard: shard}
	if w.claim, err = lock.NewClaim(ctx, dir, lock.Shard(shard)); err != nil {
		return nil, err
	}
	if w.Run, err = Open(dir); err == nil { // again, now that nobody else changes the shard's parts
		err = w.eachRetry(w.pauseRetry)
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Close gives up the shard.
func (w *Writer) Close() error { return w.claim.Close() }

// Check fails once the folder that the writer locked is no longer at its path, or another writer has taken over.
// So does every write; Check is for a caller that may have nothing to write for a long time.
func (w *Writer) Check() error { return w.claim.Check() }

// Share yields the shard's parts in order, whether or not they have a file yet.
func (w *Writer) Share() iter.Seq[Part] { return partsOf(w.spans, w.shard) }

// ShareSize returns the number of boards in Share, without going through it.
func (w *Writer) ShareSize() int64 { return boardsOf(w.spans, w.shard) }

// Owns reports whether the board with an id is in the writer's share.
func (w *Writer) Owns(id int64) bool {
	return id >= 0 && id < w.Manifest.Planned() && w.shard.owns(partNumberOf(w.spans, id))
}

// Commit durably replaces a part's file with the blocks, which must be in order of id.
// On an error the file is whole: the old one or the new. Different parts may be committed at once.
func (w *Writer) Commit(part Part, blocks []*Block) error {
	return w.replaceFile(filepath.Join(resultsFolder, part.fileName()), func(file io.Writer) error {
		return columnar.WriteFile(file, w.schema(), blocks, w.label(part))
	})
}

// replaceFile durably writes a file of the run, named "FILE" or "FOLDER/FILE", as Commit does a part.
// Different files may be written at once.
func (w *Writer) replaceFile(name string, write func(io.Writer) error) error {
	path := filepath.Join(w.Dir, name)
	if w.claim == nil {
		return disk.Draft(path, write)
	}
	if err := w.Check(); err != nil {
		return err
	}
	if err := disk.MakeFolder(filepath.Dir(path)); err != nil {
		return cmp.Or(w.Check(), err)
	}
	if err := w.claim.Scratch.Replace(path, write); err != nil {
		return cmp.Or(w.Check(), fmt.Errorf("cannot write %s: %w", path, err))
	}
	return nil
}

// removeFile removes a file of the run, if it is there. A power cut may bring it back, whole.
func (w *Writer) removeFile(name string) error {
	if err := w.Check(); err != nil {
		return err
	}
	return w.claim.Scratch.Remove(filepath.Join(w.Dir, name))
}

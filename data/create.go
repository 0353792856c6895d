package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"time"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/data/internal/disk"
	"github.com/boardmill/boardmill/data/internal/lock"
	"github.com/boardmill/boardmill/data/internal/scratch"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// Import makes dir the run that want describes, with parts sized for shard.Count writers. It is for package pipeline.
//
// If dir is that run already, Import raises its N to want's where that is larger, and restores a lost manifest;
// any other difference in the boards is a *solver.InputError. A zero N means 10,000 for a new run. With want.From set,
// boards yields the user's own boards, and the run keeps a copy of them. It is done with a batch when it asks for the next.
// After bad input, nothing on disk has changed.
func Import(ctx context.Context, dir string, want Manifest, shard Shard, boards iter.Seq2[*Batch, error]) error {
	c, err := newCreation(dir, want, shard, boards)
	if err != nil {
		return err
	}
	for {
		// A sibling shard that gives up takes the new folder, and the lock in it, away again.
		if err := c.attempt(ctx); !errors.Is(err, errLockGone) {
			return err
		}
	}
}

// creation trusts neither its lock, which may be local to one machine, nor a look-up, which may come from a cache.
// It removes nothing from the run. The two steps that decide what the run is, the first part and the manifest,
// are calls that the file system refuses if another process came first.
type creation struct {
	dir          string
	want         storedManifest
	shard        Shard
	boards       iter.Seq2[*Batch, error]
	readManifest func(dir string) (*storedManifest, error) // tests make it stale
	scratch      *scratch.Folder
	imported     *storedManifest // of the user's boards, once they have been read into the scratch
	foundRows    bool            // in parts that were there already
	foundFormat  int             // and their version
}

const (
	creationJob      = "creation"
	manifestPatience = 70 * time.Second // NFS may cache a folder for a minute
	manifestPoll     = 50 * time.Millisecond
)

var (
	errLockGone       = errors.New("the lock's folder is gone")
	errManifestUnseen = errors.New("cannot be read, though another process has written it or is using it; try again when that has ended")
)

func newCreation(dir string, want Manifest, shard Shard, boards iter.Seq2[*Batch, error]) (_ *creation, err error) {
	c := &creation{boards: boards, readManifest: readManifest}
	c.want = storedManifest{FormatVersion: formatFor(want.Puzzle), GeneratorVersion: generatorVersion, Manifest: want}
	if c.shard, err = shard.checked(); err != nil {
		return nil, err
	}
	if c.dir, err = resolve(dir); err != nil {
		return nil, err
	}
	if err := CheckOutput(dir); err != nil {
		return nil, err
	}
	if want.From != nil {
		return c, nil
	}
	n := cmp.Or(want.N, gen.DefaultCount)
	if n > gen.MaxBoards/int64(want.cycle()) {
		cause := fmt.Sprintf("%d settings of %d boards are over the limit of 1e12 boards", len(want.Settings), want.N)
		return nil, &solver.InputError{Place: "-n", Cause: cause}
	}
	trial := c.want
	c.extend(&trial, n, nil)
	if err := trial.check(); err != nil {
		return nil, &solver.InputError{Cause: err.Error()}
	}
	return c, nil
}

func (c *creation) attempt(ctx context.Context) error {
	if err := checkFolder(c.dir); err != nil {
		return err
	}
	madeFolders := disk.Missing(c.dir)
	if err := os.MkdirAll(filepath.Join(c.dir, lock.Folder), 0o777); err != nil {
		return err
	}
	err := lock.WhileCreating(ctx, c.dir, func() (err error) {
		if c.scratch, err = scratch.New(c.dir, creationJob); err != nil {
			return err
		}
		defer c.scratch.Close()
		c.clearKilledCreations()
		return c.createOrContinue(ctx)
	})
	begun := c.scratch != nil
	switch {
	case err != nil && begun:
		removeIfUnused(c.dir, madeFolders)
	case errors.Is(err, fs.ErrNotExist) && ctx.Err() == nil:
		return errLockGone
	}
	return err
}

func (c *creation) clearKilledCreations() {
	for _, other := range scratch.List(c.dir) {
		if other.Job == creationJob && other.Path != c.scratch.Path && !other.MayBeAlive() {
			_ = c.scratch.Remove(other.Path) // it may be another user's
		}
	}
}

func (c *creation) createOrContinue(ctx context.Context) error {
	deadline := time.Now().Add(manifestPatience)
	for {
		stored, err := c.readManifest(c.dir)
		if err == nil {
			return c.continueRun(ctx, stored)
		} else if !errors.Is(err, errNoManifest) {
			return err
		}
		err = c.createRun(ctx)
		if !errors.Is(err, errManifestUnseen) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%s %w", filepath.Join(c.dir, manifestFile), err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(manifestPoll):
		}
	}
}

// createRun writes the manifest last, so a folder that has one is complete.
func (c *creation) createRun(ctx context.Context) error {
	manifest, err := c.newManifest()
	if err != nil {
		return err
	}
	err = c.placeFirstPart(manifest)
	if errors.Is(err, fs.ErrExist) || (err != nil && holdsParts(c.dir)) {
		// The parts are a sibling's first, a killed creation's, or those of a run that lost its manifest.
		err = c.adoptParts(ctx, manifest)
	}
	if err != nil {
		return err
	}
	copies := manifest.Spans
	if c.foundRows { // their sources are those in the copy that they were solved from
		copies = c.damagedCopies(manifest)
	}
	if err := c.placeCopies(copies); err != nil {
		return err
	}
	err = disk.Create(filepath.Join(c.dir, manifestFile), c.scratch.NewPath(), manifest.write)
	if errors.Is(err, fs.ErrExist) {
		return errManifestUnseen
	} else if err != nil {
		return err
	}
	return disk.SyncParent(c.dir)
}

// newManifest lays out the run as for an empty folder.
func (c *creation) newManifest() (*storedManifest, error) {
	if c.want.From != nil {
		return c.importBoards()
	}
	manifest := c.want
	c.extend(&manifest, cmp.Or(manifest.N, gen.DefaultCount), nil)
	return &manifest, nil
}

// placeFirstPart fails if the folder has parts. DuckDB and Polars cannot read an empty folder, so a run starts with
// a part of no rows: one of the shard's own, which can replace no other shard's if their folders are copied together.
func (c *creation) placeFirstPart(manifest *storedManifest) error {
	first := partOf(manifest.Spans, 0) // for a shard that has no part
	for own := range partsOf(manifest.Spans, c.shard) {
		first = own
		break
	}
	staged := c.scratch.NewPath()
	if err := os.Mkdir(staged, 0o777); err != nil {
		return err
	}
	err := c.scratch.Replace(filepath.Join(staged, first.fileName()), func(file io.Writer) error {
		run := newRun(c.dir, manifest)
		return columnar.WriteFile(file, run.schema(), nil, run.label(first))
	})
	if err != nil {
		return err
	}
	results := filepath.Join(c.dir, resultsFolder)
	disk.RemoveIfEmpty(results)
	return os.Rename(staged, results)
}

func (c *creation) continueRun(ctx context.Context, stored *storedManifest) error {
	if difference := differenceOf(&stored.Manifest, &c.want.Manifest); difference != "" {
		return c.refuse(difference)
	}
	// A writer that will be turned away should hear so at once, and change nothing.
	if err := lock.Probe(ctx, c.dir, lock.Shard(c.shard)); err != nil {
		return err
	}
	if stored.From != nil {
		return c.compareBoards(stored)
	}
	if c.want.N <= stored.N {
		return nil
	}
	// A manifest that came back from a backup may be older than some of the parts.
	later, err := c.labelledParts(stored, stored.Planned())
	if err != nil {
		return err
	}
	c.extend(stored, c.want.N, later)
	return c.scratch.Replace(filepath.Join(c.dir, manifestFile), stored.write)
}

func (c *creation) refuse(difference string) error {
	cause := "holds another run: " + difference + "; finish that run with resume, or choose another folder"
	return &solver.InputError{Place: c.dir, Cause: cause}
}

// extend raises a generated run's N to n, or as far as the parts reach that the new ids have already.
func (c *creation) extend(manifest *storedManifest, n int64, existing []Part) {
	load := workload{cycle: int64(manifest.cycle()), judgeSize: true, shards: int64(c.shard.Count)}
	for _, setting := range manifest.Settings {
		load.meanCells += int64(setting.Height * setting.Width)
		load.judgeSize = load.judgeSize && setting.JudgeSize()
	}
	load.meanCells = max(1, load.meanCells/load.cycle)
	manifest.N = n
	if len(existing) > 0 {
		manifest.N = max(n, (existing[len(existing)-1].End+load.cycle-1)/load.cycle)
	}
	manifest.Spans = append(manifest.Spans, spansAround(existing, endOf(manifest.Spans), manifest.Planned(), load)...)
}

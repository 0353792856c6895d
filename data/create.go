package data

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// Create makes dir the run that want describes, with parts sized for shard.Count writers.
//
// If dir is that run already, Create raises its N to want's where that is larger; any other difference in
// the boards is a *solver.InputError. A zero N means 10,000 for a new run. With want.From set, boards yields
// the user's own boards as rows with a Setting, a Source and Cells, and the run keeps a copy of them.
// After bad input, nothing on disk has changed.
func Create(ctx context.Context, dir string, want Manifest, shard Shard, boards iter.Seq2[*Row, error]) error {
	shard, err := shard.checked()
	if err != nil {
		return err
	}
	if dir, err = resolve(dir); err != nil {
		return err
	}
	c := creation{dir: dir, shard: shard, boards: boards}
	c.want = storedManifest{FormatVersion: formatVersion, GeneratorVersion: generatorVersion, Manifest: want}
	if want.From == nil {
		if cmp.Or(want.N, gen.DefaultCount) > gen.MaxBoards/int64(max(1, len(want.Settings))) {
			return &solver.InputError{Place: "-n", Cause: fmt.Sprintf("%d settings of %d boards are over the limit of 1e12 boards", len(want.Settings), want.N)}
		}
		trial := c.want
		c.extend(&trial, cmp.Or(want.N, gen.DefaultCount))
		if err := trial.check(); err != nil {
			return &solver.InputError{Cause: err.Error()}
		}
	}
	for {
		// A sibling shard that gives up takes the new folder, and the lock in it, away again.
		if err := c.attempt(ctx); !errors.Is(err, errLockGone) {
			return err
		}
	}
}

var errLockGone = errors.New("the lock's folder is gone")

func (c *creation) attempt(ctx context.Context) error {
	if err := checkFolder(c.dir); err != nil {
		return err
	}
	madeFolders := missingFolders(c.dir)
	if err := os.MkdirAll(filepath.Join(c.dir, locksFolder), 0o777); err != nil {
		return err
	}
	locked, abandoned := false, false
	err := withLock(ctx, c.dir, manifestLock, func() error {
		locked = true
		stored, err := readManifest(c.dir)
		if err == nil {
			return c.continueRun(ctx, stored)
		} else if !errors.Is(err, errNoManifest) {
			return err
		}
		if err := checkFolder(c.dir); err != nil {
			return err
		}
		err = c.createRun()
		if _, missing := readManifest(c.dir); errors.Is(missing, errNoManifest) {
			abandoned = clearRemains(c.dir) == nil
		}
		return err
	})
	if abandoned { // best effort: the next attempt accepts what stays behind
		for _, path := range append([]string{newLock(c.dir, manifestLock).Path(), filepath.Join(c.dir, locksFolder)}, madeFolders...) {
			_ = os.Remove(path)
		}
	}
	if !locked && errors.Is(err, fs.ErrNotExist) && ctx.Err() == nil {
		return errLockGone
	}
	return err
}

type creation struct {
	dir    string
	want   storedManifest
	shard  Shard
	boards iter.Seq2[*Row, error]
}

// createRun writes the manifest last, so a folder that has one is complete.
func (c *creation) createRun() error {
	if err := clearRemains(c.dir); err != nil {
		return err
	}
	staged := filepath.Join(c.dir, tempFolder, resultsFolder)
	if err := os.MkdirAll(staged, 0o777); err != nil {
		return err
	}
	manifest := &c.want
	if manifest.From == nil {
		c.extend(manifest, cmp.Or(manifest.N, gen.DefaultCount))
	} else if err := c.importBoards(c.dir, manifest); err != nil {
		return err
	}
	// DuckDB and Polars cannot read an empty folder, so it starts with a part of no rows.
	run := &Run{Dir: c.dir, Manifest: manifest.Manifest, identity: manifest.identity()}
	first, _ := partOf(manifest.Spans, 0)
	if err := run.writeFile(realDisk(), filepath.Join(staged, first.fileName()), run.label(first), nil); err != nil {
		return err
	}
	if err := os.Rename(staged, filepath.Join(c.dir, resultsFolder)); err != nil {
		return err
	}
	if err := c.writeManifest(manifest); err != nil {
		return err
	}
	if err := syncFolder(filepath.Join(c.dir, "..")); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}

func (c *creation) continueRun(ctx context.Context, stored *storedManifest) error {
	if difference := differenceOf(&stored.Manifest, &c.want.Manifest); difference != "" {
		return c.refuse(difference)
	}
	// A writer that will be turned away should hear so at once, and change nothing.
	lock, err := lockShard(ctx, c.dir, c.shard)
	if err = errors.Join(err, lock.Unlock()); err != nil {
		return err
	}
	if stored.From != nil {
		return c.compareBoards(stored)
	}
	if c.want.N <= stored.N {
		return nil
	}
	c.extend(stored, c.want.N)
	if err := os.MkdirAll(filepath.Join(c.dir, tempFolder), 0o777); err != nil {
		return err
	}
	return c.writeManifest(stored)
}

func (c *creation) refuse(difference string) error {
	return &solver.InputError{Place: c.dir, Cause: "holds another run: " + difference + "; finish that run with resume, or choose another folder"}
}

// extend raises a generated run's N by adding a span.
func (c *creation) extend(manifest *storedManifest, n int64) {
	load := workload{cycle: int64(max(1, len(manifest.Settings))), judgeSize: true, shards: int64(c.shard.Count)}
	for _, setting := range manifest.Settings {
		load.meanCells += int64(setting.Height * setting.Width)
		load.judgeSize = load.judgeSize && setting.JudgeSize()
	}
	load.meanCells = max(1, load.meanCells/load.cycle)
	manifest.N = n
	manifest.addSpan(manifest.Planned(), load)
}

func (m *storedManifest) addSpan(end int64, load workload) {
	var first int64
	if len(m.Spans) > 0 {
		first = m.Spans[len(m.Spans)-1].End
	}
	m.Spans = append(m.Spans, newSpan(first, end, load))
}

func (c *creation) writeManifest(manifest *storedManifest) error {
	return realDisk().replace(filepath.Join(c.dir, manifestFile), filepath.Join(c.dir, tempFolder, manifestFile+".tmp"), func(file io.Writer) error {
		encoder := json.NewEncoder(file)
		encoder.SetIndent("", "  ")
		manifest.Checksum = manifest.checksum()
		return encoder.Encode(manifest)
	})
}

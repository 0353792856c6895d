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

const defaultN = 10_000

// Create makes dir the run that want describes, with parts sized for that many shards.
//
// If dir is that run already, Create raises its N to want's where that is larger; any other difference in
// the boards is a *solver.InputError. A zero N means 10,000 for a new run. With want.From set, boards yields
// the user's own boards as rows with a Setting, a Source and Cells, and the run keeps a copy of them.
// After bad input, nothing on disk has changed.
func Create(ctx context.Context, dir string, want Manifest, shards int, boards iter.Seq2[*Row, error]) error {
	c := creation{dir: dir, shards: int64(max(1, shards)), boards: boards}
	c.want = storedManifest{FormatVersion: formatVersion, GeneratorVersion: generatorVersion, Manifest: want}
	if want.From == nil {
		if cmp.Or(want.N, defaultN) > gen.MaxBoards/int64(max(1, len(want.Settings))) {
			return &solver.InputError{Place: "-n", Cause: fmt.Sprintf("%d settings of %d boards are over the limit of 1e12 boards", len(want.Settings), want.N)}
		}
		trial := c.want
		c.extend(&trial, cmp.Or(want.N, defaultN))
		if err := trial.check(); err != nil {
			return &solver.InputError{Cause: err.Error()}
		}
	}
	if err := checkFolder(dir); err != nil {
		return err
	}
	madeFolders := missingFolders(dir)
	if err := os.MkdirAll(filepath.Join(dir, locksFolder), 0o777); err != nil {
		return err
	}
	isNew := false
	err := withLock(ctx, dir, manifestLock, func() error {
		stored, err := readManifest(dir)
		if isNew = errors.Is(err, errNoManifest); isNew {
			return c.createRun()
		} else if err != nil {
			return err
		}
		return c.continueRun(stored)
	})
	if _, missing := readManifest(dir); err != nil && isNew && errors.Is(missing, errNoManifest) {
		// Best effort: what stays behind is cleared by the next attempt.
		_ = errors.Join(clearRemains(dir), os.RemoveAll(filepath.Join(dir, locksFolder)))
		for _, folder := range madeFolders {
			_ = os.Remove(folder)
		}
	}
	return err
}

type creation struct {
	dir    string
	want   storedManifest
	shards int64
	boards iter.Seq2[*Row, error]
}

// createRun writes the manifest last, so a folder that has one is complete.
func (c *creation) createRun() error {
	if err := checkFolder(c.dir); err != nil {
		return err
	}
	if err := clearRemains(c.dir); err != nil {
		return err
	}
	staged := filepath.Join(c.dir, tempFolder, resultsFolder)
	if err := os.MkdirAll(staged, 0o777); err != nil {
		return err
	}
	manifest := &c.want
	if manifest.From == nil {
		c.extend(manifest, cmp.Or(manifest.N, defaultN))
	} else if err := c.importBoards(manifest); err != nil {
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

func (c *creation) continueRun(stored *storedManifest) error {
	if difference := differenceOf(&stored.Manifest, &c.want.Manifest); difference != "" {
		return c.refuse(difference)
	}
	if stored.From != nil {
		if digest, err := digestOf(c.boards, func(*Row) error { return nil }); err != nil {
			return err
		} else if digest != stored.BoardsSHA256 {
			return c.refuse("the boards of --from have changed")
		}
	}
	if stored.From != nil || c.want.N <= stored.N {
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
	load := workload{cycle: int64(max(1, len(manifest.Settings))), judgeSize: true, shards: c.shards}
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
		return encoder.Encode(manifest)
	})
}

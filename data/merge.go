package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/boardmill/boardmill/data/internal/disk"
	"github.com/boardmill/boardmill/data/internal/stage"
	"github.com/boardmill/boardmill/solver"
)

// Merge says which copies or shards of one run to join. They may differ in N and in how their ids are cut into parts.
type Merge struct {
	Runs []*Run

	// These may be nil, and get one call at a time.
	Note     func(string)
	Progress func(done, total int64) // in ids of the parts to write
}

// Into makes out, a new or empty folder, the run with every row of any of the Runs: of two rows for one board, the
// better bounds. Saved progress and history come along. It changes none of the Runs, and out appears whole or not at all.
// It has the format version of a new run. Different runs are a *solver.InputError.
func (m Merge) Into(ctx context.Context, out string) (err error) {
	if err := m.check(out); err != nil {
		return err
	}
	staged, err := stage.New(out, "merge")
	if err != nil {
		return err
	}
	staged.Last = manifestFile
	defer func() { err = staged.Close(err) }()
	if err := m.build(ctx, staged.Content()); err != nil {
		return err
	}
	if err := disk.SyncTree(staged.Content()); err != nil {
		return err
	}
	if err := staged.Publish(); err != nil {
		return err
	}
	// The user may well delete the inputs next.
	out = disk.Clean(out)
	return errors.Join(disk.SyncFolder(out), disk.SyncParent(out))
}

func (m Merge) check(out string) error {
	if len(m.Runs) == 0 {
		return &solver.InputError{Cause: "found no run, expected at least one"}
	}
	first := m.Runs[0]
	for _, run := range m.Runs {
		difference := differenceOf(&run.Manifest, &first.Manifest)
		if difference == "" && run.identity != first.identity {
			difference = cmp.Or(flagDifferences(&run.Manifest, &first.Manifest), "its boards are others")
		}
		if difference != "" {
			return &solver.InputError{Place: run.Dir, Cause: fmt.Sprintf("is another run than %s: %s; "+
				"to read different runs as one, name them all to stats, report or export", first.Dir, difference)}
		}
		if out != "" && liesIn(out, run.Dir) {
			return &solver.InputError{Place: out, Cause: fmt.Sprintf(
				"would change %s, which is being merged; choose a new or empty folder outside it", run.Dir)}
		}
	}
	return CheckOutput(out)
}

// build fills an empty folder. The run with the most boards gives the manifest, as only its spans have room for all.
func (m Merge) build(ctx context.Context, dir string) error {
	largest := slices.MaxFunc(m.Runs, func(a, b *Run) int { return cmp.Compare(a.Manifest.N, b.Manifest.N) })
	manifest, err := readManifest(largest.Dir)
	if err != nil {
		return err
	}
	manifest.FormatVersion = formatFor(manifest.Puzzle)
	w := &Writer{Run: newRun(dir, manifest)}
	first, _ := w.PartOf(0) // as in a new run, for readers that refuse an empty folder
	if err := errors.Join(w.replaceFile(manifestFile, manifest.write), w.Commit(first, nil)); err != nil {
		return err
	}
	steps := []func(context.Context, *Writer) error{m.copyImported, m.mergeParts, m.mergeSaved, m.mergeRetries, m.mergeHistory}
	for _, step := range steps {
		if err := step(ctx, w); err != nil {
			return err
		}
	}
	return nil
}

// copyImported takes each file of the user's own boards from the first run that has it whole.
// The same boards are cut into the same spans in every run.
func (m Merge) copyImported(ctx context.Context, w *Writer) error {
	if w.Manifest.From == nil {
		return nil
	}
	for _, span := range w.spans {
		var content []byte
		var damage error
		for _, run := range m.Runs {
			if _, content, damage = openImportedFile(run.Dir, w.Manifest.Puzzle, span); damage == nil {
				break
			}
		}
		if err := cmp.Or(ctx.Err(), damage); err != nil {
			return err
		}
		if err := w.replaceBytes(importedPath("", span.First), content); err != nil {
			return err
		}
	}
	return nil
}

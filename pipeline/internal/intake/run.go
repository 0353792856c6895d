package intake

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
)

const (
	manifestName = "manifest.json"
	resultsName  = "results.parquet"
)

// runFolder returns the run that dir is, or is the results of.
func runFolder(dir string) (run string, found bool) {
	run = filepath.Clean(dir)
	if filepath.Base(run) == resultsName {
		run = filepath.Dir(run)
	}
	_, manifestErr := os.Stat(filepath.Join(run, manifestName))
	results, resultsErr := os.Stat(filepath.Join(run, resultsName))
	return run, manifestErr == nil && resultsErr == nil && results.IsDir()
}

// readRun reads every stored board, solved or not. A damaged run is a failure, not bad input, so its errors pass unchanged.
func (in *intake) readRun(dir string) error {
	run, err := data.Open(dir)
	if err != nil {
		return err
	}
	name, before := displayName(dir), in.boards
	if puzzle := run.Manifest.Puzzle; puzzle != in.describer.puzzle.name {
		return fault(name, "found a %s run, expected %s", puzzle, in.describer.puzzle.name)
	}
	parts := run.Parts()
	err = in.emitInOrder(name, len(parts), func(_ context.Context, index int, out *batcher) error {
		return run.Read(parts[index], data.Everything, out.addRows)
	})
	if stored, planned := int64(in.boards-before), run.Manifest.Planned(); err == nil && stored > 0 && stored < planned {
		in.note(fmt.Sprintf("%s is unfinished: read the %d of its %d boards that are stored", name, stored, planned))
	}
	return err
}

func (b *batcher) addRows(rows []data.Row) error {
	var stored, own *gen.Setting
	for i := range rows {
		row := &rows[i]
		if row.Setting != stored { // the boards of one have the same counts
			stored, own = row.Setting, b.describer.describe(row.Grid(), row.Setting.GroupSize, row.Setting.MinS)
		}
		if err := b.add(row.ID, own, row.Cells); err != nil {
			return err
		}
	}
	return nil
}

// checkIfPart checks the checksum of a file that is one of a run's parts.
func checkIfPart(path string) error {
	dir, found := runFolder(filepath.Dir(path))
	if !found || filepath.Base(filepath.Dir(path)) != resultsName {
		return nil
	}
	run, err := data.Open(dir)
	if err != nil {
		return err
	}
	for _, part := range run.Parts() {
		if filepath.Base(run.Path(part)) == filepath.Base(path) {
			return run.Read(part, data.Numbers, func([]data.Row) error { return nil })
		}
	}
	return nil
}

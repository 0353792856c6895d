package intake

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

const (
	manifestName = "manifest.json"
	resultsName  = "results.parquet"
)

// runFolder returns the run that dir is, or is the results of.
func runFolder(dir string) (run string, found bool) {
	if run = filepath.Clean(dir); filepath.Base(run) == resultsName {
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
	if run.Manifest.Puzzle != in.puzzle {
		return fault(name, "found a %s run, expected %s", run.Manifest.Puzzle, in.puzzle)
	}
	for row, err := range run.Rows() {
		if err != nil {
			return err
		}
		board := Board{row.Grid(), source(name, int(row.ID)), absent, absent}
		if in.puzzle == solver.Princess {
			board.GroupSize, board.MinS = row.Setting.GroupSize, row.Setting.MinS
		}
		if err := in.emit(board); err != nil {
			return err
		}
	}
	if stored, planned := int64(in.boards-before), run.Manifest.Planned(); stored > 0 && stored < planned {
		in.note(fmt.Sprintf("%s is unfinished: read the %d of its %d boards that are stored", name, stored, planned))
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

package export

import (
	"io/fs"
	"os"
	"testing"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/fixture"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// storeRun writes a princess run in many parts. Export never solves, so each answer is simply the id.
// edit may change a row, or clear its status to leave it undone.
func storeRun(t testing.TB, flags gen.Flags, n int64, edit func(*data.Row)) *data.Run {
	t.Helper()
	return fixture.Run(t, solver.Princess, flags, n, func(row *data.Row) {
		row.GroupCount.Small = row.ID
		if edit != nil {
			edit(row)
		}
	})
}

// tree lists everything below a folder.
func tree(dir string) []string {
	var paths []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if path != "." {
			paths = append(paths, path)
		}
		return err
	})
	return paths
}

package export

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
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
	settings, _, err := gen.Sweep(solver.Princess, flags)
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "run")
	if err := data.Create(t.Context(), dir, data.Manifest{Puzzle: solver.Princess, Seed: 1, Flags: flags, Settings: settings, N: n}, data.Shard{}, nil); err != nil {
		t.Fatal(err)
	}
	writer, generator := must(data.OpenWriter(t.Context(), dir, data.Shard{})), must(gen.New(1, settings))
	defer writer.Close()
	for part := range writer.Share() {
		var rows []data.Row
		for id := part.First; id < part.End; id++ {
			row := data.Row{ID: id, Setting: &settings[id%int64(len(settings))], Cells: generator.Board(id, nil).Cells,
				Status: data.Solved, GroupCount: princess.Count{Small: id}}
			if edit != nil {
				edit(&row)
			}
			if row.Status != 0 {
				rows = append(rows, row)
			}
		}
		if len(rows) == 0 {
			continue
		}
		if err := writer.Commit(part, []*data.Block{must(new(data.Encoder).Encode(rows))}); err != nil {
			t.Fatal(err)
		}
	}
	return must(data.Open(dir))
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

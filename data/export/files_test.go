package export

import (
	"bufio"
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

func TestNoTestIsAHiddenFile(t *testing.T) {
	var dirs []string
	for name, size := range map[string]string{".x": "2", "~$y": "3", "z": "4"} {
		dir := filepath.Join(t.TempDir(), name)
		check(t, os.Rename(storeRun(t, gen.Flags{Size: size}, 1, nil).Dir, dir))
		dirs = append(dirs, dir)
	}
	out := filepath.Join(t.TempDir(), "out")
	must(WriteStudy(t.Context(), must(data.OpenStudy(t.Context(), dirs...)), out, Options{Format: "judge"}))
	wantTree(t, filepath.Join(out, "train"), "_.x-0.ans", "_.x-0.in", "_~$y-0.ans", "_~$y-0.in", "z-0.ans", "z-0.in")
}

// cancelling counts what is written, and ends a context at the first write.
type cancelling struct {
	cancel  func()
	written int
}

func (c *cancelling) Write(text []byte) (int, error) {
	c.cancel()
	c.written += len(text)
	return len(text), nil
}

func TestAModelIsStreamedAndStops(t *testing.T) {
	const side = 200
	setting := &gen.Setting{Puzzle: solver.CCTV, Height: side, Width: side, Cameras: side * side / 2}
	row := &data.Row{Setting: setting, Cells: slices.Repeat([]byte("10"), side*side/2), Status: data.Timeout}
	ctx, cancel := context.WithCancel(t.Context())
	file := &cancelling{cancel: cancel}
	w := bufio.NewWriter(file)
	writeCCTVModel(ctx, w, row)
	check(t, w.Flush())
	if file.written > 2*w.Size() {
		t.Errorf("wrote %d bytes, most of them after the context ended", file.written)
	}
}

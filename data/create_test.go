package data

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/data/internal/lock"
	"github.com/boardmill/boardmill/data/internal/scratch"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"
)

// testRun is a run of boards above judge size, generated or read from the user's files.
type testRun struct {
	own  bool
	n    int64
	seed uint64
	file string // that own boards come from
}

func (r testRun) generated() Manifest {
	manifest := manifestOf(solver.CCTV, gen.Flags{Size: "9", Cameras: "2,3"}, r.n)
	manifest.Seed = r.seed
	return manifest
}

// arguments returns what Create takes. The boards can be read only once, as from a pipe.
func (r testRun) arguments() (Manifest, iter.Seq2[*Row, error]) {
	manifest := r.generated()
	if !r.own {
		return manifest, nil
	}
	generator := must(gen.New(r.seed, manifest.Settings))
	var id int64
	return Manifest{Puzzle: solver.CCTV, From: []string{r.file}}, func(yield func(*Row, error) bool) {
		for ; id < manifest.Planned(); id++ {
			row := Row{Setting: &manifest.Settings[id%2], Cells: generator.Board(id, nil).Cells, Source: fmt.Sprint(r.file, ":", id)}
			if !yield(&row, nil) {
				return
			}
		}
	}
}

func (r testRun) create(t *testing.T, dir string, shard Shard) error {
	manifest, boards := r.arguments()
	return Create(t.Context(), dir, manifest, shard, boards)
}

// fill creates or extends the run, and stores the shard's boards as solved, after edit has had its way. It returns the rows.
func (r testRun) fill(t *testing.T, dir string, shard Shard, edit func(*Row)) (stored []Row) {
	t.Helper()
	succeed(t, r.create(t, dir, shard))
	w := must(OpenWriter(t.Context(), dir, shard))
	settings := r.generated().Settings
	generator := must(gen.New(r.seed, settings))
	for part := range w.Share() {
		var rows []Row
		for id := part.First; id < part.End; id++ {
			row := Row{ID: id, Setting: &settings[id%2], Cells: generator.Board(id, nil).Cells}
			if r.own {
				row = must(w.Imported(part))[id-part.First]
			}
			row.Status, row.LowerBound, row.UpperBound, row.Facings = Solved, 20, 20, bytes.Repeat([]byte("U"), row.Setting.Cameras)
			if edit != nil {
				edit(&row)
			}
			if row.Status != 0 {
				rows = append(rows, row)
			}
		}
		if len(rows) > 0 {
			succeed(t, commit(w, part, rows))
		}
		stored = append(stored, rows...)
	}
	succeed(t, w.Close())
	return stored
}

func rowsIn(dir string) (rows []Row) {
	run := must(Open(dir))
	for _, part := range run.Parts() {
		rows = append(rows, must(run.Load(part))...)
	}
	return rows
}

// createUnlocked is Create where the lock excludes nobody, and the first few looks at the manifest find none.
func (r testRun) createUnlocked(t *testing.T, dir string, shard Shard, staleLooks int) (err error) {
	manifest, boards := r.arguments()
	c := must(newCreation(dir, manifest, shard, inBatches(boards)))
	c.readManifest = func(dir string) (*storedManifest, error) {
		if staleLooks--; staleLooks >= 0 {
			return nil, errNoManifest
		}
		return readManifest(dir)
	}
	if err := os.MkdirAll(filepath.Join(dir, lock.Folder), 0o777); err != nil {
		return err
	}
	c.scratch = must(scratch.New(dir, creationJob))
	defer c.scratch.Close()
	return c.createOrContinue(t.Context())
}

func TestAStaleLookUpChangesNothing(t *testing.T) {
	for _, own := range []bool{false, true} {
		dir, run := t.TempDir(), testRun{own: own, n: 8}
		run.fill(t, dir, Shard{0, 2}, nil)
		before := filesIn(dir)
		succeed(t, run.createUnlocked(t, dir, Shard{0, 2}, 2))
		other := testRun{own: own, n: 8, seed: 1}
		if err := other.createUnlocked(t, dir, Shard{0, 2}, 2); !errors.As(err, new(*solver.InputError)) {
			t.Errorf("another run: got %v", err)
		}
		if after := filesIn(dir); !slices.Equal(before, after) {
			t.Errorf("the files changed from %q to %q", before, after)
		}
		sibling := must(OpenWriter(t.Context(), dir, Shard{0, 2}))
		succeed(t, run.createUnlocked(t, dir, Shard{1, 2}, 2), sibling.Check(), sibling.Close())
	}
}

func TestCreationNeedsNoLock(t *testing.T) {
	for trial := range 6 {
		dir, errs := t.TempDir(), make([]error, 6)
		runOf := func(i int) testRun { return testRun{own: trial%2 == 1, n: 30, seed: uint64(i % 2)} }
		var group errgroup.Group
		for i := range errs {
			group.Go(func() error {
				errs[i] = runOf(i).createUnlocked(t, dir, Shard{i, 6}, 1)
				return nil
			})
		}
		succeed(t, group.Wait())
		winner := slices.Index(errs, nil)
		for i, err := range errs {
			refused := errors.As(err, new(*solver.InputError))
			if winner < 0 || i%2 == winner%2 && err != nil || i%2 != winner%2 && !refused {
				t.Fatalf("of two rival runs, one must have the folder: got %v", errs)
			}
		}
		run := must(Open(dir))
		if parts := run.Parts(); len(parts) != 1 || len(must(run.Load(parts[0]))) != 0 {
			t.Errorf("the run starts with %v", parts)
		}
		if run.Manifest.From != nil {
			want := must(gen.New(runOf(winner).seed, runOf(winner).generated().Settings)).Board(0, nil).Cells
			if got := must(run.Imported(Part{0, 1}))[0].Cells; !bytes.Equal(got, want) {
				t.Error("the run has its rival's boards")
			}
		}
	}
}

func TestALostManifestIsRestoredFromTheLabels(t *testing.T) {
	for _, own := range []bool{false, true} {
		dir, run := t.TempDir(), testRun{own: own, n: 50}
		run.fill(t, dir, Shard{1, 3}, nil)
		if !own {
			run.n = 120
		}
		run.fill(t, dir, Shard{4, 5}, nil)
		want := asJSON(rowsIn(dir))
		succeed(t, os.Remove(filepath.Join(dir, manifestFile)), os.RemoveAll(filepath.Join(dir, lock.Folder)), os.Mkdir(filepath.Join(dir, "logs"), 0o777))
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "command again") {
			t.Errorf("the advice is %v", err)
		}
		if err := (testRun{own: own, n: run.n, seed: 1}).create(t, dir, Shard{}); !errors.As(err, new(*solver.InputError)) {
			t.Errorf("another run: got %v", err)
		}
		succeed(t, run.create(t, dir, Shard{}))
		if got := asJSON(rowsIn(dir)); !slices.Equal(got, want) || must(Open(dir)).Manifest.Planned() != 2*run.n {
			t.Errorf("got %d rows of %d", len(got), len(want))
		}
	}
}

func TestAnOldManifestIsExtendedAroundLaterParts(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, manifestFile)
	testRun{n: 10}.fill(t, dir, Shard{}, nil)
	backup := must(os.ReadFile(path))
	testRun{n: 20}.fill(t, dir, Shard{0, 2}, nil)
	want := asJSON(rowsIn(dir))
	succeed(t, os.WriteFile(path, backup, 0o666), testRun{n: 11}.create(t, dir, Shard{}))
	if got := asJSON(rowsIn(dir)); !slices.Equal(got, want) {
		t.Errorf("got %d rows of %d", len(got), len(want))
	}
}

func TestAnyPartsOfALayoutGetSpansThatFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		original := drawSpans(t)
		kept := slices.DeleteFunc(slices.Collect(partsOf(original, Shard{})), func(Part) bool { return rapid.Bool().Draw(t, "lost") })
		end := endOf(original) + rapid.Int64Range(0, 9).Draw(t, "more")
		spans := spansAround(kept, 0, end, workload{meanCells: 81, cycle: 2, shards: 1})
		if err := checkSpans(spans, end); err != nil {
			t.Fatal(err)
		}
		for _, part := range kept {
			if found := partOf(spans, part.First); found != part {
				t.Fatalf("%v became %v", part, found)
			}
		}
		resized := span{original[0].First, original[0].End, 5}
		if !resized.resizeFor(slices.DeleteFunc(kept, func(part Part) bool { return part.First >= resized.End })) {
			t.Fatalf("found no size for %v", kept)
		}
	})
}

func TestLitterAndAKilledCreationAreNoObstacle(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"Thumbs.db", "lost+found/x", "locks/boardmill.lock"} {
		path := filepath.Join(dir, name)
		succeed(t, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, nil, 0o666))
	}
	killed := must(scratch.New(dir, creationJob))
	defer killed.Close()
	succeed(t, os.WriteFile(killed.NewPath(), nil, 0o666), testRun{n: 5}.create(t, dir, Shard{}))
	if left := scratch.List(dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestASiblingThatGaveUpLeavesNoObstacle(t *testing.T) {
	dir := t.TempDir()
	unmarked := must(scratch.New(dir, creationJob))
	defer unmarked.Close()
	succeed(t, checkFolder(dir), os.WriteFile(filepath.Join(dir, scratch.Parent, "notes.txt"), nil, 0o666))
	if err := checkFolder(dir); !errors.As(err, new(*solver.InputError)) {
		t.Errorf("with the user's own file: got %v", err)
	}
}

func TestShardsStartWithPartsOfTheirOwn(t *testing.T) {
	together := t.TempDir()
	for index := range 2 {
		dir := t.TempDir()
		testRun{n: 4}.fill(t, dir, Shard{index, 2}, nil)
		succeed(t, os.CopyFS(together, os.DirFS(filepath.Join(dir, resultsFolder)))) // fails on a file that both have
	}
}

func TestManyBoardsKeepTheirOrderAndHash(t *testing.T) {
	const n = 2*importedSpanRows + 5
	setting := &gen.Setting{Puzzle: solver.Princess, Height: 1, Width: 20, GroupSize: 2, MinS: 1}
	cellsOf := func(id int64) []byte {
		cells := bytes.Repeat([]byte("Y"), setting.Width)
		for i := range cells {
			cells[i] = "YS"[id>>i%2]
		}
		return cells
	}
	dir, want := t.TempDir(), sha256.New()
	succeed(t, Create(t.Context(), dir, Manifest{Puzzle: solver.Princess, From: []string{"-"}}, Shard{}, func(yield func(*Row, error) bool) {
		for id := int64(0); id < n && yield(&Row{Setting: setting, Source: "-", Cells: cellsOf(id)}, nil); id++ {
			want.Write(append([]byte{1, 20, 2, 1}, cellsOf(id)...))
		}
	}))
	if got := must(readManifest(dir)).BoardsSHA256; got != fmt.Sprintf("%x", want.Sum(nil)) {
		t.Errorf("the hash is %s", got)
	}
	run, id := must(Open(dir)), int64(0)
	for part := range partsOf(run.spans, Shard{}) {
		for _, row := range must(run.Imported(part)) {
			if row.ID != id || !bytes.Equal(row.Cells, cellsOf(id)) {
				t.Fatalf("board %d is %+v", id, row)
			}
			id++
		}
	}
	if id != n {
		t.Errorf("got %d boards", id)
	}
}

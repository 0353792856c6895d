package verify

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/cmd/internal/plain"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv"
	"github.com/boardmill/boardmill/solver/princess"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// recipe describes a run for a test.
type recipe struct {
	puzzle   solver.Puzzle
	flags    gen.Flags
	imported bool
}

var (
	judgeCCTV      = recipe{solver.CCTV, gen.Flags{Cameras: "5"}, false}
	largerCCTV     = recipe{solver.CCTV, gen.Flags{Size: "9x10", Cameras: "4"}, false}
	ownCCTV        = recipe{solver.CCTV, largerCCTV.flags, true}
	judgePrincess  = recipe{solver.Princess, gen.Flags{}, false}
	largerPrincess = recipe{solver.Princess, gen.Flags{Size: "4x6", GroupSize: "4"}, false}
	ownPrincess    = recipe{solver.Princess, largerPrincess.flags, true}
)

func (r recipe) boards(settings []gen.Setting, first, end int64) iter.Seq2[*data.Row, error] {
	generator := must(gen.New(1, settings))
	return func(yield func(*data.Row, error) bool) {
		for id := first; id < end; id++ {
			row := &data.Row{ID: id, Setting: new(settings[0]), Cells: generator.Board(id, nil).Cells}
			if r.imported {
				row.Source = "boards.txt:1"
			}
			if !yield(row, nil) {
				return
			}
		}
	}
}

// store solves n boards and writes them, checksums and all, after edit has had its way. A row with no status is left undone.
func (r recipe) store(t *testing.T, n int64, edit func(*data.Row)) *data.Run {
	t.Helper()
	settings, _, err := gen.Sweep(r.puzzle, r.flags)
	dir, manifest := filepath.Join(t.TempDir(), "run"), data.Manifest{Puzzle: r.puzzle, Seed: 1, Settings: must(settings, err), N: n}
	if r.imported {
		manifest.Settings, manifest.From = nil, []string{"boards.txt"}
	}
	must(0, data.Import(t.Context(), dir, manifest, data.Shard{}, func(yield func(*data.Batch, error) bool) {
		for row := range r.boards(settings, 0, n) {
			if !yield(&data.Batch{Settings: []*gen.Setting{row.Setting}, Cells: row.Cells, File: "boards.txt", Lines: []int64{1}}, nil) {
				return
			}
		}
	}))
	writer := must(data.OpenWriter(t.Context(), dir, data.Shard{}))
	defer func() { must(0, writer.Close()) }()
	var cameras cctv.Solver
	var groups princess.Solver
	for part := range writer.Share() {
		var rows []data.Row
		for row := range r.boards(settings, part.First, part.End) {
			row.Status = data.Solved
			if r.puzzle == solver.CCTV {
				result := must(cameras.Solve(t.Context(), row.Grid()))
				row.LowerBound, row.UpperBound, row.Facings = int32(result.LowerBound), int32(result.UpperBound), bytes.Clone(result.Facings)
			} else {
				row.SCells = int32(bytes.Count(row.Cells, []byte("S")))
				row.GroupCount = must(groups.Solve(t.Context(), row.Grid(), princess.Rule{GroupSize: row.Setting.GroupSize, MinS: row.Setting.MinS}))
			}
			if edit(row); row.Status != 0 {
				rows = append(rows, *row)
			}
		}
		if len(rows) > 0 {
			must(0, writer.Commit(part, []*data.Block{must(new(data.Encoder).Encode(rows))}))
		}
	}
	return must(data.Open(dir))
}

func unchanged(*data.Row) {}

// worsen turns the cameras badly, and claims what that leaves as both bounds.
func worsen(row *data.Row) {
	for _, facing := range []string{"U", "R", "D", "L"} {
		facings := bytes.Repeat([]byte(facing), len(row.Facings))
		if blind := int32(must(plain.BlindSpots(row.Grid(), facings))); blind > row.UpperBound {
			row.Facings, row.LowerBound, row.UpperBound = facings, blind, blind
		}
	}
}

func TestSoundRuns(t *testing.T) {
	for _, recipe := range []recipe{judgeCCTV, largerCCTV, ownCCTV, judgePrincess, largerPrincess, ownPrincess} {
		run := recipe.store(t, 30, func(row *data.Row) {
			switch {
			case row.ID == 3:
				row.Status, row.LowerBound = data.Timeout, row.LowerBound-1
			case row.ID == 4:
				row.Status, row.Error = data.Failed, "over the memory limit"
			case row.ID == 5 || row.ID >= 24:
				row.Status = 0
			}
		})
		want := Report{Solved: 21, Timeout: 1, Failed: 1, Parts: len(run.Parts()), ToDo: 7, ByPlainMethod: 21}
		if recipe.puzzle == solver.CCTV {
			want.LowerBounds = 1
		}
		if recipe == largerCCTV || recipe == ownCCTV {
			want.Proven, want.ByPlainMethod = 21, 0
		}
		if got := must(Run(t.Context(), run, Options{})); !got.OK() || !reflect.DeepEqual(*got, want) {
			t.Errorf("%+v: got %+v, want %+v", recipe, *got, want)
		}
	}
}

func TestWrongRowsWithGoodChecksums(t *testing.T) {
	reverse := func(row *data.Row) { slices.Reverse(row.Cells) }
	for _, test := range []struct {
		recipe recipe
		want   string
		spoil  func(*data.Row)
	}{
		{judgeCCTV, "the seed gives", reverse},
		{judgePrincess, "the seed gives", reverse},
		{ownCCTV, "that was imported", reverse},
		{ownPrincess, "that was imported", func(row *data.Row) { row.Setting.Height, row.Setting.Width = 6, 4 }},
		{ownPrincess, "imported as 4 and 3", func(row *data.Row) { row.Setting.MinS-- }},
		{ownCCTV, `source is "other.txt:1"`, func(row *data.Row) { row.Source = "other.txt:1" }},
		{ownCCTV, "walls is 10, but the board has 9", func(row *data.Row) { row.Setting.Walls++ }},
		{ownCCTV, "cameras is 5, but the board has 4", func(row *data.Row) { row.Setting.Cameras, row.Facings = 5, []byte("UUUUU") }},
		{judgePrincess, "s_cells is", func(row *data.Row) { row.SCells++ }},
		{judgeCCTV, "facings leave", func(row *data.Row) { row.LowerBound--; row.UpperBound-- }},
		{judgeCCTV, `the facing "X"`, func(row *data.Row) { row.Facings[0] = 'X' }},
		{judgeCCTV, "blind_spots is", worsen},
		{largerCCTV, "blind_spots is", worsen},
		{largerCCTV, "lower_bound is", func(row *data.Row) { worsen(row); row.Status = data.Timeout; row.LowerBound-- }},
		{judgePrincess, "one by one", func(row *data.Row) { row.GroupCount.Small++ }},
		{largerPrincess, "is 18446744073709551616,", func(row *data.Row) { row.GroupCount.Big = new(big.Int).Lsh(big.NewInt(1), 64) }},
		{judgeCCTV, "error is null", func(row *data.Row) { row.Status = data.Failed }},
		{judgeCCTV, `error is "oops"`, func(row *data.Row) { row.Error = "oops" }},
	} {
		const id = 11
		run := test.recipe.store(t, 16, func(row *data.Row) {
			if row.ID == id {
				test.spoil(row)
			}
		})
		part, _ := run.PartOf(id)
		got := must(Run(t.Context(), run, Options{}))
		if got.OK() || got.WrongRows != 1 || got.Faults[0].ID != id || !strings.Contains(got.Faults[0].Cause, test.want) ||
			!slices.Equal(got.WrongParts, []string{run.Path(part)}) {
			t.Errorf("got %+v, want one fault with %q", got, test.want)
		}
	}
}

func TestManyFaultsAreCountedAndTheFirstListed(t *testing.T) {
	run := largerPrincess.store(t, 50, func(row *data.Row) {
		if row.ID%2 == 0 {
			row.SCells++
		} else {
			row.GroupCount.Small++
		}
	})
	got := must(Run(t.Context(), run, Options{}))
	if got.WrongRows != 50 || len(got.Faults) != maxListed || got.Faults[maxListed-1].ID != maxListed-1 || len(got.WrongParts) != got.Parts {
		t.Errorf("got %+v", got)
	}
}

func TestEveryDamagedFileIsNamed(t *testing.T) {
	run := ownPrincess.store(t, 32, unchanged)
	parts := run.Parts()
	flipped, cut, copies := run.Path(parts[0]), run.Path(parts[2]), must(filepath.Glob(filepath.Join(run.Dir, "imported", "*")))[0]
	content := must(os.ReadFile(flipped))
	content[40] ^= 1
	must(0, errors.Join(os.WriteFile(flipped, content, 0o666), os.Truncate(cut, 50), os.Remove(copies)))
	got := must(Run(t.Context(), run, Options{}))
	var named []string
	for _, err := range slices.Concat(got.Unreadable, got.BadCopies) {
		if damage, ok := errors.AsType[*data.DamageError](err); ok {
			named = append(named, damage.Path)
		}
	}
	if got.OK() || !slices.Equal(named, []string{flipped, cut, copies}) || got.Solved != 16 || got.ByPlainMethod != 16 || got.ToDo != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestLargeRunsOfJudgeSizeAreSampled(t *testing.T) {
	// Only the second half is wrong, so a fair sample is wrong about half the time.
	const n = 2 * sampleRows
	run := recipe{solver.CCTV, gen.Flags{Size: "3x4", Cameras: "1", Walls: "0", Types: "1"}, false}.store(t, n, func(row *data.Row) {
		if row.ID >= sampleRows {
			worsen(row)
		}
	})
	first, second := must(Run(t.Context(), run, Options{})), must(Run(t.Context(), run, Options{}))
	if first.ByPlainMethod+first.WrongRows != sampleRows || first.WrongRows < 4800 || first.WrongRows > 5200 || !reflect.DeepEqual(first, second) {
		t.Errorf("got %+v, then %+v", first, second)
	}
}

func TestSampleBoundsItsCellsInAnyOrder(t *testing.T) {
	var s sample
	cells := make([]byte, sampleCells/8)
	for _, rank := range rand.New(rand.NewPCG(1, 1)).Perm(12) {
		s.offer(&data.Row{ID: int64(rank), Cells: cells}, uint64(rank))
	}
	var ids []int64
	s.trim()
	for _, row := range s.rows {
		ids = append(ids, row.ID)
	}
	if want := []int64{11, 10, 9, 8, 7, 6, 5, 4}; !slices.Equal(ids, want) {
		t.Errorf("kept %v, want %v", ids, want)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, judgeCCTV.store(t, 5, unchanged), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestProgressReachesItsTotal(t *testing.T) {
	var last [2]int64
	must(Run(t.Context(), largerCCTV.store(t, 50, unchanged), Options{Reading: func(done, total int64) { last = [2]int64{done, total} }}))
	if last != [2]int64{50, 50} {
		t.Errorf("ended at %d of %d, want 50 of 50", last[0], last[1])
	}
}

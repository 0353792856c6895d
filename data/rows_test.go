package data

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"os"
	"slices"
	"testing"

	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func manifestOf(puzzle solver.Puzzle, flags gen.Flags, n int64) Manifest {
	settings, _, err := gen.Sweep(puzzle, flags)
	return Manifest{Puzzle: puzzle, Flags: flags, Settings: must(settings, err), N: n}
}

func newWriter(t testing.TB, manifest Manifest) *Writer {
	t.Helper()
	dir := t.TempDir()
	if err := Create(t.Context(), dir, manifest, Shard{}, nil); err != nil {
		t.Fatal(err)
	}
	w := must(OpenWriter(t.Context(), dir, Shard{}))
	t.Cleanup(func() { _ = w.Close() })
	return w
}

// madeUpRow has the run's board, and a result of the given status that no solver was asked for.
func madeUpRow(w *Writer, id int64, status Status, number int64) Row {
	settings := w.Manifest.Settings
	row := Row{ID: id, Setting: &settings[id%int64(len(settings))], Status: status, ElapsedUS: number%3 - 1}
	row.Cells = must(gen.New(0, settings)).Board(id, nil).Cells
	switch {
	case status == Failed:
		row.Error = fmt.Sprint("cause ", number)
	case w.Manifest.Puzzle == solver.CCTV:
		row.LowerBound, row.Nodes = int32(number%1e6), number
		row.UpperBound = row.LowerBound + int32(status-Solved)
		row.Facings = bytes.Repeat([]byte{"URDL"[number%4]}, row.Setting.Cameras)
	case status == Solved && number%5 == 4:
		row.GroupCount.Big = new(big.Int).Lsh(big.NewInt(number), 64)
	case status == Solved:
		row.GroupCount.Small, row.SCells = number, int32(number%9)
	}
	return row
}

func commit(w *Writer, part Part, groups ...[]Row) error {
	var encoder Encoder
	var blocks []*Block
	for _, rows := range groups {
		blocks = append(blocks, must(encoder.Encode(rows)))
	}
	return w.Commit(part, blocks)
}

func asJSON(rows []Row) (lines []string) {
	for i := range rows {
		lines = append(lines, string(must(rows[i].MarshalJSON())))
	}
	return lines
}

func TestRowsComeBackAsWritten(t *testing.T) {
	for _, manifest := range []Manifest{
		manifestOf(solver.CCTV, gen.Flags{}, 1000),
		manifestOf(solver.CCTV, gen.Flags{Size: "1x2,3", Cameras: "0..1", Walls: "0", Types: "1,25"}, 1000),
		manifestOf(solver.CCTV, gen.Flags{Size: "150", Cameras: "0,10%", Walls: "0"}, 500),
		manifestOf(solver.Princess, gen.Flags{SRate: "0,0.3,1"}, 1000),
	} {
		w := newWriter(t, manifest)
		part, _ := w.PartOf(0)
		var encoder Encoder // reused, as a worker's is
		rapid.Check(t, func(t *rapid.T) {
			ids := rapid.SliceOfNDistinct(rapid.Int64Range(0, part.End-1), 1, 40, rapid.ID).Draw(t, "ids")
			slices.Sort(ids)
			worst := rapid.SampledFrom([]Status{Solved, Failed}).Draw(t, "worst")
			var rows []Row
			for _, id := range ids {
				status := Status(rapid.IntRange(int(Solved), int(worst)).Draw(t, "status"))
				rows = append(rows, madeUpRow(w, id, status, rapid.Int64Range(0, math.MaxInt64).Draw(t, "number")))
			}
			var blocks []*Block
			for group := range slices.Chunk(rows, 25) {
				blocks = append(blocks, must(encoder.Encode(group)))
			}
			if err := w.Commit(part, blocks); err != nil {
				t.Fatal(err)
			}
			if got := asJSON(must(w.Load(part))); !slices.Equal(got, asJSON(rows)) {
				t.Fatalf("got %v", got)
			}
			checkWithRowReader(t, w.Path(part), rows)
		})
	}
}

// checkWithRowReader reads a part with parquet-go's own row reader, which shares nothing with the decoder.
func checkWithRowReader(t *rapid.T, path string, rows []Row) {
	stored := make([]parquet.Row, len(rows)+1)
	reader := parquet.NewReader(bytes.NewReader(must(os.ReadFile(path))))
	for i := range rows {
		if count, err := reader.ReadRows(stored[:1]); count != 1 || err != nil && !errors.Is(err, io.EOF) {
			t.Fatalf("row %d: %v", i, err)
		}
		for c, column := range Columns(rows[i].Setting.Puzzle) {
			var got any
			switch value := stored[0][c]; {
			case value.IsNull():
			case column.Type() == "string":
				got = value.String()
			case column.Type() == "double":
				got = value.Double()
			default:
				got = value.Int64()
			}
			if got != column.Value(&rows[i]) {
				t.Fatalf("row %d, %s: got %v, want %v", i, column.Name, got, column.Value(&rows[i]))
			}
		}
	}
}

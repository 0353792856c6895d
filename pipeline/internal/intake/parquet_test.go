package intake_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline/internal/intake"
	"github.com/boardmill/boardmill/solver"
)

// threeBoards is what each file from testdata/make.py reads as.
func threeBoards(name string) string {
	return strings.ReplaceAll("@:1 2x3 SYSYYS 3 0\n@:2 2x2 SSYY\n@:3 1x1 S 1 1", "@", filepath.ToSlash(name))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestParquetOfOtherPrograms(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.parquet")
	var want []string
	for _, path := range paths {
		want = append(want, threeBoards(path))
	}
	expect(t, strings.Join(want, "\n"), solver.Princess, "testdata")
}

func TestParquetAcrossPagesAndGroups(t *testing.T) {
	type row struct {
		Height int8   `parquet:"height"`
		Width  int64  `parquet:"width,delta"`
		Board  string `parquet:"board,optional"`
	}
	rows := make([]row, 5000)
	for i := range rows {
		rows[i] = row{1, int64(1 + i%50), strings.Repeat(string(rune('0'+i%7)), 1+i%50)}
	}
	path, seen := filepath.Join(t.TempDir(), "rows"), 0
	must(t, parquet.WriteFile(path, rows, parquet.PageBufferSize(2000), parquet.MaxRowsPerRowGroup(1500)))
	must(t, intake.Each(t.Context(), solver.CCTV, []string{path}, nil, func(board intake.Board) error {
		if string(board.Cells) != rows[seen].Board {
			t.Fatalf("row %d: got %s", seen, board.Cells)
		}
		seen++
		return nil
	}))
	if seen != len(rows) {
		t.Errorf("read %d rows of %d", seen, len(rows))
	}
}

func TestParquetFaults(t *testing.T) {
	inFolder(t, nil)
	must(t, parquet.WriteFile("narrow.parquet", []struct{ Height, Board string }{{"1", "5"}}))
	expect(t, "!narrow.parquet: found no column width", solver.CCTV, "narrow.parquet")
	must(t, parquet.WriteFile("float.parquet", []struct{ Height, Width, Board float64 }{{1, 20, 1e19}}))
	expect(t, "!float.parquet:1: found the number", solver.CCTV, "float.parquet")
}

func TestDamagedParquetIsNamed(t *testing.T) {
	table, err := os.ReadFile("testdata/polars-lz4.parquet")
	must(t, err)
	inFolder(t, nil)
	for at := range table {
		flipped := slices.Clone(table)
		flipped[at] ^= 0x55
		must(t, os.WriteFile("bad.parquet", flipped, 0o600))
		if _, err := read(t.Context(), solver.Princess, "bad.parquet"); err != nil && !strings.HasPrefix(err.Error(), "bad.parquet:") {
			t.Errorf("byte %d: %v", at, err)
		}
	}
	must(t, os.WriteFile("bad.parquet", table[:len(table)/2], 0o600))
	expect(t, "!bad.parquet: found damage", solver.Princess, "bad.parquet")
}

func TestParquetExport(t *testing.T) {
	table, err := os.ReadFile("testdata/polars-zstd.parquet")
	must(t, err)
	inFolder(t, map[string]string{
		"whole/README.md": "Boards.", "whole/data/train-00000-of-00001.parquet": string(table),
		"cut/data/train-00001-of-00002.parquet": string(table),
	})
	expect(t, threeBoards("whole/data/train-00000-of-00001.parquet"), solver.Princess, "whole")
	expect(t, "!found 1 of this split's files, expected 2", solver.Princess, "cut")
}

func TestRunFolder(t *testing.T) {
	inFolder(t, nil)
	setting := gen.Setting{Puzzle: solver.Princess, Height: 1, Width: 2, GroupSize: 2, MinS: 1}
	must(t, data.Create(t.Context(), "run", data.Manifest{Puzzle: solver.Princess, Settings: []gen.Setting{setting}, N: 2, Memory: solver.DefaultMemory}, data.Shard{}, nil))
	expect(t, "!run: found no boards", solver.Princess, "run")

	writer, err := data.OpenWriter(t.Context(), "run", data.Shard{})
	must(t, err)
	block, err := new(data.Encoder).Encode([]data.Row{{Setting: &setting, Cells: []byte("SY"), SCells: 1, Status: data.Timeout}})
	must(t, err)
	part, _ := writer.PartOf(0)
	must(t, errors.Join(writer.Commit(part, []*data.Block{block}), writer.Close()))
	for _, path := range []string{"run", "run/results.parquet/"} {
		expect(t, "run:0 1x2 SY 2 1\nnote: run is unfinished: read the 1 of its 2 boards that are stored", solver.Princess, path)
	}
	expect(t, "!run: found a princess run", solver.CCTV, "run")

	must(t, os.Truncate(writer.Path(part), 100))
	for _, path := range []string{"run", "run/results.parquet", writer.Path(part)} {
		if _, err := read(t.Context(), solver.Princess, path); !errors.As(err, new(*data.DamageError)) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

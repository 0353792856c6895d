package intake_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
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

// The library warns with println, which only another process can see.
func TestParquetIsReadInSilence(t *testing.T) {
	output, err := exec.CommandContext(t.Context(), os.Args[0], "-test.run=TestParquetOfOtherPrograms").CombinedOutput()
	if err != nil || strings.Contains(string(output), "warning") {
		t.Errorf("got %s, %v", output, err)
	}
}

func TestParquetAcrossPagesAndGroups(t *testing.T) {
	type row struct {
		Height int8   `parquet:"height"`
		Width  int64  `parquet:"width,delta"`
		Board  string `parquet:"board,optional"`
	}
	inFolder(t, nil)
	rows, want := make([]row, 15_000), make([]string, 15_000)
	for i := range rows {
		rows[i] = row{1, int64(1 + i%50), strings.Repeat(string(rune('0'+i%7)), 1+i%50)}
		want[i] = fmt.Sprintf("rows:%d 1x%d %s", i+1, rows[i].Width, rows[i].Board)
	}
	rows[12_345].Board += " " // from here on, its group is read by rows
	write := func() {
		must(t, parquet.WriteFile("rows", rows, parquet.PageBufferSize(2000), parquet.MaxRowsPerRowGroup(7000)))
	}
	write()
	expect(t, strings.Join(want, "\n"), solver.CCTV, "rows")

	for bad, message := range map[row]string{
		{1, 1, "7"}:         `found "7" in row 1`,
		{1, 2, "0"}:         "found 1 cells",
		{1, 1, ""}:          "found nothing for board",
		{-1, -1, "0"}:       `found "-1" for height`,
		{1, 1<<32 + 1, "0"}: `found "4294967297" for width`,
	} {
		rows[6000] = bad
		write()
		expect(t, "!rows:6001: "+message, solver.CCTV, "rows")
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
	must(t, data.Import(t.Context(), "run", data.Manifest{Puzzle: solver.Princess, Settings: []gen.Setting{setting}, N: 2, Memory: solver.DefaultMemory}, data.Shard{}, nil))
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

// asSpark returns a file whose pages, which must be of version 1 and not compressed, have Hadoop's LZ4 frames.
// As in its BlockCompressorStream, a frame's unpacked length is followed by blocks, each after its own length.
func asSpark(t *testing.T, plain []byte, blockSize int) []byte {
	t.Helper()
	file, err := parquet.OpenFile(bytes.NewReader(plain), int64(len(plain)))
	must(t, err)
	protocol, out := new(thrift.CompactProtocol), []byte("PAR1")
	for _, group := range file.Metadata().RowGroups {
		for i := range group.Columns {
			chunk, start := &group.Columns[i].MetaData, int64(len(out))
			for pages := bytes.NewBuffer(plain[chunk.DataPageOffset:][:chunk.TotalCompressedSize]); pages.Len() > 0; {
				var header format.PageHeader
				must(t, thrift.NewDecoder(protocol.NewReader(pages)).Decode(&header))
				frame := binary.BigEndian.AppendUint32(nil, uint32(header.CompressedPageSize))
				for block := range slices.Chunk(pages.Next(int(header.CompressedPageSize)), blockSize) {
					packed, err := parquet.Lz4Raw.Encode(nil, block)
					must(t, err)
					frame = append(binary.BigEndian.AppendUint32(frame, uint32(len(packed))), packed...)
				}
				header.CompressedPageSize, header.CRC = int32(len(frame)), int32(crc32.ChecksumIEEE(frame))
				encoded, err := thrift.Marshal(protocol, &header)
				must(t, err)
				out = append(append(out, encoded...), frame...)
			}
			chunk.Codec, chunk.DataPageOffset, chunk.TotalCompressedSize = format.Lz4, start, int64(len(out))-start
			group.Columns[i] = format.ColumnChunk{MetaData: *chunk}
		}
	}
	footer, err := thrift.Marshal(protocol, file.Metadata())
	must(t, err)
	return append(binary.LittleEndian.AppendUint32(append(out, footer...), uint32(len(footer))), "PAR1"...)
}

type tableRow[T any] struct {
	Height int32 `parquet:"height"`
	Width  int32 `parquet:"width"`
	Board  T     `parquet:"board"`
}

func TestSparkLZ4(t *testing.T) {
	var plain bytes.Buffer
	wide := strings.Repeat("0106", 100)
	rows := []tableRow[string]{{2, 3, "010006"}, {1, 400, wide}, {1, 1, "5"}}
	must(t, parquet.Write(&plain, rows, parquet.DataPageVersion(1), parquet.MaxRowsPerRowGroup(2)))
	for _, blockSize := range []int{100, 1 << 18} {
		table := asSpark(t, plain.Bytes(), blockSize)
		inFolder(t, map[string]string{"t/part-0.lz4.parquet": string(table), "t/_SUCCESS": "", "t/.part-0.lz4.parquet.crc": "crc"})
		expect(t, strings.ReplaceAll("@:1 2x3 010006\n@:2 1x400 "+wide+"\n@:3 1x1 5", "@", "t/part-0.lz4.parquet"), solver.CCTV, "t")
	}
}

func TestListsOfCells(t *testing.T) {
	inFolder(t, nil)
	type row struct {
		Height, Width int32
		Board         [][]int32 `parquet:"board,list"`
	}
	must(t, parquet.WriteFile("grids.parquet", []row{{2, 3, [][]int32{{0, 1, 0}, {0, 0, 6}}}, {2, 1, [][]int32{{5}, {0}}}}))
	expect(t, "grids.parquet:1 2x3 010006\ngrids.parquet:2 2x1 50", solver.CCTV, "grids.parquet")
	must(t, parquet.WriteFile("turned.parquet", []row{{3, 2, [][]int32{{0, 1, 0}, {0, 0, 6}}}}))
	expect(t, "!turned.parquet:1: found a row of 3 cells", solver.CCTV, "turned.parquet")
	must(t, parquet.WriteFile("flat.parquet", []tableRow[[]float64]{{1, 3, []float64{0, 1, 0}}, {1, 1, nil}}))
	expect(t, "!flat.parquet:2: ", solver.CCTV, "flat.parquet")
}

func TestHugeValueIsRefused(t *testing.T) {
	inFolder(t, nil)
	huge := tableRow[string]{solver.MaxSide, solver.MaxSide, strings.Repeat("0", 17<<20)}
	options := []parquet.WriterOption{parquet.Compression(&parquet.Zstd), parquet.SkipPageBounds("board")}
	must(t, parquet.WriteFile("alone.parquet", []tableRow[string]{huge}, options...))
	must(t, parquet.WriteFile("among.parquet", []tableRow[string]{{1, 1, "0"}, huge, {1, 1, "0"}}, options...))
	for _, name := range []string{"alone.parquet", "among.parquet"} {
		expect(t, "!found a value of over", solver.CCTV, name)
	}
}

// The header of a page is enough, so the value is never unpacked.
func TestHugeValueAmongManyIsRefusedFromItsHeader(t *testing.T) {
	inFolder(t, nil)
	rows := slices.Repeat([]tableRow[string]{{1, 1, "x"}}, 50) // each of which would be refused first
	rows[49].Board = strings.Repeat("0", 17<<20)
	must(t, parquet.WriteFile("many.parquet", rows, parquet.Compression(&parquet.Zstd), parquet.SkipPageBounds("board")))
	expect(t, "!many.parquet: found a value of over", solver.CCTV, "many.parquet")
}

func TestDictionariesAndRules(t *testing.T) {
	inFolder(t, nil)
	type row struct {
		Height, Width int32
		Board         string `parquet:"board,dict"`
		GroupSize     int64  `parquet:"group_size,dict"`
	}
	must(t, parquet.WriteFile("t", []row{{1, 2, "SY", 2}, {1, 1, "S", 1}, {2, 1, "SY", 2}}))
	expect(t, "t:1 1x2 SY 2 2\nt:2 1x1 S 1 1\nt:3 2x1 SY 2 2", solver.Princess, "t")
}

package export

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver/princess"
)

var formatNames = []string{"parquet", "jsonl", "csv", "judge"}

// readIDs returns a split's ids in the order of its files.
func readIDs(out, format, split string) (ids []int64) {
	type row struct {
		ID int64 `json:"id" parquet:"id,optional"`
	}
	switch format {
	case "parquet":
		for _, path := range must(filepath.Glob(filepath.Join(out, "data", split+"-*-of-*.parquet"))) {
			for _, row := range must(parquet.ReadFile[row](path)) {
				ids = append(ids, row.ID)
			}
		}
	case "jsonl":
		for line := range bytes.Lines(must(os.ReadFile(filepath.Join(out, split+".jsonl")))) {
			var row row
			ids = append(ids, must(&row, json.Unmarshal(line, &row)).ID)
		}
	case "csv":
		for _, record := range must(csv.NewReader(bytes.NewReader(must(os.ReadFile(filepath.Join(out, split+".csv"))))).ReadAll())[1:] {
			ids = append(ids, must(strconv.ParseInt(record[0], 10, 64)))
		}
	case "judge":
		for _, path := range must(filepath.Glob(filepath.Join(out, split, "*.ans"))) {
			ids = append(ids, must(strconv.ParseInt(strings.TrimSpace(string(must(os.ReadFile(path)))), 10, 64)))
		}
		slices.Sort(ids)
	}
	return ids
}

func leaveSomeUnsolved(row *data.Row) {
	switch row.ID % 11 {
	case 0:
		row.Status = data.Timeout
	case 1:
		row.Status, row.Error = data.Failed, "out of memory"
	case 2:
		row.Status = 0
	}
}

// expect works out an export's summary and each split's ids with a map of whole boards.
func expect(run *data.Run, options Options) (Summary, [][]int64) {
	shares := must(parseShares(options.Split))
	summary, ids, seen := Summary{ToDo: run.Manifest.Planned()}, make([][]int64, len(shares.names)), map[string]bool{}
	for row, err := range run.Rows() {
		summary.ToDo--
		key := fmt.Sprint(plainCanonical(must(row, err).Grid()), " ", row.Setting.GroupSize, " ", row.Setting.MinS)
		switch {
		case row.Status == data.Timeout:
			summary.Timeout++
		case row.Status == data.Failed:
			summary.Failed++
		case options.Unique && seen[key]:
			summary.Duplicates++
		default:
			split := shares.pick(classOfBoard(row.Grid()))
			seen[key], ids[split] = true, append(ids[split], row.ID)
		}
	}
	for split, name := range shares.names {
		summary.Splits = append(summary.Splits, Split{name, int64(len(ids[split]))})
	}
	return summary, ids
}

func TestEveryFormatHoldsTheRightRows(t *testing.T) {
	run := storeRun(t, gen.Flags{Size: "2x3,3x2,1x6,3", GroupSize: "2,3", MinS: "1,2"}, 50, leaveSomeUnsolved)
	for _, format := range formatNames {
		for _, unique := range []bool{false, true} {
			out, options := filepath.Join(t.TempDir(), "out"), Options{Format: format, Unique: unique, Split: "train=60,test=39.9999,none=0.0001"}
			got := must(Write(t.Context(), run, out, options))
			want, ids := expect(run, options)
			want.ToDoByRun, want.Notes = []int64{want.ToDo}, got.Notes
			if !reflect.DeepEqual(*got, want) || unique == (got.Duplicates == 0) {
				t.Errorf("%+v: got %+v, want %+v", options, *got, want)
			}
			for i, split := range want.Splits {
				if got := readIDs(out, format, split.Name); !slices.Equal(got, ids[i]) {
					t.Errorf("%+v: %s has the ids %v, want %v", options, split.Name, got, ids[i])
				}
			}
		}
	}
}

func TestPackedAndOtherRowsMix(t *testing.T) {
	run := storeRun(t, gen.Flags{Size: "5,4x5", SRate: "6%", MinS: "3,4"}, 300, leaveSomeUnsolved)
	for _, unique := range []bool{false, true} {
		out := filepath.Join(t.TempDir(), "out")
		options := Options{Format: "csv", Unique: unique, Split: "train=60,test=40"}
		got := must(Write(t.Context(), run, out, options))
		want, ids := expect(run, options)
		if got.Duplicates != want.Duplicates {
			t.Errorf("%+v: got %d duplicates, want %d", options, got.Duplicates, want.Duplicates)
		}
		for i, split := range want.Splits {
			if !slices.Equal(readIDs(out, "csv", split.Name), ids[i]) {
				t.Errorf("%+v: %s has the wrong ids", options, split.Name)
			}
		}
	}
}

func TestLargeSplitsAreCutIntoShards(t *testing.T) {
	const rows = 3 << 12
	run := storeRun(t, gen.Flags{}, rows, nil)
	job := must(newJob(must(data.NewStudy(t.Context(), run)), Options{}))
	job.dir, job.format.(*parquetFormat).shardBytes = t.TempDir(), 1
	check(t, job.write(t.Context(), must(job.choose(t.Context(), ""))))
	want := []string{"train-00000-of-00002.parquet", "train-00001-of-00002.parquet"}
	got, ids := tree(filepath.Join(job.dir, "data")), readIDs(job.dir, "parquet", "train")
	if !slices.Equal(got, want) || len(ids) != rows || !slices.IsSorted(ids) {
		t.Errorf("got the files %v with %d ids", got, len(ids))
	}
}

// Parts give a few rows, then all of theirs, then a few again.
func TestRowGroupsComeInOrder(t *testing.T) {
	run, out := storeRun(t, gen.Flags{SRate: "0,1"}, 1<<13, nil), filepath.Join(t.TempDir(), "out")
	whole := run.Parts()[2]
	summary := must(Write(t.Context(), run, out, Options{Where: fmt.Sprintf("id %% 1001 == 0 or id >= %d and id < %d", whole.First, whole.End)}))
	path := filepath.Join(out, "data", "train-00000-of-00001.parquet")
	rows := must(parquet.ReadFile[struct {
		ID    int64   `parquet:"id,optional"`
		Rate  float64 `parquet:"s_rate,optional"`
		Board string  `parquet:"board,optional"`
	}](path))
	for i, row := range rows {
		inOrder := i == 0 || row.ID > rows[i-1].ID
		if !inOrder || row.Rate != float64(row.ID%2) || strings.Count(row.Board, "S") != 25*int(row.Rate) {
			t.Fatalf("row %d is %+v", i, row)
		}
	}
	if int64(len(rows)) != summary.Rows() {
		t.Errorf("got %d rows, want %d", len(rows), summary.Rows())
	}
}

func TestJSONLinesAreTheRowsOwnJSON(t *testing.T) {
	run := storeRun(t, gen.Flags{SRate: "0.000001,35%,1"}, 3, func(row *data.Row) {
		if row.ID == 4 {
			row.GroupCount = princess.Count{Big: new(big.Int).Lsh(big.NewInt(1), 70)}
		}
	})
	out := filepath.Join(t.TempDir(), "out")
	must(Write(t.Context(), run, out, Options{Format: "jsonl"}))
	var want []byte
	for row, err := range run.Rows() {
		want = append(append(want, must(must(row, err).MarshalJSON())...), '\n')
	}
	if got := must(os.ReadFile(filepath.Join(out, "train.jsonl"))); !bytes.Equal(got, want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestStringsStayText(t *testing.T) {
	for value, want := range map[string]string{
		"": "", "0012": "0012", "a,\"b\"\n.txt:1": "a,\"b\"\n.txt:1", "판\\.txt:1": "판\\.txt:1",
		"=1+1:1": "'=1+1:1", "+1": "'+1", "-1": "'-1", "@SUM(1)": "'@SUM(1)", "\t=1": "'\t=1", " =1": "' =1", "＝1": "'＝1", "'a": "''a",
	} {
		line := append(escapeCSV([]byte(`"`+value), 1), '"')
		if got := must(csv.NewReader(bytes.NewReader(line)).Read()); !slices.Equal(got, []string{want}) {
			t.Errorf("%q reads from CSV as %q, want %q", value, got, want)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	const rows = 1 << 19
	run := storeRun(b, gen.Flags{}, rows, nil)
	for _, options := range []Options{{Format: "parquet"}, {Format: "parquet", Unique: true, Split: "train=80,test=20"}, {Format: "jsonl"}, {Format: "csv"}} {
		b.Run(fmt.Sprint(options.Format, "/unique=", options.Unique), func(b *testing.B) {
			for b.Loop() {
				out := filepath.Join(b.TempDir(), "out")
				must(Write(b.Context(), run, out, options))
				_ = os.RemoveAll(out)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/rows, "ns/row")
		})
	}
}

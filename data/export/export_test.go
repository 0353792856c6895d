package export

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
	"github.com/parquet-go/parquet-go"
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
			split := shares.pick(new(classifier).of(row.Grid()))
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

func TestSpillFindsFirstsAcrossChunks(t *testing.T) {
	const distinct, count = 3000, 10_000
	s := &spill{file: must(os.Create(filepath.Join(t.TempDir(), "scratch")))}
	defer func() { check(t, s.file.Close()) }()
	var records []record
	var want []place
	for i := range uint32(count) {
		where := place{i / 100, i % 100}
		records = append(records, record{class{5, uint64(i % distinct)}, where}, record{class{6, 0}, where})
		if i < distinct {
			want = append(want, where)
		}
	}
	if err := s.add(records); err != nil {
		t.Fatal(err)
	}
	if firsts, total, err := s.firsts(5); err != nil || total != count || !slices.Equal(firsts, want) || s.size == 0 {
		t.Errorf("got %d firsts of %d records, %d bytes on disk, %v; want %d of %d", len(firsts), total, s.size, err, distinct, count)
	}
}

func TestLargeSplitsAreCutIntoShards(t *testing.T) {
	run := storeRun(t, gen.Flags{}, 5, nil)
	job := &job{run: run, shares: must(parseShares("train=100")), dir: t.TempDir()}
	format := &parquetFormat{job: job, fields: parquetFields(solver.Princess), shards: make([]shard, 1)}
	err := format.start()
	for row := range run.Rows() {
		err = errors.Join(err, format.store(group{weight: shardBudget / 8, block: must(new(data.Encoder).Encode([]data.Row{*row}))}))
	}
	if err := errors.Join(err, format.finish()); err != nil {
		t.Fatal(err)
	}
	want := []string{"train-00000-of-00003.parquet", "train-00001-of-00003.parquet", "train-00002-of-00003.parquet"}
	if got, ids := tree(filepath.Join(job.dir, "data")), readIDs(job.dir, "parquet", "train"); !slices.Equal(got, want) || !slices.Equal(ids, []int64{0, 1, 2, 3, 4}) {
		t.Errorf("got the files %v with the ids %v", got, ids)
	}
	if _, err := columnar.Open(must(os.ReadFile(filepath.Join(job.dir, "data", want[0]))), format.fields, "export train"); err != nil {
		t.Error(err)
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
		if got := must(csv.NewReader(bytes.NewReader(appendCSVString(nil, value))).Read()); !slices.Equal(got, []string{want}) {
			t.Errorf("%q reads from CSV as %q, want %q", value, got, want)
		}
		var got string
		if err := json.Unmarshal(appendJSONString(nil, value), &got); err != nil || got != value {
			t.Errorf("%q reads from JSON as %q, %v", value, got, err)
		}
	}
}

func TestCardFencesFileNamesAndExplainsEveryColumn(t *testing.T) {
	for _, puzzle := range []solver.Puzzle{solver.CCTV, solver.Princess} {
		run := &data.Run{Manifest: data.Manifest{Puzzle: puzzle, From: []string{"a\n````\n<b>.txt"}}}
		job := job{run: run, shares: must(parseShares("no=99,empty=1")), summary: Summary{Splits: []Split{{"no", 5}, {"empty", 0}}}}
		var text strings.Builder
		if err := job.writeCard(&text); err != nil {
			t.Fatal(err)
		}
		prose, code, _ := strings.Cut(text.String(), "`````sh\n")
		if strings.Contains(prose, "<b>") || !strings.Contains(code, "--from 'a\n````\n<b>.txt'") || !strings.HasSuffix(code, "\n`````\n") {
			t.Errorf("the file name is not fenced:\n%s", &text)
		}
		if strings.Contains(prose, "|  |") || !strings.Contains(prose, `split: "no"`) || strings.Contains(prose, `split: "empty"`) {
			t.Errorf("want a meaning for each column, and only the split with rows in the YAML:\n%s", prose)
		}
	}
}

func TestInOrderStopsAtTheFirstError(t *testing.T) {
	var order []int
	broken := errors.New("broken")
	err := inOrder(t.Context(), 100, func(_ context.Context, job int) (func() error, error) {
		return func() error {
			if order = append(order, job); job == 5 {
				return broken
			}
			return nil
		}, nil
	})
	if !errors.Is(err, broken) || !slices.Equal(order, []int{0, 1, 2, 3, 4, 5}) {
		t.Errorf("got %v after %v", err, order)
	}
}

func BenchmarkWrite(b *testing.B) {
	const rows = 1 << 19
	run := storeRun(b, gen.Flags{}, rows, nil)
	for _, options := range []Options{{Format: "parquet"}, {Format: "parquet", Unique: true}, {Format: "jsonl"}, {Format: "csv"}} {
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

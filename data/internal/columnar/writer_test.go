package columnar

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"pgregory.net/rapid"
)

type fataler interface{ Fatal(...any) }

// writeColumns returns a file of one group, and its rows as parquet-go reads them.
func writeColumns[Row any](t fataler, fields []Field, rows int, add func(*Writer)) ([]byte, []Row) {
	var w Writer
	w.Begin(fields, rows)
	add(&w)
	group, err := w.Finish()
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := WriteFile(&file, fields, []*Group{group}, "test"); err != nil {
		t.Fatal(err)
	}
	read, err := parquet.Read[Row](bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil || len(read) != rows {
		t.Fatal("read", len(read), "rows of", rows, err)
	}
	return file.Bytes(), read
}

func readColumn(t fataler, content []byte, fields []Field) *Column {
	file, err := Open(content, fields, "test")
	column := new(Column)
	if err == nil {
		err = file.Read(0, 0, column)
	}
	if err != nil {
		t.Fatal(err)
	}
	return column
}

func TestNumbersComeBack(t *testing.T) {
	type row struct {
		N *int64 `parquet:"n"`
	}
	fields := []Field{{Name: "n", Type: Int64}}
	rapid.Check(t, func(t *rapid.T) {
		least := rapid.SampledFrom([]int64{0, maxDeltaSpan, 1 << 40}).Draw(t, "least")
		width := rapid.SampledFrom([]int64{0, 9, maxDeltaSpan, 1 << 62}).Draw(t, "width")
		entry := rapid.Int64Range(least, least+width)
		if rapid.Bool().Draw(t, "nulls") {
			entry = rapid.OneOf(entry, rapid.Just[int64](Null))
		}
		want := rapid.SliceOfN(entry, rapid.SampledFrom([]int{1, 140}).Draw(t, "rows"), 300).Draw(t, "entries")
		values, present := slices.DeleteFunc(slices.Clone(want), func(n int64) bool { return n == Null }), make([]byte, len(want))
		for i, n := range want {
			present[i] = byte(min(n+1, 1))
		}
		for _, add := range []func(*Writer, []int64, []byte){(*Writer).Int64s, (*Writer).PortableNumbers} {
			content, rows := writeColumns[row](t, fields, len(want), func(w *Writer) { add(w, values, present) })
			for i, row := range rows {
				if (row.N == nil) != (want[i] == Null) || row.N != nil && *row.N != want[i] {
					t.Fatalf("parquet-go reads row %d wrongly", i)
				}
			}
			if column := readColumn(t, content, fields); !slices.Equal(column.Numbers, want) {
				t.Fatalf("got %v", column.Numbers)
			}
		}
	})
}

func TestDoublesComeBack(t *testing.T) {
	type row struct {
		X *float64 `parquet:"x"`
	}
	fields := []Field{{Name: "x", Type: Double}}
	for _, values := range [][]float64{{}, {0}, {2.5, 2.5, 2.5, 2.5}, {0.1, 1e300, 7, 0, 3}} {
		present, want := make([]byte, 5), slices.Repeat([]int64{Null}, 5)
		for i, value := range values {
			present[i], want[i] = 1, int64(math.Float64bits(value))
		}
		content, rows := writeColumns[row](t, fields, 5, func(w *Writer) { w.PortableNumbers(want[:len(values)], present) })
		for i, row := range rows {
			if (row.X != nil) != (i < len(values)) || row.X != nil && *row.X != values[i] {
				t.Errorf("parquet-go reads row %d of %v wrongly", i, values)
			}
		}
		if got := readColumn(t, content, fields).Numbers; !slices.Equal(got, want) {
			t.Errorf("%v reads as %v", values, got)
		}
	}
}

func TestLargeIDsStayNarrow(t *testing.T) {
	var small, large Writer
	var fromZero, fromFar []int64
	for i := range int64(100) {
		fromZero, fromFar = append(fromZero, i), append(fromFar, 1<<39+i)
	}
	if small.encodeInt64s(fromZero) != large.encodeInt64s(fromFar) || len(large.values) > len(small.values)+5 {
		t.Errorf("large ids take %d bytes, and small ones %d", len(large.values), len(small.values))
	}
	if got := large.encodeInt64s([]int64{0, maxDeltaSpan + 1}); got != format.Plain {
		t.Errorf("values far apart are %v", got)
	}
}

func TestPortableIDs(t *testing.T) {
	type row struct {
		ID int64 `parquet:"id,optional"`
	}
	for _, c := range []struct{ first, step, count int64 }{{0, 1, 1}, {0, 1, 70_000}, {1<<40 - 2, 3, 900}, {5, 1 << 20, 300}} {
		var ids []int64
		for i := range c.count {
			ids = append(ids, c.first+i*c.step)
		}
		_, rows := writeColumns[row](t, []Field{{Name: "id", Type: Int64}}, len(ids), func(w *Writer) { w.PortableIDs(ids) })
		if !slices.EqualFunc(rows, ids, func(r row, id int64) bool { return r.ID == id }) {
			t.Errorf("%+v reads wrongly", c)
		}
	}
}

func TestPortableText(t *testing.T) {
	type row struct {
		Text string `parquet:"text,optional"`
	}
	fields := []Field{{Name: "text", Type: String}}
	rapid.Check(t, func(t *rapid.T) {
		alphabet := rapid.SampledFrom([]string{"0123456", "0", "SY", "URDL", "any text", "00000000000000000000009"}).Draw(t, "alphabet")
		length := rapid.OneOf(rapid.IntRange(0, 130), rapid.IntRange(maxFreshSize-1, maxFreshSize+1)).Draw(t, "length")
		count := rapid.SampledFrom([]int{1, 2, 3, 70, 40_000}).Draw(t, "count")
		count, mixed := min(count, 1+150_000/(length+3)), rapid.Bool().Draw(t, "mixed")
		var values Strings
		for i := range count {
			values.Lengths = append(values.Lengths, int32(length))
			if mixed {
				values.Lengths[i] += int32(i % 3)
			}
		}
		letters := randomLetters(1, alphabet, count*(length+2))
		for _, length := range values.Lengths {
			values.Text = letters[:len(values.Text)+int(length)]
		}
		_, rows := writeColumns[row](t, fields, count, func(w *Writer) { w.PortableText(values, nil) })
		for i, row := range rows {
			if row.Text != string(letters[:values.Lengths[i]]) {
				t.Fatalf("row %d is %q", i, row.Text)
			}
			letters = letters[len(row.Text):]
		}
	})
}

func TestNestedFields(t *testing.T) {
	type message struct {
		Role string `parquet:"role,optional"`
	}
	type row struct {
		Counts []int64   `parquet:"counts,optional,list"`
		Prompt []message `parquet:"prompt,optional,list"`
		Extra  message   `parquet:"extra,optional"`
	}
	role := []Field{{Name: "role", Type: String}}
	fields := []Field{{Name: "counts", Type: Int64, List: true}, {Name: "prompt", Members: role, List: true}, {Name: "extra", Members: role}}
	content, got := writeColumns[row](t, fields, 3, func(w *Writer) {
		w.PortableLists([]int64{4, 5, 6}, []int32{2, Null, 1})
		w.PortableText(Strings{[]byte("abc"), []int32{1, 1, 1}}, nil)
		w.PortableText(Strings{[]byte("de"), []int32{1, 1}}, []byte{1, 0, 1})
	})
	file, _ := parquet.OpenFile(bytes.NewReader(content), int64(len(content)))
	for _, column := range file.Metadata().RowGroups[0].Columns {
		if count := column.MetaData.Statistics.NullCount; count != 0 {
			t.Errorf("the footer counts %d nulls in %v, want no count", count, column.MetaData.PathInSchema)
		}
	}
	if len(got[1].Counts) == 0 {
		got[1].Counts = nil
	}
	want := []row{{[]int64{4, 5}, []message{{"a"}}, message{"d"}}, {nil, []message{{"b"}}, message{}}, {[]int64{6}, []message{{"c"}}, message{"e"}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

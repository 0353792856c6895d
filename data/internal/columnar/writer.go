// Package columnar writes and reads Parquet a whole column at a time.
//
// It builds on parquet-go's encodings and metadata rather than on its row writer, so that each worker can
// encode a row group on its own, a constant column costs nothing, and a file is a cheap join of finished groups.
package columnar

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"
)

// Group is an encoded row group, with offsets that count from its own start.
type Group struct {
	body    []byte
	rows    int
	columns []format.ColumnChunk
}

// Size returns the bytes that the group takes in a file.
func (g *Group) Size() int { return len(g.body) }

// first returns the group of its first so many columns.
func (g *Group) first(columns int) *Group {
	if columns >= len(g.columns) {
		return g
	}
	end := len(g.body)
	for _, dropped := range g.columns[columns:] {
		end -= int(dropped.MetaData.TotalCompressedSize)
	}
	return &Group{g.body[:end], g.rows, g.columns[:columns]}
}

// Writer encodes one row group at a time: Begin, a call for each column in order, then Finish.
// A field with members takes a call for each member.
// The zero value is ready, and reuses its buffers.
//
// Methods take the values that are not null, and present, which is 1 for each row that has one and 0 for
// the others. They do not look at present when all rows, or none, have a value.
type Writer struct {
	leaves                 []leaf
	group                  Group
	page, values, squeezed []byte
	levels                 []byte
	indices, recode        []int32
	numbers                []int64
	compressor             compressor
	err                    error
}

// Begin starts a group of rows.
func (w *Writer) Begin(fields []Field, rows int) {
	w.leaves, w.err = appendLeaves(w.leaves[:0], leaf{}, fields), nil
	w.group = Group{body: w.group.body[:0], rows: rows, columns: make([]format.ColumnChunk, 0, len(w.leaves))}
}

// Finish returns the group, which shares no memory with the writer.
func (w *Writer) Finish() (*Group, error) {
	group := w.group
	group.body = slices.Clone(group.body)
	return &group, w.err
}

// Copy adds a column as a group of a file has it, still encoded. That group must have as many rows.
func (w *Writer) Copy(from *File, group, column int) {
	stored := from.groups[group].Columns[column].MetaData
	start, here := stored.DataPageOffset, int64(len(w.group.body))
	if stored.DictionaryPageOffset == 0 {
		stored.DictionaryPageOffset = noDictionary
	} else {
		start, stored.DictionaryPageOffset = stored.DictionaryPageOffset, here
	}
	stored.DataPageOffset += here - start
	*w.beginColumn(stored.Codec) = stored
	w.group.body = append(w.group.body, from.content[start:][:stored.TotalCompressedSize]...)
}

// Int64s adds a column of 64-bit integers.
func (w *Writer) Int64s(values []int64, present []byte) {
	chosen := w.encodeInt64s(values)
	w.dataPage(w.beginColumn(format.Uncompressed), chosen, len(values), present, nil)
}

// maxDeltaSpan keeps differences within 28 bits. fastparquet and nanoparquet misread wider ones, and say nothing.
const maxDeltaSpan = 1<<27 - 1

// encodeInt64s leaves values that are not negative in w.values, as differences where that is safe.
func (w *Writer) encodeInt64s(values []int64) format.Encoding {
	least, most := span(values)
	if most-least > maxDeltaSpan {
		w.values = appendNumbers(w.values[:0], Int64, values)
		return format.Plain
	}
	if most <= maxDeltaSpan {
		w.values = w.checked(new(delta.BinaryPackedEncoding).EncodeInt64(w.values, values))
		return format.DeltaBinaryPacked
	}
	// The library pads the last block with zeros, and the step down to them would widen it.
	// So encode small values with the same differences, and put the true first value in the header.
	w.numbers = w.numbers[:0]
	for _, value := range values {
		w.numbers = append(w.numbers, value-least)
	}
	w.values = w.checked(new(delta.BinaryPackedEncoding).EncodeInt64(w.values, w.numbers))
	start := 0
	for range 3 { // the block size, the miniblocks and the count come first
		_, size := binary.Uvarint(w.values[start:])
		start += size
	}
	_, size := binary.Varint(w.values[start:])
	w.values = slices.Replace(w.values, start, start+size, binary.AppendVarint(nil, values[0])...)
	return format.DeltaBinaryPacked
}

// span returns the least and the greatest value, or zeros for none.
func span(values []int64) (least, most int64) {
	if len(values) == 0 {
		return 0, 0
	}
	page := parquet.Int64Type.NewPage(0, len(values), encoding.Int64Values(values))
	low, high, _ := page.Bounds() // with vector instructions
	return low.Int64(), high.Int64()
}

// RisingInt64s is Int64s for sorted values, whose range lets readers skip the group.
func (w *Writer) RisingInt64s(values []int64) {
	w.Int64s(values, nil)
	w.noteRange(values)
}

func (w *Writer) noteRange(values []int64) {
	if len(values) > 0 {
		statistics := &w.group.columns[len(w.group.columns)-1].MetaData.Statistics
		statistics.MinValue = binary.LittleEndian.AppendUint64(nil, uint64(values[0]))
		statistics.MaxValue = binary.LittleEndian.AppendUint64(nil, uint64(values[len(values)-1]))
	}
}

// Int32s adds a column of 32-bit integers, from 0 to maxDeltaSpan.
func (w *Writer) Int32s(values []int32, present []byte) {
	w.values = w.checked(new(delta.BinaryPackedEncoding).EncodeInt32(w.values, values))
	w.dataPage(w.beginColumn(format.Uncompressed), format.DeltaBinaryPacked, len(values), present, nil)
}

// Strings is the text of a column's values, back to back, and their lengths.
type Strings struct {
	Text    []byte
	Lengths []int32
}

// Reset empties s and keeps its buffers.
func (s *Strings) Reset() { s.Text, s.Lengths = s.Text[:0], s.Lengths[:0] }

// Add appends a value to s.
func Add[T string | []byte](s *Strings, value T) {
	s.Text = append(s.Text, value...)
	s.Lengths = append(s.Lengths, int32(len(value)))
}

// Text adds a column of strings that tend to repeat much of each other.
func (w *Writer) Text(values Strings, present []byte) {
	w.values = w.checked(new(delta.BinaryPackedEncoding).EncodeInt32(w.values, values.Lengths))
	w.values = append(w.values, values.Text...)
	w.dataPage(w.beginColumn(format.Zstd), format.DeltaLengthByteArray, len(values.Lengths), present, nil)
}

// Letters adds a column of strings that are random draws from a few letters.
func (w *Writer) Letters(values Strings, present []byte) {
	w.values = w.checked(new(delta.BinaryPackedEncoding).EncodeInt32(w.values, values.Lengths))
	w.dataPage(w.beginColumn(format.Zstd), format.DeltaLengthByteArray, len(values.Lengths), present, values.Text)
}

// Choice adds a column in which row i holds options[picks[i]], or in which every row holds the only option.
// An option is nil for null, or an int64, float64 or string.
func (w *Writer) Choice(options []any, picks []int32) {
	codes := make(map[any]int32, len(options))
	var dictionary []byte
	w.recode = w.recode[:0]
	for _, option := range options {
		code, known := codes[option]
		if option == nil {
			code = -1
		} else if !known {
			code = int32(len(codes))
			codes[option] = code
			dictionary = appendPlain(dictionary, w.nextLeaf().kind, option)
		}
		w.recode = append(w.recode, code)
	}
	if len(codes) == 0 {
		w.dataPage(w.beginColumn(format.Zstd), format.Plain, 0, nil, nil)
		return
	}
	count, present := w.encodeCodes(len(codes), picks)
	column := w.beginColumn(format.Zstd)
	w.dictionaryPage(column, dictionary, len(codes))
	w.dataPage(column, format.RLEDictionary, count, present, nil)
}

// encodeCodes leaves each row's dictionary code in w.values.
func (w *Writer) encodeCodes(distinct int, picks []int32) (count int, present []byte) {
	hasNulls := slices.Contains(w.recode, -1)
	if distinct == 1 && !hasNulls {
		const bitWidth = 1
		w.values = appendRun(append(w.values[:0], bitWidth), w.group.rows, 0)
		return w.group.rows, nil
	}
	present = make([]byte, len(picks))
	w.indices = w.indices[:0]
	for row, pick := range picks {
		if code := w.recode[pick]; code >= 0 {
			present[row] = 1
			w.indices = append(w.indices, code)
		}
	}
	w.encodeIndices(distinct)
	return len(w.indices), present
}

// encodeIndices leaves w.indices in w.values, as codes of a dictionary with so many values.
func (w *Writer) encodeIndices(distinct int) {
	packer := rle.Encoding{BitWidth: max(1, bits.Len(uint(distinct-1)))}
	w.squeezed = w.checked(packer.EncodeInt32(w.squeezed, w.indices))
	w.values = append(append(w.values[:0], byte(packer.BitWidth)), w.squeezed...)
}

func appendPlain(plain []byte, kind format.Type, value any) []byte {
	switch value := value.(type) {
	case string:
		return append(binary.LittleEndian.AppendUint32(plain, uint32(len(value))), value...)
	case float64:
		return binary.LittleEndian.AppendUint64(plain, math.Float64bits(value))
	case int64:
		if kind == Int32 {
			return binary.LittleEndian.AppendUint32(plain, uint32(value))
		}
		return binary.LittleEndian.AppendUint64(plain, uint64(value))
	}
	panic("columnar: an option is not an int64, a float64 or a string")
}

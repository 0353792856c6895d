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

	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// The types of columns. Every column may hold nulls.
const (
	Int32  = format.Int32
	Int64  = format.Int64
	Double = format.Double
	String = format.ByteArray
)

// Field is a column's name and type.
type Field struct {
	Name string
	Type format.Type
}

// Group is an encoded row group, with offsets that count from its own start.
type Group struct {
	body    []byte
	rows    int
	columns []format.ColumnChunk
}

// Writer encodes one row group at a time: Begin, a call for each column in order, then Finish.
// The zero value is ready, and reuses its buffers.
//
// Methods take the values that are not null, and present, which is 1 for each row that has one and 0 for
// the others. They do not look at present when all rows, or none, have a value.
type Writer struct {
	fields                 []Field
	group                  Group
	page, values, squeezed []byte
	indices, recode        []int32
	compressor             compressor
	err                    error
}

// Begin starts a group of rows.
func (w *Writer) Begin(fields []Field, rows int) {
	w.fields, w.err = fields, nil
	w.group = Group{body: w.group.body[:0], rows: rows, columns: make([]format.ColumnChunk, 0, len(fields))}
}

// Finish returns the group, which shares no memory with the writer.
func (w *Writer) Finish() (*Group, error) {
	group := w.group
	group.body = slices.Clone(group.body)
	return &group, w.err
}

// Int64s adds a column of 64-bit integers.
func (w *Writer) Int64s(values []int64, present []byte) {
	w.values = w.checked(new(delta.BinaryPackedEncoding).EncodeInt64(w.values, values))
	w.dataPage(w.beginColumn(format.Uncompressed), format.DeltaBinaryPacked, len(values), present, nil)
}

// RisingInt64s is Int64s for sorted values, whose range lets readers skip the group.
func (w *Writer) RisingInt64s(values []int64) {
	w.Int64s(values, nil)
	if len(values) > 0 {
		statistics := &w.group.columns[len(w.group.columns)-1].MetaData.Statistics
		statistics.MinValue = binary.LittleEndian.AppendUint64(nil, uint64(values[0]))
		statistics.MaxValue = binary.LittleEndian.AppendUint64(nil, uint64(values[len(values)-1]))
	}
}

// Int32s adds a column of 32-bit integers.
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

// Text adds a column of strings that tend to repeat parts of each other.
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
			dictionary = appendPlain(dictionary, w.fields[len(w.group.columns)].Type, option)
		}
		w.recode = append(w.recode, code)
	}
	if len(codes) == 0 {
		w.dataPage(w.beginColumn(format.Zstd), format.Plain, 0, nil, nil)
		return
	}
	count, present := w.encodeCodes(len(codes), picks)
	column := w.beginColumn(format.Zstd)
	column.DictionaryPageOffset = column.DataPageOffset
	column.Encoding = append(column.Encoding, format.Plain)
	w.appendPage(column, format.PageHeader{
		Type:                 format.DictionaryPage,
		DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{NumValues: int32(len(codes)), Encoding: format.Plain}),
	}, dictionary, nil)
	column.DataPageOffset = int64(len(w.group.body))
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
	encoding := rle.Encoding{BitWidth: max(1, bits.Len(uint(distinct-1)))}
	w.squeezed = w.checked(encoding.EncodeInt32(w.squeezed, w.indices))
	w.values = append(append(w.values[:0], byte(encoding.BitWidth)), w.squeezed...)
	return len(w.indices), present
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

// appendRun appends one run in the RLE hybrid encoding, for values up to 8 bits wide.
func appendRun(encoded []byte, count int, value byte) []byte {
	return append(binary.AppendUvarint(encoded, uint64(count)<<1), value)
}

// beginColumn needs the same codec for a column in every group: parquet-go reads them all with the first one's.
func (w *Writer) beginColumn(codec format.CompressionCodec) *format.ColumnMetaData {
	field := w.fields[len(w.group.columns)]
	w.group.columns = append(w.group.columns, format.ColumnChunk{MetaData: format.ColumnMetaData{
		Type:                 field.Type,
		Encoding:             []format.Encoding{format.RLE},
		PathInSchema:         []string{field.Name},
		Codec:                codec,
		NumValues:            int64(w.group.rows),
		DataPageOffset:       int64(len(w.group.body)),
		DictionaryPageOffset: noDictionary,
	}})
	return &w.group.columns[len(w.group.columns)-1].MetaData
}

const noDictionary = -1

// dataPage writes the column's only data page: its nulls, then w.values, then letters.
func (w *Writer) dataPage(column *format.ColumnMetaData, encoding format.Encoding, count int, present, letters []byte) {
	if count == 0 || count == w.group.rows {
		w.squeezed = appendRun(w.squeezed[:0], w.group.rows, byte(min(count, 1)))
	} else {
		w.squeezed = w.checked((&rle.Encoding{BitWidth: 1}).EncodeLevels(w.squeezed, present))
	}
	if count == 0 {
		encoding, w.values = format.Plain, w.values[:0]
	}
	w.page = binary.LittleEndian.AppendUint32(w.page[:0], uint32(len(w.squeezed)))
	w.page = append(append(w.page, w.squeezed...), w.values...)
	column.Encoding = append(column.Encoding, encoding)
	column.Statistics.NullCount = int64(w.group.rows - count)
	w.appendPage(column, format.PageHeader{
		Type: format.DataPage,
		DataPageHeader: thrift.New(format.DataPageHeader{
			NumValues:               int32(w.group.rows),
			Encoding:                encoding,
			DefinitionLevelEncoding: format.RLE,
			RepetitionLevelEncoding: format.RLE,
			Statistics:              column.Statistics,
		}),
	}, w.page, letters)
}

func (w *Writer) appendPage(column *format.ColumnMetaData, header format.PageHeader, content, letters []byte) {
	header.UncompressedPageSize = int32(len(content) + len(letters))
	if column.Codec == format.Zstd {
		w.squeezed = w.checked(w.compressor.compress(w.squeezed[:0], content, letters))
		content = w.squeezed
	}
	header.CompressedPageSize = int32(len(content))
	encodedHeader := w.checked(thrift.Marshal(new(thrift.CompactProtocol), &header))
	w.group.body = append(append(w.group.body, encodedHeader...), content...)
	column.TotalUncompressedSize += int64(len(encodedHeader)) + int64(header.UncompressedPageSize)
	column.TotalCompressedSize += int64(len(encodedHeader) + len(content))
}

// checked keeps the first error for Finish.
func (w *Writer) checked(encoded []byte, err error) []byte {
	if w.err == nil {
		w.err = err
	}
	return encoded
}

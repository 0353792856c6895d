package columnar

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// A file's footer holds two values. The label is the caller's. The checksum is the CRC-32C of the whole file,
// in hexadecimal, taken with its own digits as "0"s: Parquet's page checksums leave headers and footer unguarded.
const (
	labelKey      = "boardmill.label"
	checksumKey   = "boardmill.crc32c"
	blankChecksum = "00000000"
	magic         = "PAR1"
)

// A file with structs gets a footer without statistics. In such a file fastparquet takes a member's count of nulls from
// another column, and fails if that has none. parquet-go always writes them, so it gets blank ones that are then cut out.
var blankStatistics = format.Statistics{NullCount: math.MinInt64}

// cutBlankStatistics can simply drop the bytes, as they are the last member that a column has.
func cutBlankStatistics(footer []byte) []byte {
	const afterDataOffset, afterDictionaryOffset = 0x3c, 0x1c                 // the tags that Thrift may give the member
	blank, _ := thrift.Marshal(new(thrift.CompactProtocol), &blankStatistics) // one integer cannot fail
	for _, tag := range []byte{afterDataOffset, afterDictionaryOffset} {
		footer = bytes.ReplaceAll(footer, append([]byte{tag}, blank...), nil)
	}
	return footer
}

// WriteFile joins groups into one Parquet file.
func WriteFile(w io.Writer, fields []Field, groups []*Group, label string) error {
	file := NewFileWriter(w, fields, label)
	for _, group := range groups {
		file.Add(group)
	}
	return file.Finish()
}

// FileWriter writes a Parquet file a group at a time. After an error it writes no more, and returns that error.
type FileWriter struct {
	w          io.Writer
	metadata   format.FileMetaData
	hasStructs bool
	size       int64
	crc        uint32
	err        error
}

// NewFileWriter starts a file.
func NewFileWriter(w io.Writer, fields []Field, label string) *FileWriter {
	root := format.SchemaElement{Name: "schema", NumChildren: thrift.New(int32(len(fields)))}
	f := &FileWriter{w: w, metadata: format.FileMetaData{
		Version:          2,
		Schema:           appendSchema([]format.SchemaElement{root}, fields),
		RowGroups:        []format.RowGroup{},
		KeyValueMetadata: []format.KeyValue{{Key: labelKey, Value: label}, {Key: checksumKey, Value: blankChecksum}},
		CreatedBy:        "boardmill",
	}}
	f.hasStructs = slices.ContainsFunc(fields, func(field Field) bool { return field.Members != nil })
	for range appendLeaves(nil, leaf{}, fields) {
		f.metadata.ColumnOrders = append(f.metadata.ColumnOrders, format.ColumnOrder{Value: &format.TypeDefinedOrder{}})
	}
	f.write([]byte(magic))
	return f
}

func (f *FileWriter) write(chunk []byte) {
	if f.err == nil {
		_, f.err = f.w.Write(chunk)
	}
	f.size, f.crc = f.size+int64(len(chunk)), AddToChecksum(f.crc, chunk)
}

// Size returns the bytes and the groups written so far, and any error.
func (f *FileWriter) Size() (bytes int64, groups int, err error) {
	return f.size, len(f.metadata.RowGroups), f.err
}

// Checksum returns the CRC-32C of what has been written.
func (f *FileWriter) Checksum() uint32 { return f.crc }

// Add writes a group, without any columns that it has after the file's last.
func (f *FileWriter) Add(group *Group) {
	group = group.first(len(f.metadata.ColumnOrders))
	placed := format.RowGroup{
		NumRows:             int64(group.rows),
		FileOffset:          f.size,
		TotalCompressedSize: int64(len(group.body)),
		Ordinal:             int16(len(f.metadata.RowGroups)),
		Columns:             slices.Clone(group.columns),
	}
	for c := range placed.Columns {
		column := &placed.Columns[c].MetaData
		column.DataPageOffset += f.size
		if column.DictionaryPageOffset == noDictionary {
			column.DictionaryPageOffset = 0
		} else {
			column.DictionaryPageOffset += f.size
		}
		if f.hasStructs {
			column.Statistics = blankStatistics
		}
		placed.TotalByteSize += column.TotalUncompressedSize
	}
	f.metadata.RowGroups = append(f.metadata.RowGroups, placed)
	f.metadata.NumRows += placed.NumRows
	f.write(group.body)
}

// Finish writes the footer.
func (f *FileWriter) Finish() error {
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &f.metadata)
	if err != nil {
		return err
	}
	footer = cutBlankStatistics(footer)
	footer = append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...)
	copy(footer[checksumOffset(footer):], checksumDigits(AddToChecksum(f.crc, footer)))
	f.write(footer)
	return f.err
}

// checksumOffset finds the checksum's digits, which follow its key, a field tag and a length. It returns -1 for none.
func checksumOffset(file []byte) int {
	key := bytes.LastIndex(file, []byte(checksumKey))
	offset := key + len(checksumKey) + 2
	if key < 0 || offset+len(blankChecksum) > len(file) {
		return -1
	}
	return offset
}

// AddToChecksum goes on with a CRC-32C.
func AddToChecksum(sum uint32, chunks ...[]byte) uint32 {
	for _, chunk := range chunks {
		sum = crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), chunk)
	}
	return sum
}

func checksumDigits(sum uint32) string { return fmt.Sprintf("%08x", sum) }

func verifyChecksum(file []byte) error {
	start := checksumOffset(file)
	if start < 0 {
		return errors.New("it has no checksum: it was cut short, or boardmill did not write it")
	}
	end := start + len(blankChecksum)
	if checksumDigits(AddToChecksum(0, file[:start], []byte(blankChecksum), file[end:])) != string(file[start:end]) {
		return errors.New("its checksum does not match")
	}
	return nil
}

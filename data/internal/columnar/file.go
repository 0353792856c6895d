package columnar

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/parquet-go/parquet-go/deprecated"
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

// WriteFile joins groups into one Parquet file.
func WriteFile(w io.Writer, fields []Field, groups []*Group, label string) error {
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), metadata(fields, groups, label))
	if err != nil {
		return err
	}
	footer = append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...)
	pieces := [][]byte{[]byte(magic)}
	for _, group := range groups {
		pieces = append(pieces, group.body)
	}
	pieces = append(pieces, footer)
	copy(footer[checksumOffset(footer):], checksum(pieces...))
	for _, piece := range pieces {
		if _, err := w.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

func metadata(fields []Field, groups []*Group, label string) *format.FileMetaData {
	file := &format.FileMetaData{
		Version:          2,
		Schema:           []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(fields)))}},
		RowGroups:        []format.RowGroup{},
		KeyValueMetadata: []format.KeyValue{{Key: labelKey, Value: label}, {Key: checksumKey, Value: blankChecksum}},
		CreatedBy:        "boardmill",
	}
	for _, field := range fields {
		element := format.SchemaElement{Name: field.Name, Type: thrift.New(field.Type), RepetitionType: thrift.New(format.Optional)}
		if field.Type == String {
			element.ConvertedType = thrift.New(deprecated.UTF8)
			element.LogicalType.Value = &format.StringType{}
		}
		file.Schema = append(file.Schema, element)
		file.ColumnOrders = append(file.ColumnOrders, format.ColumnOrder{Value: &format.TypeDefinedOrder{}})
	}
	offset := int64(len(magic))
	for i, group := range groups {
		placed := format.RowGroup{NumRows: int64(group.rows), FileOffset: offset, TotalCompressedSize: int64(len(group.body)), Ordinal: int16(i)}
		placed.Columns = append(placed.Columns, group.columns...)
		for c := range placed.Columns {
			column := &placed.Columns[c].MetaData
			column.DataPageOffset += offset
			if column.DictionaryPageOffset == noDictionary {
				column.DictionaryPageOffset = 0
			} else {
				column.DictionaryPageOffset += offset
			}
			placed.TotalByteSize += column.TotalUncompressedSize
		}
		file.RowGroups = append(file.RowGroups, placed)
		file.NumRows += placed.NumRows
		offset += placed.TotalCompressedSize
	}
	return file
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

func checksum(pieces ...[]byte) string {
	var sum uint32
	table := crc32.MakeTable(crc32.Castagnoli)
	for _, piece := range pieces {
		sum = crc32.Update(sum, table, piece)
	}
	return fmt.Sprintf("%08x", sum)
}

func verifyChecksum(file []byte) error {
	start := checksumOffset(file)
	if start < 0 {
		return errors.New("it has no checksum: it was cut short, or boardmill did not write it")
	}
	end := start + len(blankChecksum)
	if checksum(file[:start], []byte(blankChecksum), file[end:]) != string(file[start:end]) {
		return errors.New("its checksum does not match")
	}
	return nil
}

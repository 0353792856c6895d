package columnar

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// Null stands for a null in a Column's Numbers. No stored integer is negative, and as a double it is no number.
const Null = -1

// Column is one column of one group. Reading into it again reuses its memory.
type Column struct {
	// Numbers has an entry for each row: Null, an integer, the bits of a double, or an index for Text. It must not be changed.
	Numbers []int64
	// Constant is set if the file says that all entries are the same.
	Constant bool

	text            []byte
	offsets         []uint32
	page, present   []byte
	narrow          []int32
	values, choices []int64
}

// Text returns a string column's value for an entry of Numbers, or nil for Null.
func (c *Column) Text(index int64) []byte {
	if index == Null {
		return nil
	}
	return c.text[c.offsets[index]:c.offsets[index+1]:c.offsets[index+1]]
}

// AllNull reports whether the file says that no row has a value.
func (c *Column) AllNull() bool { return c.Constant && c.Numbers[0] == Null }

// decode reads a column as Writer stores it: perhaps a dictionary, and one data page.
// Going through parquet-go's pages would cost as much for a constant column as for any other.
func (c *Column) decode(file []byte, chunk *format.ColumnMetaData, rows int) error {
	c.choices = c.choices[:0]
	if chunk.DictionaryPageOffset != 0 {
		header, page, err := c.readPage(file[chunk.DictionaryPageOffset:], chunk.Codec)
		if err != nil {
			return err
		}
		c.choices = c.readPlain(c.choices, page, chunk.Type, int(header.DictionaryPageHeader.V.NumValues))
	}
	header, page, err := c.readPage(file[chunk.DataPageOffset:], chunk.Codec)
	if err != nil {
		return err
	}
	if found := int(header.DataPageHeader.V.NumValues); found != rows {
		return fmt.Errorf("it has %d rows, expected %d", found, rows)
	}
	levelsEnd := 4 + int(binary.LittleEndian.Uint32(page))
	count, err := c.readPresence(page[4:levelsEnd], rows)
	if err != nil {
		return err
	}
	page, encoding := page[levelsEnd:], header.DataPageHeader.V.Encoding
	switch {
	case count == 0:
		c.fill(rows, Null)
	case count == rows && encoding == format.RLEDictionary && len(c.choices) == 1:
		c.fill(rows, c.choices[0])
	default:
		if err := c.readValues(page, encoding, chunk.Type, count); err != nil {
			return err
		}
		c.spread(rows)
	}
	return nil
}

// maxExpansion is the most that Zstandard can make of a byte, so a header that promises more is refused unread.
const maxExpansion = maxBlockSize / 4

func (c *Column) readPage(file []byte, codec format.CompressionCodec) (header format.PageHeader, _ []byte, _ error) {
	reader := new(thrift.CompactProtocol).NewReaderFromBytes(file)
	if err := thrift.NewDecoder(reader).Decode(&header); err != nil {
		return header, nil, err
	}
	stored := file[reader.BytesRead():len(file):len(file)][:header.CompressedPageSize]
	switch size := int(header.UncompressedPageSize); {
	case codec == format.Uncompressed:
		return header, stored, nil
	case codec != format.Zstd || size > maxExpansion*len(stored):
		return header, nil, errors.New("its compression is unknown")
	default:
		c.page = Resize(c.page, size)
	}
	page, err := expand(c.page, stored)
	return header, page, err
}

// readPresence returns the number of rows that have a value. Unless all or none do, it marks them in c.present.
func (c *Column) readPresence(levels []byte, rows int) (count int, err error) {
	for _, has := range []byte{0, 1} {
		if bytes.Equal(levels, appendRun(nil, rows, has)) {
			return rows * int(has), nil
		}
	}
	c.present, err = (&rle.Encoding{BitWidth: 1}).DecodeLevels(c.present, levels)
	if err != nil || len(c.present) < rows {
		return 0, errors.Join(errors.New("its nulls are cut short"), err)
	}
	c.present = c.present[:rows]
	return rows - bytes.Count(c.present, []byte{0}), nil
}

// readValues leaves the count values that are not null in c.values.
func (c *Column) readValues(page []byte, encoding format.Encoding, kind format.Type, count int) (err error) {
	switch {
	case encoding == format.Plain:
		c.values = c.readPlain(c.values[:0], page, kind, count)
	case encoding == format.RLEDictionary:
		c.narrow, err = (&rle.Encoding{BitWidth: int(page[0])}).DecodeInt32(c.narrow, page[1:])
		values, choices := Resize(c.values, min(count, len(c.narrow))), c.choices
		for i := range values {
			values[i] = choices[c.narrow[i]]
		}
		c.values = values
	case encoding == format.DeltaBinaryPacked && (kind == Int32 || kind == Int64): // small values are coded alike in both
		c.values, err = new(delta.BinaryPackedEncoding).DecodeInt64(c.values, page)
	case encoding == format.DeltaLengthByteArray && kind == String:
		c.text, c.offsets, err = new(delta.LengthByteArrayEncoding).DecodeByteArray(c.text, page, c.offsets)
		values := Resize(c.values, max(0, len(c.offsets)-1))
		for i := range values {
			_ = c.text[c.offsets[i]:c.offsets[i+1]:len(c.text)] // fails here, where panics are caught, and not in Text
			values[i] = int64(i)
		}
		c.values = values
	default:
		return fmt.Errorf("found the encoding %v", encoding)
	}
	if err == nil && len(c.values) != count {
		err = fmt.Errorf("it has %d values, expected %d", len(c.values), count)
	}
	return err
}

// readPlain appends count entries for Numbers.
func (c *Column) readPlain(numbers []int64, page []byte, kind format.Type, count int) []int64 {
	c.text, c.offsets = c.text[:0], append(c.offsets[:0], 0)
	for i := range count {
		switch kind {
		case Int32:
			numbers, page = append(numbers, int64(int32(binary.LittleEndian.Uint32(page)))), page[4:]
		case String:
			end := 4 + int(binary.LittleEndian.Uint32(page))
			c.text, page = append(c.text, page[4:end]...), page[end:]
			numbers, c.offsets = append(numbers, int64(i)), append(c.offsets, uint32(len(c.text)))
		default:
			numbers, page = append(numbers, int64(binary.LittleEndian.Uint64(page))), page[8:]
		}
	}
	return numbers
}

// spread sets Numbers to c.values, with a Null for each row that has none.
func (c *Column) spread(rows int) {
	c.Constant = false
	if len(c.values) == rows {
		c.Numbers, c.values = c.values, c.Numbers
		return
	}
	c.Numbers = Resize(c.Numbers, rows)
	values := c.values
	for row, has := range c.present {
		c.Numbers[row] = Null
		if has != 0 {
			c.Numbers[row], values = values[0], values[1:]
		}
	}
}

// fill gives every row one value. Most often the group before has done that already.
func (c *Column) fill(rows int, value int64) {
	if c.Constant && len(c.Numbers) == rows && c.Numbers[0] == value {
		return
	}
	c.Numbers, c.Constant = Resize(c.Numbers, rows), true
	for row := range c.Numbers {
		c.Numbers[row] = value
	}
}

// Resize returns a slice of the given length and any content, in the old one's memory if that is enough.
func Resize[T any](old []T, length int) []T { return slices.Grow(old[:0], length)[:length] }

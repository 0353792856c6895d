package columnar

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
)

// MaxGroupRows bounds the rows of a group, and with them what a forged footer can make a reader allocate.
const MaxGroupRows = 1 << 20

// File is a file from WriteFile whose checksum, label and schema are right.
type File struct {
	groups []parquet.RowGroup
}

// Open checks a file's content.
func Open(content []byte, fields []Field, label string) (_ *File, err error) {
	if err := verifyChecksum(content); err != nil {
		return nil, err
	}
	defer recoverTo(&err)
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	if found, _ := file.Lookup(labelKey); found != label {
		return nil, fmt.Errorf("it belongs elsewhere: its label is %q, expected %q", found, label)
	}
	schema := file.Metadata().Schema[1:]
	if len(schema) != len(fields) {
		return nil, fmt.Errorf("it has %d columns, expected %d", len(schema), len(fields))
	}
	for i, field := range fields {
		if schema[i].Name != field.Name || schema[i].Type.V != field.Type {
			return nil, fmt.Errorf("column %d is %s %v, expected %s %v", i+1, schema[i].Name, schema[i].Type.V, field.Name, field.Type)
		}
	}
	for _, group := range file.RowGroups() {
		if group.NumRows() < 1 || group.NumRows() > MaxGroupRows {
			return nil, fmt.Errorf("it has a group of %d rows", group.NumRows())
		}
	}
	return &File{file.RowGroups()}, nil
}

// parquet-go panics on some malformed files.
func recoverTo(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("it is malformed: %v", cause)
	}
}

// Groups returns the number of row groups.
func (f *File) Groups() int { return len(f.groups) }

// Rows returns the number of rows in a group.
func (f *File) Rows(group int) int { return int(f.groups[group].NumRows()) }

// Null stands for a null in a Column's Numbers. No stored number is negative.
const Null = -1

// Column is one column of one group. Reading into it again reuses its memory.
type Column struct {
	// Numbers has an entry for each row: Null, an integer, the bits of a double, or an index for Text.
	Numbers []int64
	text    []byte
	offsets []uint32
	values  []int64
	lookup  []int64
}

// Text returns a string column's value for an entry of Numbers, or nil for Null.
func (c *Column) Text(index int64) []byte {
	if index == Null {
		return nil
	}
	return c.text[c.offsets[index]:c.offsets[index+1]:c.offsets[index+1]]
}

// Read decodes a column of a group.
func (f *File) Read(group, column int, into *Column) (err error) {
	defer recoverTo(&err)
	pages := f.groups[group].ColumnChunks()[column].Pages()
	defer func() { err = errors.Join(err, pages.Close()) }()
	page, err := pages.ReadPage()
	if err != nil {
		return fmt.Errorf("column %d cannot be read: %s", column+1, err.Error()) // not wrapped: it may be io.EOF
	}
	defer parquet.Release(page)
	present := page.DefinitionLevels()
	if len(present) != f.Rows(group) {
		return fmt.Errorf("column %d has %d rows, expected %d", column+1, len(present), f.Rows(group))
	}
	data := page.Data()
	if dictionary := page.Dictionary(); dictionary != nil {
		into.lookup = into.widen(into.lookup, dictionary.Page().Data())
		values, lookup := resize(into.values, len(data.Int32())), into.lookup
		for i, code := range data.Int32() {
			values[i] = lookup[code]
		}
		into.values = values
	} else {
		into.values = into.widen(into.values, data)
	}
	if len(into.values) == len(present) {
		into.Numbers, into.values = into.values, into.Numbers
		return nil
	}
	into.Numbers = resize(into.Numbers, len(present))
	values := into.values
	if len(values) == 0 {
		fill(into.Numbers, Null)
		return nil
	}
	for row, has := range present {
		into.Numbers[row] = Null
		if has != 0 {
			into.Numbers[row], values = values[0], values[1:]
		}
	}
	return nil
}

// widen turns values of any type into entries for Numbers.
func (c *Column) widen(numbers []int64, values encoding.Values) []int64 {
	numbers = numbers[:0]
	switch values.Kind() {
	case encoding.Int64:
		return append(numbers, values.Int64()...)
	case encoding.Int32:
		numbers = resize(numbers, len(values.Int32()))
		for i, value := range values.Int32() {
			numbers[i] = int64(value)
		}
	case encoding.Double:
		for _, value := range values.Double() {
			numbers = append(numbers, int64(math.Float64bits(value)))
		}
	default:
		text, offsets := values.ByteArray()
		c.text, c.offsets = append(c.text[:0], text...), append(c.offsets[:0], offsets...)
		for i := 1; i < len(offsets); i++ {
			_ = text[offsets[i-1]:offsets[i]:len(text)] // fails here, where panics are caught, and not in Text
			numbers = append(numbers, int64(i-1))
		}
	}
	return numbers
}

// fill doubles what it has filled, as a copy moves many numbers a step.
func fill(numbers []int64, value int64) {
	numbers[0] = value
	for filled := 1; filled < len(numbers); filled *= 2 {
		copy(numbers[filled:], numbers[:filled])
	}
}

func resize(numbers []int64, length int) []int64 {
	if cap(numbers) < length {
		return make([]int64, length)
	}
	return numbers[:length]
}

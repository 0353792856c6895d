package intake

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"os"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// readPipedParquet copies a stream to a file first, because Parquet is read from its end.
func (in *intake) readPipedParquet(name string, stream io.Reader) error {
	file, err := os.CreateTemp("", "boardmill-*.parquet")
	if err != nil {
		return readError(name, err)
	}
	defer func() { _ = os.Remove(file.Name()) }()
	defer func() { _ = file.Close() }()
	if _, err := io.Copy(file, stream); err != nil {
		return readError(name, err)
	}
	return in.readParquet(name, file)
}

func (in *intake) readParquet(name string, file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return readError(name, err)
	}
	var table parquetTable
	defer table.close()
	if err := guard(func() error { return table.open(file, info.Size()) }); err != nil {
		return fault(name, "%v", err)
	}
	var row record
	next := func() error { return table.next(&row) }
	for number := range int(table.rows) {
		if err := guard(next); err != nil {
			return fault(name, "%v", err)
		}
		if err := in.emitRecord(source(name, number+1), &row); err != nil {
			return err
		}
	}
	return nil
}

// guard turns the library's panics on a damaged file into errors.
func guard(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(cause)
		}
	}()
	return step()
}

func damaged(cause any) error {
	return fmt.Errorf("found damage (%.200v), expected a whole Parquet file", fmt.Sprint(cause))
}

// parquetTable reads the wanted columns side by side, a page of each at a time.
type parquetTable struct {
	rows    int64
	columns [columnCount]*parquetColumn // nil where absent
}

func (t *parquetTable) open(source io.ReaderAt, size int64) error {
	if err := checkFooter(source, size); err != nil {
		return damaged(err)
	}
	file, err := parquet.OpenFile(source, size, parquet.SkipBloomFilters(true), parquet.SkipPageIndex(true))
	if err != nil {
		return damaged(err)
	}
	for _, group := range file.RowGroups() {
		t.rows += group.NumRows()
	}
	if t.rows != file.NumRows() || t.rows < 0 {
		return damaged("row counts differ")
	}
	fields := file.Root().Columns()
	headings := make([]string, len(fields))
	for i, field := range fields {
		headings[i] = field.Name()
	}
	positions, err := findColumns(headings)
	if err != nil {
		return err
	}
	for column, at := range positions {
		if at == absent {
			continue
		}
		field := fields[at]
		if !field.Leaf() || field.Repeated() {
			return fmt.Errorf("found lists or records in column %s, expected one value in each row", columnNames[column])
		}
		for _, group := range file.Metadata().RowGroups {
			chunk := &group.Columns[field.Index()].MetaData
			if chunk.TotalCompressedSize > size || chunk.NumValues != group.NumRows {
				return damaged("a column does not fit its rows")
			}
			if err := checkPages(source, chunk, field.Compression().CompressionCodec() == format.Lz4Raw); err != nil {
				return damaged(err)
			}
		}
		t.columns[column] = &parquetColumn{index: field.Index(), groups: file.RowGroups()}
		if logical := field.Type().LogicalType(); logical != nil {
			if decimal, is := logical.Value.(*format.DecimalType); is {
				t.columns[column].decimal, t.columns[column].scale = true, int(decimal.Scale)
			}
		}
	}
	return nil
}

func (t *parquetTable) next(row *record) error {
	for i, column := range t.columns {
		if column == nil {
			continue
		}
		value, err := column.next()
		if err != nil {
			return damaged(fmt.Errorf("column %s: %w", columnNames[i], err))
		}
		row[i] = column.appendText(row[i][:0], value)
	}
	return nil
}

func (t *parquetTable) close() {
	for _, column := range t.columns {
		if column != nil {
			_ = guard(column.closeGroup) // only reading was done
		}
	}
}

type parquetColumn struct {
	index   int
	decimal bool
	scale   int

	groups []parquet.RowGroup // not yet begun
	left   int64              // values that the group in hand still owes
	pages  parquet.Pages
	page   parquet.Page
	reader parquet.ValueReader
	buffer [256]parquet.Value
	values []parquet.Value
}

// next returns a value that is valid until the next call.
func (c *parquetColumn) next() (parquet.Value, error) {
	for len(c.values) == 0 {
		if err := c.fill(); err != nil {
			return parquet.Value{}, err
		}
	}
	value := c.values[0]
	c.values = c.values[1:]
	return value, nil
}

// fill takes one step towards more values: it opens a row group, opens a page, or reads from the page.
func (c *parquetColumn) fill() (err error) {
	switch {
	case c.left <= 0:
		if err := c.closeGroup(); err != nil {
			return err
		}
		c.pages, c.left = c.groups[0].ColumnChunks()[c.index].Pages(), c.groups[0].NumRows()
		c.groups = c.groups[1:]
	case c.reader == nil:
		parquet.Release(c.page)
		if c.page, err = c.pages.ReadPage(); err != nil {
			return err
		}
		c.reader = c.page.Values()
	default:
		n, err := c.reader.ReadValues(c.buffer[:])
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if n == 0 || err != nil {
			c.reader = nil
		}
		if c.values, c.left = c.buffer[:n], c.left-int64(n); c.left < 0 {
			return errors.New("more values than rows")
		}
	}
	return nil
}

func (c *parquetColumn) closeGroup() error {
	parquet.Release(c.page)
	pages := c.pages
	c.pages, c.page, c.reader = nil, nil, nil
	if pages == nil {
		return nil
	}
	return pages.Close()
}

// appendText writes a value as CSV would hold it, so that all tables share one set of checks.
func (c *parquetColumn) appendText(text []byte, value parquet.Value) []byte {
	if value.IsNull() {
		return text
	}
	switch value.Kind() {
	case parquet.Int32:
		text = strconv.AppendInt(text, int64(value.Int32()), 10)
	case parquet.Int64:
		text = strconv.AppendInt(text, value.Int64(), 10)
	case parquet.Float:
		return appendFloat(text, float64(value.Float()))
	case parquet.Double:
		return appendFloat(text, value.Double())
	case parquet.ByteArray, parquet.FixedLenByteArray:
		if !c.decimal {
			return append(text, value.ByteArray()...)
		}
		text = new(big.Int).SetBytes(value.ByteArray()).Append(text, 10)
	default:
		return append(text, value.String()...)
	}
	if c.scale != 0 {
		text = strconv.AppendInt(append(text, 'e'), int64(-c.scale), 10)
	}
	return text
}

// appendFloat uses an exponent wherever digits may have been lost, which no board passes with.
func appendFloat(text []byte, value float64) []byte {
	if math.Abs(value) < 1<<24 {
		return strconv.AppendFloat(text, value, 'f', -1, 64)
	}
	return strconv.AppendFloat(text, value, 'e', -1, 64)
}

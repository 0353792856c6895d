package intake

import (
	"context"
	"errors"
	"io"
	"math"
	"math/big"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// parquetColumn reads one column of one row group, a page at a time.
type parquetColumn struct {
	index     int  // among columnNames
	isInteger bool // each row has one, and it is no board
	kind      parquet.Kind
	depth     int // of the lists that its values are in
	decimal   *format.DecimalType

	ctx    context.Context
	pages  parquet.Pages
	page   parquet.Page
	reader parquet.ValueReader
	buffer [256]parquet.Value
	values []parquet.Value // those in buffer that are not yet taken
}

func openColumn(ctx context.Context, index int, field *parquet.Column, group parquet.RowGroup) *parquetColumn {
	c := &parquetColumn{ctx: ctx, index: index, kind: field.Type().Kind(), depth: field.MaxRepetitionLevel()}
	c.pages = group.ColumnChunks()[field.Index()].Pages()
	c.decimal = decimalOf(field)
	c.isInteger = holdsIntegers(field) && index != boardColumn
	return c
}

// decimalOf returns nil unless a field holds decimals.
func decimalOf(field *parquet.Column) (decimal *format.DecimalType) {
	if logical := field.Type().LogicalType(); logical != nil {
		decimal, _ = logical.Value.(*format.DecimalType)
	}
	return decimal
}

func holdsIntegers(field *parquet.Column) bool {
	kind := field.Type().Kind()
	return (kind == parquet.Int32 || kind == parquet.Int64) && decimalOf(field) == nil
}

func (c *parquetColumn) close() {
	parquet.Release(c.page)
	_ = c.pages.Close() // it was only read
}

// read takes the next row's value.
func (c *parquetColumn) read(into *value) (err error) {
	if len(c.values) == 0 {
		if err := c.fill(); err != nil {
			return err
		}
	}
	next := &c.values[0]
	into.isInteger = c.isInteger && !next.IsNull() && limits[c.index].allows(next.Int64())
	if into.isInteger {
		into.integer, c.values = int(next.Int32()), c.values[1:]
		return nil
	}
	into.text, err = c.appendRow(into.text[:0])
	return err
}

// appendRow appends the next row's value: a list with spaces, and a list of lists with slashes between them.
func (c *parquetColumn) appendRow(text []byte) ([]byte, error) {
	for {
		value := &c.values[0]
		if len(text) > maxRecord || c.kind == parquet.ByteArray && len(value.ByteArray()) > maxRecord {
			return nil, errLongValue
		}
		text, c.values = c.appendText(text, value), c.values[1:]
		if c.depth == 0 {
			return text, nil
		}
		if err := c.fill(); errors.Is(err, io.EOF) {
			return text, nil
		} else if err != nil {
			return nil, err
		}
		switch c.values[0].RepetitionLevel() {
		case 0: // it starts the next row
			return text, nil
		case c.depth:
			text = append(text, ' ')
		default:
			text = append(text, '/')
		}
	}
}

// fill makes sure of one more value, or returns io.EOF.
func (c *parquetColumn) fill() (err error) {
	for len(c.values) == 0 {
		if err := c.ctx.Err(); err != nil {
			return err
		}
		if c.reader == nil {
			parquet.Release(c.page)
			if c.page, err = c.pages.ReadPage(); err != nil {
				return err
			}
			c.reader = c.page.Values()
		}
		n, err := c.reader.ReadValues(c.buffer[:])
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if n == 0 || err != nil {
			c.reader = nil
		}
		c.values = c.buffer[:n]
	}
	return nil
}

// appendText writes a value as CSV would hold it, so that all tables share one set of checks.
func (c *parquetColumn) appendText(text []byte, value *parquet.Value) []byte {
	switch {
	case value.IsNull() && c.depth > 0:
		return append(text, "null"...) // a gap would shift the cells after it
	case value.IsNull():
		return text
	}
	switch c.kind {
	case parquet.Int32:
		text = strconv.AppendInt(text, int64(value.Int32()), 10)
	case parquet.Int64:
		text = strconv.AppendInt(text, value.Int64(), 10)
	case parquet.Float:
		return appendFloat(text, float64(value.Float()))
	case parquet.Double:
		return appendFloat(text, value.Double())
	case parquet.ByteArray, parquet.FixedLenByteArray:
		if c.decimal == nil {
			return append(text, value.ByteArray()...)
		}
		text = new(big.Int).SetBytes(value.ByteArray()).Append(text, 10)
	default:
		return append(text, value.String()...)
	}
	if c.decimal != nil && c.decimal.Scale != 0 {
		text = strconv.AppendInt(append(text, 'e'), int64(-c.decimal.Scale), 10)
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

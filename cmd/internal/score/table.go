package score

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/boardmill/boardmill/solver"
	"github.com/parquet-go/parquet-go"
)

// table is one row group of a file.
type table struct {
	columns map[string]int
	rows    parquet.RowGroup
}

// singleColumns finds the columns with one value a row. A member of a struct goes by its own name.
func singleColumns(schema *parquet.Schema) map[string]int {
	columns := map[string]int{}
	for _, path := range schema.Columns() {
		leaf, _ := schema.Lookup(path...)
		name := path[len(path)-1]
		_, taken := columns[name]
		if leaf.MaxRepetitionLevel == 0 && (!taken || len(path) == 1) {
			columns[name] = leaf.ColumnIndex
		}
	}
	return columns
}

func (t *table) has(name string) bool {
	_, found := t.columns[name]
	return found
}

// fields returns for each name a value a row: nil, an int64, a *big.Int, a float64 or a string.
func (t *table) fields(ctx context.Context, names ...string) (columns map[string][]any, err error) {
	columns = map[string][]any{}
	for _, name := range names {
		switch {
		case t.has(name):
			columns[name], err = t.column(name)
		case slices.Contains(derivable, name):
			columns[name], err = t.derive(ctx, name)
		default:
			err = &solver.InputError{Place: "--by", Cause: t.whyMissing(name)}
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	for row, answer := range columns["answer"] { // its digits should sort and print as a number
		digits, _ := answer.(string)
		if count, isCount := new(big.Int).SetString(digits, 10); isCount {
			columns["answer"][row] = count
		}
	}
	return columns, nil
}

func (t *table) column(name string) (values []any, err error) {
	reader := parquet.NewColumnChunkValueReader(t.rows.ColumnChunks()[t.columns[name]])
	defer func() { err = errors.Join(err, reader.Close()) }()
	_, err = parquet.CopyValues(parquet.ValueWriterFunc(func(batch []parquet.Value) (int, error) {
		for _, value := range batch {
			values = append(values, plainValue(value))
		}
		return len(batch), nil
	}), reader)
	if err != nil {
		return nil, err
	}
	if int64(len(values)) != t.rows.NumRows() {
		return nil, fmt.Errorf("column %s has %d of %d rows", name, len(values), t.rows.NumRows())
	}
	return values, nil
}

func plainValue(value parquet.Value) any {
	switch {
	case value.IsNull():
		return nil
	case value.Kind() == parquet.Int32:
		return int64(value.Int32())
	case value.Kind() == parquet.Int64:
		return value.Int64()
	case value.Kind() == parquet.Double && !math.IsNaN(value.Double()) && !math.IsInf(value.Double(), 0): // JSON has neither
		return value.Double()
	}
	return value.String()
}

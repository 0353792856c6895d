package data

import (
	"encoding/json"
	"strconv"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/solver"
	"github.com/parquet-go/parquet-go/format"
)

// Column is a column of the results.
type Column struct {
	Name  string
	kind  format.Type
	value func(*Row) any
}

// Value returns the column's value in a row: nil for null, or an int64, a float64 or a string.
func (c Column) Value(row *Row) any { return c.value(row) }

// Type returns "int32", "int64", "double" or "string".
func (c Column) Type() string {
	switch c.kind {
	case columnar.Int32:
		return "int32"
	case columnar.Int64:
		return "int64"
	case columnar.Double:
		return "double"
	}
	return "string"
}

// Columns returns a puzzle's columns in their stored order.
func Columns(puzzle solver.Puzzle) []Column {
	return append([]Column(nil), columnsOf(puzzle)...)
}

func columnsOf(puzzle solver.Puzzle) []Column {
	if puzzle == solver.CCTV {
		return cctvColumns
	}
	return princessColumns
}

func fieldsOf(puzzle solver.Puzzle) []columnar.Field {
	var fields []columnar.Field
	for _, column := range columnsOf(puzzle) {
		fields = append(fields, columnar.Field{Name: column.Name, Type: column.kind})
	}
	return fields
}

func commonColumns(more ...Column) []Column {
	return append([]Column{
		{"id", columnar.Int64, func(r *Row) any { return r.ID }},
		{"setting", columnar.String, func(r *Row) any {
			if r.Source != "" {
				return nil
			}
			return r.Setting.String()
		}},
		{"source", columnar.String, func(r *Row) any { return when(r.Source != "", r.Source) }},
		{"height", columnar.Int32, func(r *Row) any { return int64(r.Setting.Height) }},
		{"width", columnar.Int32, func(r *Row) any { return int64(r.Setting.Width) }},
		{"board", columnar.String, func(r *Row) any { return string(r.Cells) }},
		{"status", columnar.String, func(r *Row) any { return when(r.Status != 0, r.Status.String()) }},
		{"error", columnar.String, func(r *Row) any { return when(r.Error != "", r.Error) }},
		{"elapsed_us", columnar.Int64, func(r *Row) any { return when(r.ElapsedUS >= 0, r.ElapsedUS) }},
	}, more...)
}

var cctvColumns = commonColumns([]Column{
	{"cameras", columnar.Int32, func(r *Row) any { return int64(r.Setting.Cameras) }},
	{"walls", columnar.Int32, func(r *Row) any { return int64(r.Setting.Walls) }},
	{"types", columnar.String, func(r *Row) any { return when(r.Source == "", r.Setting.Types) }},
	{"blind_spots", columnar.Int32, func(r *Row) any { return when(r.Status == Solved, int64(r.UpperBound)) }},
	{"lower_bound", columnar.Int32, func(r *Row) any { return when(r.hasBounds(), int64(r.LowerBound)) }},
	{"upper_bound", columnar.Int32, func(r *Row) any { return when(r.hasBounds(), int64(r.UpperBound)) }},
	{"facings", columnar.String, func(r *Row) any { return when(r.hasBounds(), string(r.Facings)) }},
	{"nodes", columnar.Int64, func(r *Row) any { return when(r.hasBounds(), r.Nodes) }},
}...)

var princessColumns = commonColumns([]Column{
	{"group_size", columnar.Int32, func(r *Row) any { return int64(r.Setting.GroupSize) }},
	{"min_s", columnar.Int32, func(r *Row) any { return int64(r.Setting.MinS) }},
	{"s_cells", columnar.Int32, func(r *Row) any { return int64(r.SCells) }},
	{"s_rate", columnar.Double, func(r *Row) any { return when(r.Source == "", float64(r.Setting.SRate)/1e6) }},
	{"group_count", columnar.Int64, func(r *Row) any {
		return when(r.Status == Solved && r.GroupCount.Big == nil, r.GroupCount.Small)
	}},
	{"group_count_big", columnar.String, func(r *Row) any {
		if r.Status != Solved || r.GroupCount.Big == nil {
			return nil
		}
		return r.GroupCount.Big.String()
	}},
}...)

// The places of the columns in the lists above.
const (
	idColumn = iota
	settingColumn
	sourceColumn
	heightColumn
	widthColumn
	boardColumn
	statusColumn
	errorColumn
	elapsedColumn
	firstPuzzleColumn
)

const (
	camerasColumn = firstPuzzleColumn + iota
	wallsColumn
	typesColumn
	blindSpotsColumn
	lowerBoundColumn
	upperBoundColumn
	facingsColumn
	nodesColumn
)

const (
	groupSizeColumn = firstPuzzleColumn + iota
	minSColumn
	sCellsColumn
	sRateColumn
	groupCountColumn
	bigCountColumn
)

func when[T any](present bool, value T) any {
	if present {
		return value
	}
	return nil
}

func (r *Row) hasBounds() bool { return r.Status == Solved || r.Status == Timeout }

// MarshalJSON returns an object with every column of the row, nulls included.
func (r *Row) MarshalJSON() ([]byte, error) {
	text := make([]byte, 0, 320+len(r.Cells)+len(r.Facings))
	separator := byte('{')
	for _, column := range columnsOf(r.Setting.Puzzle) {
		text = append(append(append(text, separator, '"'), column.Name...), '"', ':')
		separator = ','
		switch value := column.value(r).(type) {
		case nil:
			text = append(text, "null"...)
		case int64:
			text = strconv.AppendInt(text, value, 10)
		default:
			encoded, err := json.Marshal(value)
			if err != nil {
				return nil, err
			}
			text = append(text, encoded...)
		}
	}
	return append(text, '}'), nil
}

package data

import (
	"errors"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// Block is a run of rows, encoded and ready to be stored. It has no methods: pass it to Writer.Commit.
// It is for package pipeline.
type Block = columnar.Group

// Encoder turns rows into blocks. The zero value is ready. It serves one goroutine, and reuses its buffers.
// It is for package pipeline.
type Encoder struct {
	writer  columnar.Writer
	columns []vector

	// Columns that depend on the setting alone are worked out once for each kind of row.
	kinds  []Row
	kindOf map[*gen.Setting]int32
	picks  []int32

	allSolved bool
	present   []byte
}

// vector holds the values of a column that are not null, in the slice of the column's type.
type vector struct {
	int32s  []int32
	int64s  []int64 // or the bits of doubles
	strings columnar.Strings
}

func (v *vector) len() int { return len(v.int32s) + len(v.int64s) + len(v.strings.Lengths) }

func (v *vector) addDouble(value float64) {
	v.int64s = append(v.int64s, int64(math.Float64bits(value)))
}

func (v *vector) reset() {
	v.int32s, v.int64s = v.int32s[:0], v.int64s[:0]
	v.strings.Reset()
}

var storedTypes = map[kind]format.Type{
	kindInt32: columnar.Int32, kindInt64: columnar.Int64, kindDouble: columnar.Double, kindString: columnar.String,
}

// schemaOf returns the columns of a known puzzle's files in a format version.
// A block has those of the latest, and a file of an earlier one leaves the others out.
func schemaOf(puzzle solver.Puzzle, version int) (fields []columnar.Field) {
	for _, column := range puzzleOf(puzzle).columns {
		if version >= 2 || !column.has(sinceFormat2) {
			fields = append(fields, columnar.Field{Name: column.Name, Type: storedTypes[column.kind]})
		}
	}
	return fields
}

// Encode encodes one or more rows of one run, in rising order of id.
func (e *Encoder) Encode(rows []Row) (*Block, error) { return e.encode(rows, nil) }

// encode takes all but the results from a group of the run's copy, still compressed, if the rows are all of one.
func (e *Encoder) encode(rows []Row, whole *ImportedBoards) (*Block, error) {
	if len(rows) == 0 {
		return nil, errors.New("no rows to encode")
	}
	puzzle, err := rows[0].puzzle()
	if err != nil {
		return nil, err
	}
	e.reset(len(puzzle.columns))
	for cached := range slices.Chunk(rows, cachedRows) {
		if whole == nil {
			if err := e.gatherBoards(cached); err != nil {
				return nil, err
			}
		}
		e.gatherOutcomes(cached)
		puzzle.gather(e.columns, cached)
	}
	e.writer.Begin(schemaOf(rows[0].Setting.Puzzle, latestFormat), len(rows))
	for i := range puzzle.columns {
		column := &puzzle.columns[i]
		if whole != nil && (i <= boardColumn || column.has(bySetting)) {
			e.writer.Copy(whole.file.File, whole.group, i)
		} else {
			e.write(i, column, rows)
		}
	}
	return e.writer.Finish()
}

func (e *Encoder) reset(columns int) {
	if e.kindOf == nil {
		e.kindOf = map[*gen.Setting]int32{}
	}
	clear(e.kindOf)
	e.kinds, e.picks = e.kinds[:0], e.picks[:0]
	e.allSolved = true
	e.columns = columnar.Resize(e.columns, columns)
	for i := range e.columns {
		e.columns[i].reset()
	}
}

// gatherBoards takes what is known of rows before they are solved.
func (e *Encoder) gatherBoards(rows []Row) error {
	picks, ids := extend(&e.picks, len(rows)), extend(&e.columns[idColumn].int64s, len(rows))
	var setting *gen.Setting
	var kind int32
	for i := range rows {
		row := &rows[i]
		if row.Setting == nil {
			return errNoSetting
		}
		if row.Setting != setting {
			setting, kind = row.Setting, e.kind(row.Setting, row.ID, row.Source)
		}
		picks[i], ids[i] = kind, row.ID
		if row.Source != "" {
			columnar.Add(&e.columns[sourceColumn].strings, row.Source)
		}
	}
	boards := &e.columns[boardColumn].strings
	text, lengths := boards.Text, extend(&boards.Lengths, len(rows))
	for i := range rows {
		text, lengths[i] = append(text, rows[i].Cells...), int32(len(rows[i].Cells))
	}
	boards.Text = text
	return nil
}

// gatherOutcomes takes the results that all puzzles have.
func (e *Encoder) gatherOutcomes(rows []Row) {
	for i := range rows {
		row := &rows[i]
		if row.Status != Solved {
			e.allSolved = false
		}
		if row.ElapsedUS >= 0 {
			e.columns[elapsedColumn].int64s = append(e.columns[elapsedColumn].int64s, row.ElapsedUS)
		}
		if row.Error != "" {
			columnar.Add(&e.columns[errorColumn].strings, row.Error)
		}
	}
}

// extend lengthens a slice, and returns the new elements to be filled in. That is faster than appending each.
func extend[T any](values *[]T, count int) []T {
	start := len(*values)
	*values = slices.Grow(*values, count)[:start+count]
	return (*values)[start:][:count]
}

// kind numbers the settings in order of appearance.
func (e *Encoder) kind(setting *gen.Setting, id int64, source string) int32 {
	// A sweep deals its settings in a cycle, which spares it the map.
	if len(e.kinds) > 0 {
		inCycle := uint32(id-e.kinds[0].ID) % uint32(len(e.kinds))
		if e.kinds[inCycle].Setting == setting {
			return int32(inCycle)
		}
	}
	kind, known := e.kindOf[setting]
	if !known {
		kind = int32(len(e.kinds))
		e.kindOf[setting] = kind
		e.kinds = append(e.kinds, Row{ID: id, Setting: setting, Source: source, ElapsedUS: -1})
	}
	return kind
}

// write picks the encoding from the column's description.
func (e *Encoder) write(index int, column *Field, rows []Row) {
	w, values := &e.writer, &e.columns[index]
	switch {
	case index == idColumn:
		w.RisingInt64s(values.int64s)
	case index == statusColumn && e.allSolved:
		w.Choice([]any{Solved.String()}, nil)
	case index == statusColumn:
		for i := range rows {
			values.int32s = append(values.int32s, int32(rows[i].Status))
		}
		w.Choice([]any{nil, Solved.String(), Timeout.String(), Failed.String()}, values.int32s)
	case column.has(bySetting):
		e.writeByKind(column)
	case column.kind == kindInt32:
		w.Int32s(values.int32s, e.presence(column, values, rows))
	case column.kind == kindInt64:
		w.Int64s(values.int64s, e.presence(column, values, rows))
	case column.kind == kindDouble:
		w.PortableNumbers(values.int64s, e.presence(column, values, rows))
	case column.has(letters):
		w.Letters(values.strings, e.presence(column, values, rows))
	default:
		w.Text(values.strings, e.presence(column, values, rows))
	}
}

// writeByKind writes a column that is the same in all rows of a kind.
func (e *Encoder) writeByKind(column *Field) {
	options := make([]any, len(e.kinds))
	for i := range e.kinds {
		options[i] = column.Value(&e.kinds[i])
	}
	e.writer.Choice(options, e.picks)
}

// presence marks the rows that have a value in a column. It is nil if all do, or none.
func (e *Encoder) presence(column *Field, values *vector, rows []Row) []byte {
	if values.len() == 0 || values.len() == len(rows) {
		return nil
	}
	e.present = columnar.Resize(e.present, len(rows))
	for i := range rows {
		e.present[i] = 1
		if column.Value(&rows[i]) == nil {
			e.present[i] = 0
		}
	}
	return e.present
}

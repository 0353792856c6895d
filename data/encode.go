package data

import (
	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// Block is a run of rows, encoded and ready to be stored. It has no methods: pass it to Writer.Commit.
type Block = columnar.Group

// Encoder turns rows into blocks. The zero value is ready. It serves one goroutine, and reuses its buffers.
type Encoder struct {
	writer columnar.Writer

	// Columns that depend on the setting alone are worked out once for each kind of row.
	kinds  []*Row
	kindOf map[gen.Setting]int32
	picks  []int32

	ids, elapsed, counts, nodes             []int64
	statuses, answers, lower, upper, sCells []int32
	sources, boards, errors, text           columnar.Strings
	present                                 []byte
	allSolved                               bool
}

// Encode encodes one or more rows of one run, in rising order of id.
func (e *Encoder) Encode(rows []Row) (*Block, error) {
	puzzle := rows[0].Setting.Puzzle
	columns, w := columnsOf(puzzle), &e.writer
	e.gather(rows, puzzle == solver.CCTV)

	w.Begin(fieldsOf(puzzle), len(rows))
	w.RisingInt64s(e.ids)
	e.bySetting(columns[settingColumn])
	w.Text(e.sources, nil)
	e.bySetting(columns[heightColumn], columns[widthColumn])
	w.Letters(e.boards, nil)
	if e.allSolved {
		w.Choice([]any{Solved.String()}, nil)
	} else {
		w.Choice([]any{nil, Solved.String(), Timeout.String(), Failed.String()}, e.statuses)
	}
	w.Text(e.errors, e.presence(rows, len(e.errors.Lengths), columns[errorColumn]))
	w.Int64s(e.elapsed, e.presence(rows, len(e.elapsed), columns[elapsedColumn]))
	if puzzle == solver.CCTV {
		e.bySetting(columns[camerasColumn], columns[wallsColumn], columns[typesColumn])
		w.Int32s(e.answers, e.presence(rows, len(e.answers), columns[blindSpotsColumn]))
		bounded := e.presence(rows, len(e.lower), columns[lowerBoundColumn])
		w.Int32s(e.lower, bounded)
		w.Int32s(e.upper, bounded)
		w.Letters(e.text, bounded)
		w.Int64s(e.nodes, bounded)
	} else {
		e.bySetting(columns[groupSizeColumn], columns[minSColumn])
		w.Int32s(e.sCells, nil)
		e.bySetting(columns[sRateColumn])
		w.Int64s(e.counts, e.presence(rows, len(e.counts), columns[groupCountColumn]))
		w.Text(e.text, e.presence(rows, len(e.text.Lengths), columns[bigCountColumn]))
	}
	return w.Finish()
}

// gather splits the rows into columns in one pass, since they do not fit in the nearest cache.
func (e *Encoder) gather(rows []Row, isCCTV bool) {
	e.reset(len(rows))
	var setting *gen.Setting
	var kind int32
	for i := range rows {
		row := &rows[i]
		if row.Setting != setting {
			setting, kind = row.Setting, e.kind(row)
		}
		e.ids[i], e.picks[i], e.statuses[i], e.sCells[i] = row.ID, kind, int32(row.Status), row.SCells
		columnar.Add(&e.boards, row.Cells)
		if row.Source != "" {
			columnar.Add(&e.sources, row.Source)
		}
		if row.ElapsedUS >= 0 {
			e.elapsed = append(e.elapsed, row.ElapsedUS)
		}
		if row.Error != "" {
			columnar.Add(&e.errors, row.Error)
		}
		switch {
		case row.Status != Solved:
			e.allSolved = false
		case isCCTV:
			e.answers = append(e.answers, row.UpperBound)
		case row.GroupCount.Big == nil:
			e.counts = append(e.counts, row.GroupCount.Small)
		default:
			columnar.Add(&e.text, row.GroupCount.Big.String())
		}
		if isCCTV && row.hasBounds() {
			e.lower, e.upper = append(e.lower, row.LowerBound), append(e.upper, row.UpperBound)
			e.nodes = append(e.nodes, row.Nodes)
			columnar.Add(&e.text, row.Facings)
		}
	}
}

func (e *Encoder) reset(rows int) {
	if e.kindOf == nil {
		e.kindOf = map[gen.Setting]int32{}
	}
	clear(e.kindOf)
	e.kinds, e.allSolved = e.kinds[:0], true
	e.ids, e.picks, e.statuses, e.sCells = sized(e.ids, rows), sized(e.picks, rows), sized(e.statuses, rows), sized(e.sCells, rows)
	e.elapsed, e.counts, e.nodes = e.elapsed[:0], e.counts[:0], e.nodes[:0]
	e.answers, e.lower, e.upper = e.answers[:0], e.lower[:0], e.upper[:0]
	for _, column := range []*columnar.Strings{&e.sources, &e.boards, &e.errors, &e.text} {
		column.Reset()
	}
}

// kind numbers the distinct settings in order of appearance.
func (e *Encoder) kind(row *Row) int32 {
	// A sweep deals its settings in a cycle, which spares it the map.
	if next := uint32(row.ID-e.ids[0]) % uint32(max(1, len(e.kinds))); len(e.kinds) > 0 && e.kinds[next].Setting == row.Setting {
		return int32(next)
	}
	kind, known := e.kindOf[*row.Setting]
	if !known {
		kind = int32(len(e.kinds))
		e.kindOf[*row.Setting] = kind
		e.kinds = append(e.kinds, row)
	}
	return kind
}

func (e *Encoder) bySetting(columns ...Column) {
	options := make([]any, len(e.kinds))
	for _, column := range columns {
		for i, row := range e.kinds {
			options[i] = column.value(row)
		}
		e.writer.Choice(options, e.picks)
	}
}

// presence marks the rows that have a value in a column, of which there are count.
func (e *Encoder) presence(rows []Row, count int, column Column) []byte {
	e.present = e.present[:0]
	if count == 0 || count == len(rows) {
		return nil
	}
	for i := range rows {
		if column.value(&rows[i]) == nil {
			e.present = append(e.present, 0)
		} else {
			e.present = append(e.present, 1)
		}
	}
	return e.present
}

// sized returns a slice of the given length and any content, in the old one's memory if that is enough.
func sized[T any](old []T, length int) []T {
	if cap(old) < length {
		return make([]T, length)
	}
	return old[:length]
}

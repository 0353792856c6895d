package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/gen"
)

// Detail says how much of each row to read. Of two details, min gives the one that covers both.
type Detail uint8

const (
	// Everything fills in whole rows, and checks every column.
	Everything Detail = iota
	// Numbers leaves out Cells, Facings, Source and Error, and is several times faster.
	Numbers
	// Answers also leaves out ElapsedUS, Nodes and SCells, and is faster still.
	Answers
)

func (d Detail) covers(needed Detail) bool { return d <= needed }

// cachedRows is how many rows fit the nearest cache. Encoding and decoding are bound by moving rows through memory.
const cachedRows = 128

// decoder turns row groups into rows, and refuses those that contradict the manifest or themselves.
type decoder struct {
	manifest *Manifest
	puzzle   *puzzle
	detail   Detail
	content  []byte // the file being read
	columns  []columnar.Column
	rows     [cachedRows]Row
	shapes   map[gen.Setting]*gen.Setting // of imported boards
	expected map[*gen.Setting][]any       // by column, the values that a setting decides

	decided     []int // the columns that a setting decides
	settingsEnd int   // see findSettingsEnd
}

// decoder lends one, to be put back in r.decoders.
func (r *Run) decoder() *decoder {
	if d, _ := r.decoders.Get().(*decoder); d != nil {
		return d
	}
	manifest := &r.Manifest
	puzzle := puzzleOf(manifest.Puzzle)
	d := &decoder{
		manifest: manifest, puzzle: puzzle, columns: make([]columnar.Column, len(puzzle.columns)),
		shapes: map[gen.Setting]*gen.Setting{}, expected: map[*gen.Setting][]any{},
	}
	for i := range puzzle.columns {
		if puzzle.columns[i].has(bySetting) {
			d.decided = append(d.decided, i)
		}
	}
	return d
}

func (d *decoder) wants(column *Field) bool {
	switch {
	case d.detail == Everything:
		return true
	case column.has(redundant | generated):
		return false
	case column.has(bySetting):
		return d.manifest.From != nil // else the manifest has it
	}
	return d.detail.covers(column.needs)
}

func (d *decoder) number(column, row int) int64 { return d.columns[column].Numbers[row] }

func (d *decoder) text(column, row int) []byte { return d.columns[column].Text(d.number(column, row)) }

// load reads the columns of a group.
func (d *decoder) load(file *columnar.File, group int) error {
	for i := range d.columns {
		if !d.wants(&d.puzzle.columns[i]) {
			continue
		}
		if err := file.Read(group, i, &d.columns[i]); err != nil {
			return err
		}
	}
	clear(d.rows[:]) // once is enough, as every batch overwrites the same fields
	if d.detail == Everything {
		d.settingsEnd = d.findSettingsEnd()
	}
	return nil
}

// decode returns up to cachedRows of the loaded group's rows, from first to just below end, whose ids must rise within ids.
// They are valid until the next call.
func (d *decoder) decode(first, end int, ids Part) ([]Row, error) {
	rows := d.rows[:end-first]
	if err := d.readIDs(rows, first, ids); err != nil {
		return nil, err
	}
	if unsound := d.readResults(rows, first); unsound != nil {
		return nil, contradiction(unsound)
	}
	return rows, nil
}

func contradiction(row *Row) error {
	return fmt.Errorf("the columns of id %d contradict each other or the manifest", row.ID)
}

// readIDs fills in each row's id, status and setting.
func (d *decoder) readIDs(rows []Row, first int, ids Part) error {
	statuses := d.columns[statusColumn].Numbers[first:][:len(rows)]
	var status Status
	statusIndex := int64(columnar.Null) // of the text that status was parsed from
	for i, id := range d.columns[idColumn].Numbers[first:][:len(rows)] {
		if id < ids.First || id >= ids.End {
			return fmt.Errorf("id %d is repeated or out of place", id)
		}
		ids.First = id + 1
		if statuses[i] != statusIndex {
			statusIndex = statuses[i]
			status = parseStatus(d.text(statusColumn, first+i))
		}
		if status == 0 {
			return fmt.Errorf("id %d has no status", id)
		}
		rows[i].ID, rows[i].Status = id, status
	}
	if d.manifest.From == nil {
		assignSettings(rows, d.manifest.Settings)
	} else {
		d.readShapes(rows, first)
	}
	return nil
}

func parseStatus(text []byte) Status {
	for status := Solved; status <= Failed; status++ {
		if string(text) == status.String() {
			return status
		}
	}
	return 0
}

// assignSettings gives each row the setting of its id. As a division is slow, it counts instead where no id is missing.
func assignSettings(rows []Row, settings []gen.Setting) {
	index, previous := 0, int64(-1)
	for i := range rows {
		id := rows[i].ID
		if id != previous+1 {
			index = int(id % int64(len(settings)))
		}
		rows[i].Setting = &settings[index]
		previous = id
		index++
		if index == len(settings) {
			index = 0
		}
	}
}

// readShapes gives each of the user's own boards a setting, which those of the same shape share.
func (d *decoder) readShapes(rows []Row, first int) {
	var shared *gen.Setting
	shape := gen.Setting{Puzzle: d.manifest.Puzzle}
	for i := range rows {
		shape.Height, shape.Width = int(d.number(heightColumn, first+i)), int(d.number(widthColumn, first+i))
		d.puzzle.shape(d, first+i, &shape)
		if shared == nil || *shared != shape {
			shared = d.shapes[shape]
		}
		if shared == nil {
			shared = new(shape)
			d.shapes[shape] = shared
		}
		rows[i].Setting = shared
	}
}

func (d *decoder) readResults(rows []Row, first int) (unsound *Row) {
	if d.detail.covers(Numbers) {
		for i, elapsed := range d.columns[elapsedColumn].Numbers[first:][:len(rows)] {
			rows[i].ElapsedUS = elapsed
		}
	}
	if d.detail == Everything {
		unsound = cmp.Or(d.readBoards(rows, first), d.readRemarks(rows, first), d.checkSettings(rows, first))
	}
	return cmp.Or(unsound, d.puzzle.scatter(d, rows, first))
}

func (d *decoder) readBoards(rows []Row, first int) (unsound *Row) {
	boards := &d.columns[boardColumn]
	for i, board := range boards.Numbers[first:][:len(rows)] {
		cells := boards.Text(board)
		s := rows[i].Setting
		if s.Height < 1 || s.Width < 1 || len(cells) != s.Height*s.Width {
			return &rows[i]
		}
		rows[i].Cells = cells
	}
	return nil
}

// readRemarks fills in the sources and errors, of which most groups have none.
func (d *decoder) readRemarks(rows []Row, first int) (unsound *Row) {
	imported := d.manifest.From != nil
	if !imported && d.columns[sourceColumn].AllNull() && d.columns[errorColumn].AllNull() {
		return nil
	}
	for i := range rows {
		row := &rows[i]
		row.Source, row.Error = string(d.text(sourceColumn, first+i)), string(d.text(errorColumn, first+i))
		if (row.Source != "") != imported {
			return row
		}
	}
	return nil
}

// findSettingsEnd returns how many of the loaded group's rows checkSettings must look at. Where no id is missing,
// and each row repeats the one a cycle of settings before it, the later rows are as sound as the first cycle.
func (d *decoder) findSettingsEnd() int {
	ids := d.columns[idColumn].Numbers
	cycle := d.manifest.cycle()
	rows := len(ids)
	if cycle >= rows || ids[rows-1]-ids[0] != int64(rows-1) {
		return rows
	}
	for _, column := range d.decided {
		c := &d.columns[column]
		if !c.Constant && !slices.Equal(c.Numbers[cycle:], c.Numbers[:rows-cycle]) {
			return rows
		}
	}
	return cycle
}

// checkSettings compares the columns that a setting decides with the rows' settings.
func (d *decoder) checkSettings(rows []Row, first int) (unsound *Row) {
	for i := range min(len(rows), d.settingsEnd-first) {
		expected := d.expectedOf(&rows[i])
		for _, column := range d.decided {
			if !d.holds(column, first+i, expected[column]) {
				return &rows[i]
			}
		}
	}
	return nil
}

func (d *decoder) expectedOf(row *Row) []any {
	values := d.expected[row.Setting]
	if values == nil {
		values = make([]any, len(d.columns))
		for _, column := range d.decided {
			values[column] = d.puzzle.columns[column].Value(row)
		}
		d.expected[row.Setting] = values
	}
	return values
}

func (d *decoder) holds(column, row int, value any) bool {
	entry := d.number(column, row)
	switch value := value.(type) {
	case int64:
		return entry == value
	case float64:
		return math.Float64frombits(uint64(entry)) == value
	case string:
		return string(d.text(column, row)) == value
	}
	return entry == columnar.Null
}

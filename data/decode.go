package data

import (
	"fmt"
	"math"
	"math/big"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

// Detail says how much of each row to read.
type Detail uint8

const (
	// Everything fills in whole rows, and checks every column.
	Everything Detail = iota
	// Numbers leaves out Cells, Facings, Source and Error, and is several times faster.
	Numbers
	// Answers also leaves out ElapsedUS, Nodes and SCells, and is faster still.
	Answers
)

// cachedRows is how many rows fit the nearest cache. Reading only numbers is bound by moving rows through memory.
const cachedRows = 128

// decoder turns row groups into rows, and refuses those that contradict the manifest or themselves.
type decoder struct {
	manifest *Manifest
	detail   Detail
	content  []byte // the file being read
	columns  [nodesColumn + 1]columnar.Column
	rows     []Row
	shapes   map[gen.Setting]*gen.Setting // of imported boards
	names    []string                     // of the manifest's settings, as they are needed
}

func (d *decoder) isCCTV() bool { return d.manifest.Puzzle == solver.CCTV }

func (d *decoder) wants(column int) bool {
	if d.detail == Everything {
		return true
	}
	switch columnsOf(d.manifest.Puzzle)[column].Name {
	case "setting", "source", "board", "error", "types", "blind_spots", "facings", "s_rate":
		return false
	case "height", "width", "cameras", "walls", "group_size", "min_s":
		return d.manifest.From != nil
	case "elapsed_us", "nodes", "s_cells":
		return d.detail == Numbers
	}
	return true
}

func (d *decoder) number(column, row int) int64 { return d.columns[column].Numbers[row] }

func (d *decoder) text(column, row int) []byte { return d.columns[column].Text(d.number(column, row)) }

// load reads the columns of a group, and returns the number of its rows that decode should take at a time.
func (d *decoder) load(file *columnar.File, group int) (batch int, err error) {
	for column := range columnsOf(d.manifest.Puzzle) {
		if d.wants(column) {
			if err := file.Read(group, column, &d.columns[column]); err != nil {
				return 0, err
			}
		}
	}
	if batch = file.Rows(group); d.detail != Everything {
		batch = cachedRows
	}
	// Once is enough, as every batch overwrites the same fields.
	d.rows = sized(d.rows, batch)
	clear(d.rows)
	return batch, nil
}

// decode returns the loaded group's rows from first to just below end, whose ids must rise within ids.
// They are valid until the next call.
func (d *decoder) decode(first, end int, ids Part) ([]Row, error) {
	rows := d.rows[:end-first]
	statuses := d.columns[statusColumn].Numbers[first:end]
	statusIndex, status := int64(columnar.Null), Status(0)
	for i, id := range d.columns[idColumn].Numbers[first:end] {
		if id < ids.First || id >= ids.End {
			return nil, fmt.Errorf("id %d is repeated or out of place", id)
		}
		ids.First = id + 1
		if statuses[i] != statusIndex {
			statusIndex, status = statuses[i], parseStatus(d.text(statusColumn, first+i))
		}
		rows[i].ID, rows[i].Status = id, status
	}
	if d.detail != Answers {
		d.readMeasures(rows, first)
	}
	if d.manifest.From == nil {
		assignSettings(rows, d.manifest.Settings)
	} else {
		d.readShapes(rows, first)
	}
	var unsound *Row
	if d.isCCTV() {
		unsound = d.readBounds(rows, first)
	} else {
		unsound = d.readCounts(rows, first)
	}
	for i := 0; d.detail == Everything && unsound == nil && i < len(rows); i++ {
		if !d.readText(&rows[i], first+i) {
			unsound = &rows[i]
		}
	}
	if unsound != nil {
		return nil, fmt.Errorf("the columns of id %d contradict each other or the manifest", unsound.ID)
	}
	return rows, nil
}

func parseStatus(text []byte) Status {
	for status := Solved; status <= Failed; status++ {
		if string(text) == status.String() {
			return status
		}
	}
	return 0
}

// assignSettings divides only where ids are missing.
func assignSettings(rows []Row, settings []gen.Setting) {
	index, previous := 0, int64(-1)
	for i := range rows {
		id := rows[i].ID
		if id != previous+1 {
			index = int(id % int64(len(settings)))
		}
		rows[i].Setting, previous = &settings[index], id
		if index++; index == len(settings) {
			index = 0
		}
	}
}

// readShapes gives each of the user's own boards a setting, which those of the same shape share.
func (d *decoder) readShapes(rows []Row, first int) {
	var shared *gen.Setting
	for i := first; i < first+len(rows); i++ {
		shape := gen.Setting{Puzzle: d.manifest.Puzzle, Height: int(d.number(heightColumn, i)), Width: int(d.number(widthColumn, i))}
		if d.isCCTV() {
			shape.Cameras, shape.Walls = int(d.number(camerasColumn, i)), int(d.number(wallsColumn, i))
		} else {
			shape.GroupSize, shape.MinS = int(d.number(groupSizeColumn, i)), int(d.number(minSColumn, i))
		}
		if shared == nil || *shared != shape {
			if shared = d.shapes[shape]; shared == nil {
				shared = new(shape)
				d.shapes[shape] = shared
			}
		}
		rows[i-first].Setting = shared
	}
}

func (d *decoder) readMeasures(rows []Row, first int) {
	isCCTV := d.isCCTV()
	for i := range rows {
		row := &rows[i]
		row.ElapsedUS, row.Nodes = d.number(elapsedColumn, first+i), 0
		if !isCCTV {
			row.SCells = int32(d.number(sCellsColumn, first+i))
		} else if row.hasBounds() {
			row.Nodes = d.number(nodesColumn, first+i)
		}
	}
}

// readBounds returns the first row that is unsound, or nil.
func (d *decoder) readBounds(rows []Row, first int) *Row {
	lowers, uppers := d.columns[lowerBoundColumn].Numbers[first:], d.columns[upperBoundColumn].Numbers[first:]
	for i := range rows {
		row, lower, upper := &rows[i], lowers[i], uppers[i]
		sound := lower == columnar.Null && upper == columnar.Null
		if row.hasBounds() {
			row.LowerBound, row.UpperBound = int32(lower), int32(upper)
			sound = 0 <= lower && lower <= upper && (lower == upper) == (row.Status == Solved)
		} else {
			row.LowerBound, row.UpperBound = 0, 0
		}
		if !sound {
			return row
		}
	}
	return nil
}

// readCounts returns the first row that is unsound, or nil.
func (d *decoder) readCounts(rows []Row, first int) *Row {
	smalls, bigs := d.columns[groupCountColumn].Numbers[first:], d.columns[bigCountColumn].Numbers[first:]
	for i := range rows {
		row, small, hasBig := &rows[i], smalls[i], bigs[i] != columnar.Null
		row.GroupCount = princess.Count{}
		var sound bool
		switch {
		case row.Status != Solved:
			sound = small == columnar.Null && !hasBig
		case hasBig:
			count, ok := new(big.Int).SetString(string(d.text(bigCountColumn, first+i)), 10)
			row.GroupCount.Big = count
			sound = ok && count.BitLen() > 63 && count.Sign() > 0 && small == columnar.Null
		default:
			row.GroupCount.Small, sound = small, small >= 0
		}
		if !sound {
			return row
		}
	}
	return nil
}

func (d *decoder) readText(row *Row, i int) bool {
	row.Cells, row.Source, row.Error = d.text(boardColumn, i), string(d.text(sourceColumn, i)), string(d.text(errorColumn, i))
	s := row.Setting
	if d.isCCTV() {
		row.Facings = d.text(facingsColumn, i)
		blindSpots := int64(columnar.Null)
		if row.Status == Solved {
			blindSpots = int64(row.UpperBound)
		}
		if d.number(blindSpotsColumn, i) != blindSpots || row.hasBounds() && len(row.Facings) != s.Cameras {
			return false
		}
	}
	if s.Height < 1 || s.Width < 1 || len(row.Cells) != s.Height*s.Width {
		return false
	}
	if d.manifest.From != nil {
		return row.Source != "" && d.number(settingColumn, i) == columnar.Null
	}
	return row.Source == "" && d.matchesSetting(row, i)
}

// matchesSetting compares the stored columns of a generated row with the manifest's setting.
func (d *decoder) matchesSetting(row *Row, i int) bool {
	s := row.Setting
	if d.names == nil {
		d.names = make([]string, len(d.manifest.Settings))
	}
	name := &d.names[row.ID%int64(len(d.names))]
	if *name == "" {
		*name = s.String()
	}
	holds := func(column, value int) bool { return d.number(column, i) == int64(value) }
	switch {
	case string(d.text(settingColumn, i)) != *name || !holds(heightColumn, s.Height) || !holds(widthColumn, s.Width):
		return false
	case d.isCCTV():
		return holds(camerasColumn, s.Cameras) && holds(wallsColumn, s.Walls) && string(d.text(typesColumn, i)) == s.Types
	}
	rate := math.Float64frombits(uint64(d.number(sRateColumn, i)))
	return holds(groupSizeColumn, s.GroupSize) && holds(minSColumn, s.MinS) && rate == float64(s.SRate)/1e6
}

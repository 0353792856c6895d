package data

import (
	"fmt"
	"math"
	"math/big"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// Detail says how much of each row to read.
type Detail uint8

const (
	// Everything fills in whole rows, and checks every column.
	Everything Detail = iota
	// Numbers leaves out Cells, Facings, Source and Error, and is several times faster.
	Numbers
)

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
	}
	return true
}

func (d *decoder) number(column, row int) int64 { return d.columns[column].Numbers[row] }

func (d *decoder) text(column, row int) []byte { return d.columns[column].Text(d.number(column, row)) }

// decode returns a group's rows, whose ids must rise within ids. They are valid until the next call.
func (d *decoder) decode(file *columnar.File, group int, ids Part) ([]Row, error) {
	for column := range columnsOf(d.manifest.Puzzle) {
		if d.wants(column) {
			if err := file.Read(group, column, &d.columns[column]); err != nil {
				return nil, err
			}
		}
	}
	d.rows = sized(d.rows, file.Rows(group))
	isCCTV := d.isCCTV()
	statusIndex, status := int64(columnar.Null), Status(0)
	for i := range d.rows {
		id := d.number(idColumn, i)
		if id < ids.First || id >= ids.End {
			return nil, fmt.Errorf("id %d is repeated or out of place", id)
		}
		ids.First = id + 1
		if index := d.number(statusColumn, i); index != statusIndex {
			statusIndex, status = index, parseStatus(d.text(statusColumn, i))
		}
		row := &d.rows[i]
		*row = Row{}
		row.ID, row.Setting, row.Status, row.ElapsedUS = id, d.setting(id, i), status, d.number(elapsedColumn, i)
		var sound bool
		if isCCTV {
			sound = d.readBounds(row, i)
		} else {
			sound = d.readCount(row, i)
		}
		if !sound || d.detail == Everything && !d.readText(row, i) {
			return nil, fmt.Errorf("the columns of id %d contradict each other or the manifest", id)
		}
	}
	return d.rows, nil
}

func parseStatus(text []byte) Status {
	for status := Solved; status <= Failed; status++ {
		if string(text) == status.String() {
			return status
		}
	}
	return 0
}

func (d *decoder) setting(id int64, i int) *gen.Setting {
	if settings := d.manifest.Settings; len(settings) == 1 {
		return &settings[0]
	} else if len(settings) > 1 {
		return &settings[id%int64(len(settings))]
	}
	shape := gen.Setting{Puzzle: d.manifest.Puzzle, Height: int(d.number(heightColumn, i)), Width: int(d.number(widthColumn, i))}
	if d.isCCTV() {
		shape.Cameras, shape.Walls = int(d.number(camerasColumn, i)), int(d.number(wallsColumn, i))
	} else {
		shape.GroupSize, shape.MinS = int(d.number(groupSizeColumn, i)), int(d.number(minSColumn, i))
	}
	if i > 0 && *d.rows[i-1].Setting == shape {
		return d.rows[i-1].Setting
	}
	shared := d.shapes[shape]
	if shared == nil {
		shared = new(shape)
		d.shapes[shape] = shared
	}
	return shared
}

func (d *decoder) readBounds(row *Row, i int) bool {
	lower, upper := d.number(lowerBoundColumn, i), d.number(upperBoundColumn, i)
	if !row.hasBounds() {
		return lower == columnar.Null && upper == columnar.Null
	}
	row.LowerBound, row.UpperBound, row.Nodes = int32(lower), int32(upper), d.number(nodesColumn, i)
	return 0 <= lower && lower <= upper && (lower == upper) == (row.Status == Solved)
}

func (d *decoder) readCount(row *Row, i int) bool {
	row.SCells = int32(d.number(sCellsColumn, i))
	small, hasBig := d.number(groupCountColumn, i), d.number(bigCountColumn, i) != columnar.Null
	switch {
	case row.Status != Solved:
		return small == columnar.Null && !hasBig
	case hasBig:
		count, ok := new(big.Int).SetString(string(d.text(bigCountColumn, i)), 10)
		row.GroupCount.Big = count
		return ok && count.BitLen() > 63 && count.Sign() > 0 && small == columnar.Null
	}
	row.GroupCount.Small = small
	return small >= 0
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

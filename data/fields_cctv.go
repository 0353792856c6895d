package data

import (
	"cmp"
	"slices"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/gen"
)

var cctvPuzzle = puzzle{
	columns: slices.Concat(commonColumns, cctvColumns),
	derived: cctvDerived,
	labels:  cctvLabels,
	bounds:  cctvBounds,
	gather:  gatherCCTV,
	scatter: scatterCCTV,
	shape: func(d *decoder, row int, setting *gen.Setting) {
		setting.Cameras, setting.Walls = int(d.number(camerasColumn, row)), int(d.number(wallsColumn, row))
	},
}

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

var cctvColumns = []Field{
	{
		Name: "cameras", Meaning: "The number of cameras.",
		kind: kindInt32, needs: Answers, traits: bySetting,
		get: integer(func(r *Row) (int64, bool) { return int64(r.Setting.Cameras), true }),
	},
	{
		Name: "walls", Meaning: "The number of walls.",
		kind: kindInt32, needs: Answers, traits: bySetting,
		get: integer(func(r *Row) (int64, bool) { return int64(r.Setting.Walls), true }),
	},
	{
		Name: "types", Meaning: "The digits that camera types were drawn from. Null for a board that was read from a file.",
		kind: kindString, needs: Answers, traits: bySetting | generated,
		get: text(func(r *Row) (string, bool) { return r.Setting.Types, r.Source == "" }),
	},
	{
		Name: "blind_spots", Meaning: "The answer: the proven minimum of blind spots. Null unless solved.",
		kind: kindInt32, needs: Answers, traits: isAnswer | redundant,
		get: integer(func(r *Row) (int64, bool) { return int64(r.UpperBound), r.Status == Solved }),
	},
	{
		Name: "lower_bound", Meaning: "No facings leave fewer blind spots. Null when failed.",
		kind: kindInt32, needs: Answers,
		get: integer(func(r *Row) (int64, bool) { return int64(r.LowerBound), r.hasBounds() }),
	},
	{
		Name: "upper_bound", Meaning: "The blind spots that `facings` leaves. Null when failed.",
		kind: kindInt32, needs: Answers,
		get: integer(func(r *Row) (int64, bool) { return int64(r.UpperBound), r.hasBounds() }),
	},
	{
		Name:    "facings",
		Meaning: "`U`, `R`, `D` or `L` for each camera in reading order: one way, often of many, to reach `upper_bound`.",
		kind:    kindString, needs: Everything, traits: letters,
		get: getter{text: func(text []byte, r *Row) ([]byte, bool) { return append(text, r.Facings...), r.hasBounds() }},
	},
	{
		Name:    "nodes",
		Meaning: "The solver's search steps, comparable within one release. At judge size they say little of how hard a board is.",
		kind:    kindInt64, needs: Numbers, traits: effort,
		get: integer(func(r *Row) (int64, bool) { return r.Nodes, r.hasBounds() }),
	},
}

var cctvDerived = []Field{
	{
		Name: "gap", Meaning: "`upper_bound - lower_bound`, which is 0 when solved.",
		kind: kindInt32, needs: Answers,
		get: integer(func(r *Row) (int64, bool) { return int64(r.UpperBound - r.LowerBound), r.hasBounds() }),
	},
	{
		Name: "layout", Meaning: "`uniform`, `rooms:N` or the name of a floor plan. Null for a board that was read from a file.",
		kind: kindString, needs: Answers, traits: bySetting | generated | endsInLayout,
		get: text(func(r *Row) (string, bool) { return cmp.Or(r.Setting.Layout, "uniform"), r.Source == "" }),
	},
	typedPercent("cameras"),
	typedPercent("walls"),
}

// typedPercent lets boards of several sizes be grouped by density, which their rounded counts would not.
func typedPercent(flag string) Field {
	return Field{
		Name: flag + "_percent", Meaning: "The percentage that `--" + flag + "` gave, as typed. Null for a count.",
		kind: kindDouble, needs: Answers, traits: bySetting | generated,
		bind: func(run *Run) getter {
			values := run.typedFlags()[flag]
			return getter{real: func(r *Row) (float64, bool) {
				if len(values) == 0 {
					return 0, false
				}
				value := &values[r.ID%int64(len(values))]
				return value.Number, value.Percent
			}}
		},
	}
}

func (r *Row) hasBounds() bool { return r.Status == Solved || r.Status == Timeout }

func cctvBounds(r *Row) (lower, upper int64) {
	if r.hasBounds() {
		return int64(r.LowerBound), int64(r.UpperBound)
	}
	emptyCells := r.Setting.Height*r.Setting.Width - r.Setting.Cameras - r.Setting.Walls
	return 0, int64(emptyCells)
}

func gatherCCTV(columns []vector, rows []Row) {
	answers := &columns[blindSpotsColumn]
	lower, upper := &columns[lowerBoundColumn], &columns[upperBoundColumn]
	facings, nodes := &columns[facingsColumn], &columns[nodesColumn]
	for i := range rows {
		row := &rows[i]
		if row.Status == Solved {
			answers.int32s = append(answers.int32s, row.UpperBound)
		}
		if row.hasBounds() {
			lower.int32s = append(lower.int32s, row.LowerBound)
			upper.int32s = append(upper.int32s, row.UpperBound)
			nodes.int64s = append(nodes.int64s, row.Nodes)
			columnar.Add(&facings.strings, row.Facings)
		}
	}
}

func scatterCCTV(d *decoder, rows []Row, first int) (unsound *Row) {
	lowers, uppers := d.columns[lowerBoundColumn].Numbers[first:], d.columns[upperBoundColumn].Numbers[first:]
	for i := range rows {
		row := &rows[i]
		lower, upper := lowers[i], uppers[i]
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
	if d.detail.covers(Numbers) {
		for i, nodes := range d.columns[nodesColumn].Numbers[first:][:len(rows)] {
			rows[i].Nodes = max(0, nodes) // null in a failed row
		}
	}
	if d.detail.covers(Everything) {
		return scatterFacings(d, rows, first)
	}
	return nil
}

func scatterFacings(d *decoder, rows []Row, first int) (unsound *Row) {
	for i := range rows {
		row := &rows[i]
		row.Facings = d.text(facingsColumn, first+i)
		blindSpots := int64(columnar.Null)
		if row.Status == Solved {
			blindSpots = int64(row.UpperBound)
		}
		facesAll := !row.hasBounds() || len(row.Facings) == row.Setting.Cameras
		if !facesAll || d.number(blindSpotsColumn, first+i) != blindSpots {
			return row
		}
	}
	return nil
}

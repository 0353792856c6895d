package data

import (
	"path/filepath"
	"slices"
	"strconv"

	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// puzzle is all that this package knows of one puzzle.
type puzzle struct {
	columns []Field // in their stored order, commonColumns first
	derived []Field
	labels  []Field

	// bounds returns what is proven of an unsolved row's answer. It is nil if nothing ever is.
	bounds func(*Row) (lower, upper int64)

	// These are typed loops, since a call for each value would cost as much as solving a small board.
	// gather adds the rows' results to the columns, and scatter takes them back and returns the first unsound row.
	gather  func(columns []vector, rows []Row)
	scatter func(d *decoder, rows []Row, first int) (unsound *Row)
	// shape fills in what a row of the user's own boards says of its setting, beyond the size.
	shape func(d *decoder, row int, setting *gen.Setting)
}

// puzzleOf returns nil for an unknown puzzle.
func puzzleOf(name solver.Puzzle) *puzzle {
	switch name {
	case solver.CCTV:
		return &cctvPuzzle
	case solver.Princess:
		return &princessPuzzle
	}
	return nil
}

// Columns returns a puzzle's columns in their stored order. An unknown puzzle has none.
func Columns(puzzle solver.Puzzle) []Field {
	if p := puzzleOf(puzzle); p != nil {
		return slices.Clone(p.columns)
	}
	return nil
}

// Fields returns a puzzle's columns, then the fields that follow from them, then its labels.
func Fields(puzzle solver.Puzzle) []Field {
	if p := puzzleOf(puzzle); p != nil {
		return slices.Concat(p.columns, commonDerived, p.derived, p.labels)
	}
	return nil
}

func fieldNamed(puzzle solver.Puzzle, name string) (Field, bool) {
	for _, field := range Fields(puzzle) {
		if field.Name == name {
			return field, true
		}
	}
	return Field{}, false
}

// The places of the common columns, for the typed loops.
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

var commonColumns = []Field{
	idColumn: {
		Name: "id", Meaning: "The board's number in its run, from 0.",
		kind: kindInt64, needs: Answers,
		get: integer(func(r *Row) (int64, bool) { return r.ID, true }),
	},
	settingColumn: {
		Name: "setting", Meaning: "What the board was generated from. Null for a board that was read from a file.",
		kind: kindString, needs: Answers, traits: bySetting | generated | endsInLayout,
		get: text(func(r *Row) (string, bool) { return r.Setting.String(), r.Source == "" }),
		bind: func(run *Run) getter {
			names := run.settingNames() // spelling one out would cost more than the rest of the row
			return text(func(r *Row) (string, bool) { return names[r.ID%int64(len(names))], true })
		},
	},
	sourceColumn: {
		Name: "source", Meaning: "The file and line that the board was read from. Null for a generated board.",
		kind: kindString, needs: Everything,
		get: text(func(r *Row) (string, bool) { return r.Source, r.Source != "" }),
	},
	heightColumn: {
		Name: "height", Meaning: "The board's rows.",
		kind: kindInt32, needs: Answers, traits: bySetting,
		get: integer(func(r *Row) (int64, bool) { return int64(r.Setting.Height), true }),
	},
	widthColumn: {
		Name: "width", Meaning: "The board's columns.",
		kind: kindInt32, needs: Answers, traits: bySetting,
		get: integer(func(r *Row) (int64, bool) { return int64(r.Setting.Width), true }),
	},
	boardColumn: {
		Name: "board", Meaning: "The cells row by row, one character each.",
		kind: kindString, needs: Everything, traits: letters,
		get: getter{text: func(text []byte, r *Row) ([]byte, bool) { return append(text, r.Cells...), true }},
	},
	statusColumn: {
		Name: "status", Meaning: "`solved`, `timeout` or `failed`.",
		kind: kindString, needs: Answers,
		get: text(func(r *Row) (string, bool) { return r.Status.String(), r.Status != 0 }),
	},
	errorColumn: {
		Name: "error", Meaning: "Why the board failed, else null.",
		kind: kindString, needs: Everything,
		get: text(func(r *Row) (string, bool) { return r.Error, r.Error != "" }),
	},
	elapsedColumn: {
		Name: "elapsed_us", Meaning: "Microseconds spent solving. Null for judge-size boards, which are not timed.",
		kind: kindInt64, needs: Numbers, traits: effort,
		get: integer(func(r *Row) (int64, bool) { return r.ElapsedUS, r.ElapsedUS >= 0 }),
	},
}

const runField = "run"

var commonDerived = []Field{
	{
		Name: "puzzle", Meaning: "The puzzle's name.",
		kind: kindString, needs: Answers, traits: bySetting,
		get: text(func(r *Row) (string, bool) { return string(r.Setting.Puzzle), true }),
	},
	{
		Name: runField, Meaning: "The name of the run's folder.",
		kind: kindString, needs: Answers, traits: bySetting,
		bind: func(run *Run) getter { return constant(filepath.Base(absolute(run.Dir))) },
	},
	{
		Name: "size", Meaning: "Height x width, such as `8x8`.",
		kind: kindString, needs: Answers, traits: bySetting,
		get: getter{text: func(text []byte, r *Row) ([]byte, bool) {
			text = strconv.AppendInt(text, int64(r.Setting.Height), 10)
			return strconv.AppendInt(append(text, 'x'), int64(r.Setting.Width), 10), true
		}},
	},
	{
		Name: "answer", Meaning: "The answer, of any length. Null unless solved.",
		kind: kindCount, needs: Answers, traits: isAnswer,
		get: getter{count: func(r *Row) (solver.Count, bool) { return r.Answer(), r.Status == Solved }},
	},
}

func integer(get func(*Row) (int64, bool)) getter { return getter{integer: get} }

func text(get func(*Row) (string, bool)) getter {
	return getter{text: func(text []byte, r *Row) ([]byte, bool) {
		value, present := get(r)
		return append(text, value...), present
	}}
}

func constant(value string) getter {
	return text(func(*Row) (string, bool) { return value, true })
}

// absolute gives "." a name. Without a working folder, the path must do as it is.
func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

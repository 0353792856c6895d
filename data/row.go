package data

import (
	"errors"

	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

// Status says how work on a board ended. The zero value is a board that has no result yet.
type Status uint8

// The values of the status column.
const (
	Solved Status = iota + 1
	Timeout
	Failed
)

// String returns the text of the status column.
func (s Status) String() string {
	switch s {
	case Solved:
		return "solved"
	case Timeout:
		return "timeout"
	case Failed:
		return "failed"
	}
	return ""
}

// Row is a board and its result. The results of the other puzzle are zero.
type Row struct {
	ID int64
	// Setting is shared between rows, and must not be changed. For a user's own board it holds
	// the puzzle, the size, the counts of cameras and walls, and the princess rule.
	Setting   *gen.Setting
	Source    string // "file:line" for a user's own board, else empty
	Cells     []byte // row by row, one character each
	Error     string // why it failed, else empty
	ElapsedUS int64  // microseconds spent solving; -1 for a judge-size board
	Status    Status

	SCells     int32             // princess: the number of S cells
	GroupCount princess.Count    // princess: the answer, if solved
	Estimate   princess.Estimate // princess: of the answer, if not solved; zero for none
	Done       float32           // princess: the share of the exact count that is done, while it is in progress; no column holds it

	LowerBound int32  // cctv, unless failed: no facings leave fewer blind spots
	UpperBound int32  // cctv, unless failed: what Facings leaves, and the answer if solved
	Facings    []byte // cctv, unless failed: U, R, D or L for each camera in reading order
	Nodes      int64  // cctv, unless failed: search effort
}

// Grid returns the row's board.
func (r *Row) Grid() solver.Grid {
	return solver.Grid{Height: r.Setting.Height, Width: r.Setting.Width, Cells: r.Cells}
}

// Answer returns the answer of a solved row, of either puzzle.
func (r *Row) Answer() princess.Count {
	if r.UpperBound != 0 {
		return princess.Count{Small: int64(r.UpperBound)}
	}
	return r.GroupCount
}

// Bounds returns the range that the answer is proven to lie in, whatever the status. It reports false for a puzzle without bounds.
func (r *Row) Bounds() (lower, upper int64, ok bool) {
	puzzle, err := r.puzzle()
	if err != nil || puzzle.bounds == nil {
		return 0, 0, false
	}
	lower, upper = puzzle.bounds(r)
	return lower, upper, true
}

var errNoSetting = errors.New("a row has no Setting")

func (r *Row) puzzle() (*puzzle, error) {
	if r.Setting == nil {
		return nil, errNoSetting
	}
	if puzzle := puzzleOf(r.Setting.Puzzle); puzzle != nil {
		return puzzle, nil
	}
	return nil, r.Setting.Puzzle.Check()
}

// MarshalJSON returns an object with every column of the row, nulls included.
func (r Row) MarshalJSON() ([]byte, error) {
	puzzle, err := r.puzzle()
	if err != nil {
		return nil, err
	}
	return r.AppendJSON(make([]byte, 0, 320+len(r.Cells)+len(r.Facings)), puzzle.columns), nil
}

// AppendJSON appends an object with the given fields of the row, nulls included.
func (r *Row) AppendJSON(text []byte, fields []Field) []byte {
	text = append(text, '{')
	for i := range fields {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, '"')
		text = append(text, fields[i].Name...)
		text = append(text, '"', ':')
		text = fields[i].appendJSON(text, r)
	}
	return append(text, '}')
}

// Package data reads and writes run folders: a manifest, and rows in Parquet parts.
// Open reads one. The pipeline package writes them, through Writer.
package data

import (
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

// Row is a board and its result.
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

	SCells     int32          // princess: the number of S cells
	GroupCount princess.Count // princess: the answer, if solved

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
	if r.Setting.GroupSize == 0 {
		return princess.Count{Small: int64(r.UpperBound)}
	}
	return r.GroupCount
}

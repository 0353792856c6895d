package gen

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"unique"

	"github.com/boardmill/boardmill/solver"
)

// Plan is a floor plan: walls that every board of a setting has. The zero Plan is none.
// Plans with the same walls are equal, and comparing or hashing one costs no more than for a pointer.
type Plan struct {
	handle unique.Handle[floor]
}

type floor struct {
	height, width, walls int
	cells, digest        string
}

// NewPlan returns the walls of a cctv board. Its cameras count as free cells.
func NewPlan(board solver.Grid) (Plan, error) {
	if err := board.Check(solver.CCTV); err != nil {
		return Plan{}, err
	}
	cells := bytes.Clone(board.Cells)
	for i, cell := range cells {
		if cell != wallCell {
			cells[i] = emptyCell
		}
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %d %s", board.Height, board.Width, cells))
	return Plan{unique.Make(floor{
		height: board.Height, width: board.Width, walls: bytes.Count(cells, []byte{wallCell}),
		cells: string(cells), digest: fmt.Sprintf("%x", sum),
	})}, nil
}

func (p Plan) floor() floor {
	if p == (Plan{}) {
		return floor{}
	}
	return p.handle.Value()
}

// Grid returns the plan as a cctv board with no cameras.
func (p Plan) Grid() solver.Grid {
	floor := p.floor()
	return solver.Grid{Height: floor.height, Width: floor.width, Cells: []byte(floor.cells)}
}

// Digest returns a SHA-256 of the plan's size and cells, or "" for no plan.
func (p Plan) Digest() string { return p.floor().digest }

func (p Plan) size() (height, width int)             { return p.floor().height, p.floor().width }
func (p Plan) walls(_, _ int) int                    { return p.floor().walls }
func (p Plan) key() string                           { return "plan:" + p.Digest() }
func (p Plan) draw(cells []byte, _ int, _ *splitMix) { copy(cells, p.floor().cells) }

// planSource returns the plan in a file that the layout flag lists. The name is what Setting.Layout will be.
type planSource = func(path, name string) (Plan, error)

// plansOf returns a source of the plans that the settings hold, which needs no file.
// It has no plan for a name that was merged into another.
func plansOf(settings []Setting) planSource {
	return func(_, name string) (Plan, error) {
		for i := range settings {
			if settings[i].Layout == name && settings[i].Plan != (Plan{}) {
				return settings[i].Plan, nil
			}
		}
		return Plan{}, nil
	}
}

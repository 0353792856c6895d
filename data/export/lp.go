package export

// The model of a cctv board, in the CPLEX LP format. Its size is linear in the board's, because a cell refers only to the
// nearest camera on each side, whose ray counts those behind it. Its relaxation is that of the plain covering model.

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

const (
	emptyCell = '0'
	wallCell  = '6'

	directions = "URDL" // clockwise
)

var (
	rowSteps    = [len(directions)]int{-1, 0, 1, 0}
	columnSteps = [len(directions)]int{0, 1, 0, -1}
)

// cameraTypes says where each type sees when it faces up, and how many of its facings differ.
var cameraTypes = map[byte]struct {
	sees    string
	facings int
}{'1': {"U", 4}, '2': {"UD", 2}, '3': {"UR", 4}, '4': {"LUR", 4}, '5': {"URDL", 1}}

const modelLegend = `\ Rows and columns count from 1. The optimum is the number of blind spots.
\ face_ROW_COLUMN_F: the camera there has the facing F.
\ ray_ROW_COLUMN_D: how many cameras see onward from the camera there in the direction D, itself included.
\ blind_ROW_COLUMN: no camera sees the empty cell there.
\ never_seen: the constant, which is the empty cells that have no camera in line.
`

// cctvModel goes over the board once for each section of the file, as the text can be a thousand times the board's size.
type cctvModel struct {
	ctx   context.Context
	w     *bufio.Writer
	board solver.Grid

	// behind has, for each direction and cell, the nearest camera whose ray in that direction would reach the cell.
	behind [len(directions)][]int32
	listed int // the names in the list that is being written
}

const noCamera = -1

func writeCCTVModel(ctx context.Context, w *bufio.Writer, row *data.Row) {
	m := cctvModel{ctx: ctx, w: w, board: row.Grid()}
	for direction := range m.behind {
		m.behind[direction] = m.camerasBehind(direction)
	}
	lower, upper, _ := row.Bounds()
	m.print("\\ cctv board %d, of %dx%d cells. boardmill has proven the bounds %d and %d.\n",
		row.ID, m.board.Height, m.board.Width, lower, upper)
	m.print(modelLegend + "Minimize\n blind_spots: never_seen")
	neverSeen := m.listBlinds(" + ")
	m.print("\nSubject To\n constant: never_seen = %d\n", neverSeen) // not every reader takes a constant in the objective
	for cell, content := range m.openCells {
		if content != emptyCell {
			m.constrainCamera(cell)
		} else if m.canBeSeen(cell) {
			m.constrainEmptyCell(cell)
		}
	}
	if row.Setting.Cameras > 0 {
		m.print("Binary\n")
		m.listed = 0
		for cell := range m.openCells {
			m.list(" ", m.faces(cell)...)
		}
		m.listBlinds(" ")
		m.print("\n")
	}
	m.print("End\n")
}

func (m *cctvModel) print(format string, args ...any) { _, _ = fmt.Fprintf(m.w, format, args...) }

// openCells yields the cells that are no walls, until the context ends.
func (m *cctvModel) openCells(yield func(cell int, content byte) bool) {
	for cell, content := range m.board.Cells {
		if content != wallCell && (m.ctx.Err() != nil || !yield(cell, content)) {
			return
		}
	}
}

// list writes each name after the separator, in lines short enough for every reader.
func (m *cctvModel) list(separator string, names ...string) {
	const namesPerLine = 6
	for _, name := range names {
		if m.listed > 0 && m.listed%namesPerLine == 0 {
			m.print("\n")
		}
		m.print("%s%s", separator, name)
		m.listed++
	}
}

// listBlinds lists the variables of the empty cells, and counts those that need none.
func (m *cctvModel) listBlinds(separator string) (neverSeen int) {
	for cell, content := range m.openCells {
		switch {
		case content != emptyCell:
		case m.canBeSeen(cell):
			m.list(separator, m.name("blind", cell))
		default:
			neverSeen++
		}
	}
	return neverSeen
}

func (m *cctvModel) canBeSeen(cell int) bool {
	return slices.ContainsFunc(m.behind[:], func(behind []int32) bool { return behind[cell] != noCamera })
}

func (m *cctvModel) camerasBehind(direction int) []int32 {
	behind := make([]int32, len(m.board.Cells))
	backwards := rowSteps[direction]+columnSteps[direction] < 0
	for cell := range m.board.Cells { // in the rays' own order, so that the cell before is done
		if backwards {
			cell = len(m.board.Cells) - 1 - cell
		}
		row, column := cell/m.board.Width-rowSteps[direction], cell%m.board.Width-columnSteps[direction]
		onBoard := row >= 0 && row < m.board.Height && column >= 0 && column < m.board.Width
		switch before := row*m.board.Width + column; {
		case !onBoard || m.board.Cells[before] == wallCell:
			behind[cell] = noCamera
		case m.board.Cells[before] == emptyCell:
			behind[cell] = behind[before]
		default:
			behind[cell] = int32(before)
		}
	}
	return behind
}

func (m *cctvModel) name(kind string, cell int) string {
	return kind + "_" + strconv.Itoa(cell/m.board.Width+1) + "_" + strconv.Itoa(cell%m.board.Width+1)
}

func (m *cctvModel) directed(kind string, cell, direction int) string {
	return m.name(kind, cell) + "_" + directions[direction:direction+1]
}

func (m *cctvModel) constrain(name string, terms []string, operator, ending string) {
	m.print(" %s: %s %s\n", name, strings.Join(terms, " "+operator+" "), ending)
}

func (m *cctvModel) constrainEmptyCell(cell int) {
	terms := []string{m.name("blind", cell)}
	for direction, behind := range m.behind {
		if behind[cell] != noCamera {
			terms = append(terms, m.directed("ray", int(behind[cell]), direction))
		}
	}
	m.constrain(m.name("see", cell), terms, "+", ">= 1")
}

// faces returns the variables of a camera, or none for another cell.
func (m *cctvModel) faces(cell int) (names []string) {
	for facing := range cameraTypes[m.board.Cells[cell]].facings {
		names = append(names, m.directed("face", cell, facing))
	}
	return names
}

func (m *cctvModel) constrainCamera(cell int) {
	kind, faces := cameraTypes[m.board.Cells[cell]], m.faces(cell)
	m.constrain(m.name("turn", cell), faces, "+", "= 1")
	for direction, behind := range m.behind {
		terms := []string{m.directed("ray", cell, direction)}
		for facing, face := range faces {
			unturned := directions[(direction-facing+len(directions))%len(directions)]
			if strings.IndexByte(kind.sees, unturned) >= 0 {
				terms = append(terms, face)
			}
		}
		if behind[cell] != noCamera {
			terms = append(terms, m.directed("ray", int(behind[cell]), direction))
		}
		m.constrain(m.directed("sum", cell, direction), terms, "-", "= 0")
	}
}

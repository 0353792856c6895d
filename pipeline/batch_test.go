package pipeline

import (
	"bytes"
	"testing"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

func TestABadBoardInARangeFailsAlone(t *testing.T) {
	const bad = judgeStride + 5
	settings := []gen.Setting{
		{Puzzle: solver.CCTV, Height: 5, Width: 5},
		{Puzzle: solver.Princess, Height: 5, Width: 5, GroupSize: 7, MinS: 4},
	}
	cell := map[solver.Puzzle]byte{solver.CCTV: '0', solver.Princess: 'S'}
	answer := map[solver.Puzzle]int64{solver.CCTV: 25, solver.Princess: 3546}
	for _, setting := range settings {
		rows := make([]data.Row, 2*judgeStride+1)
		for i := range rows {
			rows[i] = data.Row{Setting: &setting, Cells: bytes.Repeat([]byte{cell[setting.Puzzle]}, 25)}
		}
		rows[bad].Cells[3] = '?'
		solvers := puzzles[setting.Puzzle](0)
		newAttempter(solvers.forWorker, nil, nil).attemptJudgeSize(rows)
		for i, row := range rows {
			solved := row.Status == data.Solved && row.Answer().Small == answer[setting.Puzzle]
			if i == bad && row.Status != data.Failed || i != bad && !solved {
				t.Fatalf("%s row %d: %+v", setting.Puzzle, i, row)
			}
		}
	}
}

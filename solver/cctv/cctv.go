// Package cctv turns the cameras of a board so that the fewest empty cells stay unseen.
package cctv

import (
	"context"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

// Solver solves one board at a time. The zero value is ready.
type Solver struct {
	Memory int64 // bytes; 0 means solver.DefaultMemory
}

// Result is what is known about a board.
type Result struct {
	LowerBound, UpperBound int
	Facings                []byte
	Nodes                  int64
}

type search struct {
	board   solver.Grid
	meter   poll.Meter
	cameras []int
	seen    []int32
	facings []byte
	best    Result
}

// Solve tries every facing of every camera.
func (s *Solver) Solve(ctx context.Context, board solver.Grid) (Result, error) {
	if err := board.Check(solver.CCTV); err != nil {
		return Result{}, err
	}
	t := search{board: board, meter: poll.New(ctx), seen: make([]int32, len(board.Cells))}
	blind := 0
	for i, cell := range board.Cells {
		if cell == '0' {
			blind++
		} else if cell != '6' {
			t.cameras = append(t.cameras, i)
		}
	}
	t.facings = make([]byte, len(t.cameras))
	t.best.UpperBound = blind + 1
	t.descend(0, blind)
	if t.meter.Err() == nil || t.best.UpperBound == 0 {
		t.best.LowerBound = t.best.UpperBound
		return t.best, nil
	}
	return t.best, t.meter.Err()
}

func (t *search) descend(camera, blind int) {
	t.best.Nodes++
	if camera == len(t.cameras) {
		if blind < t.best.UpperBound {
			t.best.UpperBound, t.best.Facings = blind, append(t.best.Facings[:0], t.facings...)
		}
		return
	}
	for turn := range 4 {
		t.facings[camera] = "URDL"[turn]
		t.descend(camera+1, blind-t.look(t.cameras[camera], turn, 1))
		if t.meter.Stopped(100) || t.best.UpperBound == 0 {
			return
		}
		t.look(t.cameras[camera], turn, -1)
	}
}

// look adds step to each cell that the camera sees, and counts those that were unseen.
func (t *search) look(at, turn int, step int32) (fresh int) {
	g := t.board
	rays := [...]int{0, 1, 5, 3, 11, 15}[g.Cells[at]-'0']
	for ray, move := range [4][2]int{{-1, 0}, {0, 1}, {1, 0}, {0, -1}} {
		if rays>>((ray-turn)&3)&1 == 0 {
			continue
		}
		for r, c := at/g.Width, at%g.Width; r >= 0 && r < g.Height && c >= 0 && c < g.Width && g.Cells[r*g.Width+c] != '6'; r, c = r+move[0], c+move[1] {
			if i := r*g.Width + c; g.Cells[i] == '0' {
				if t.seen[i] == 0 {
					fresh++
				}
				t.seen[i] += step
			}
		}
	}
	return fresh
}

// Package bitboard solves cctv boards of at most 64 cells, with each set of cells in one word.
package bitboard

import (
	"math"
	"math/bits"

	"github.com/boardmill/boardmill/solver"
)

// Solver holds the working memory of one goroutine. The zero value is ready.
type Solver struct {
	views          [64][4]uint64
	reach          [65]uint64
	turns, facings [64]byte
	cameras, best  int
	nodes, limit   int64
}

// Result is the best that Solve found.
type Result struct {
	Blind   int    // the empty cells that Facings leaves unseen
	Facings []byte // U, R, D or L for each camera in reading order; valid until the next Solve
	Nodes   int64  // search effort
	Proven  bool   // whether Blind is the minimum
}

// Solve returns false unless the grid is a cctv board of at most 64 cells.
// With more than 8 cameras it gives up after about maxNodes.
func (s *Solver) Solve(board solver.Grid, maxNodes int64) (result Result, ok bool) {
	if len(board.Cells) > 64 || board.Check(solver.CCTV) != nil {
		return Result{}, false
	}
	var blind uint64
	s.cameras = 0
	for p, cell := range board.Cells {
		if cell == '0' {
			blind |= 1 << p
		}
		if cell == '0' || cell == '6' {
			continue
		}
		var views [4]uint64
		for d, step := range [4][2]int{{-1, 0}, {0, 1}, {1, 0}, {0, -1}} {
			var ray uint64
			for r, c := p/board.Width, p%board.Width; r >= 0 && c >= 0 && r < board.Height && c < board.Width && board.Cells[r*board.Width+c] != '6'; r, c = r+step[0], c+step[1] {
				ray |= 1 << (r*board.Width + c)
			}
			for turn := range views {
				if [6]int{0, 1, 5, 3, 11, 15}[cell-'0']>>((d-turn)&3)&1 != 0 {
					views[turn] |= ray
				}
			}
		}
		s.views[s.cameras] = views
		s.cameras++
	}
	s.reach[s.cameras] = 0
	for i := s.cameras - 1; i >= 0; i-- {
		s.reach[i] = s.reach[i+1] | s.views[i][0] | s.views[i][1] | s.views[i][2] | s.views[i][3]
	}
	s.best, s.nodes, s.limit = 65, 0, max(maxNodes, 65)
	if s.cameras <= 8 {
		s.limit = math.MaxInt64
	}
	s.search(0, blind)
	return Result{Blind: s.best, Facings: s.facings[:s.cameras], Nodes: s.nodes, Proven: s.nodes <= s.limit}, true
}

func (s *Solver) search(i int, blind uint64) {
	if s.nodes++; s.nodes > s.limit || bits.OnesCount64(blind&^s.reach[i]) >= s.best {
		return
	}
	if i == s.cameras {
		s.best, s.facings = bits.OnesCount64(blind), s.turns
		return
	}
	for turn, view := range s.views[i] {
		s.turns[i] = "URDL"[turn]
		s.search(i+1, blind&^view)
	}
}

// Package shrink turns a board that a program fails into the plainest such board that it can find.
//
// It takes small steps, such as dropping a row, for as long as one keeps the failure. Where none does, it leaps:
// it tries boards that are plainer but not contained in this one. Nothing here depends on time or on the workers.
package shrink

import (
	"crypto/sha256"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/boardmill/boardmill/cmd/internal/suite"
	"github.com/boardmill/boardmill/solver"
)

// Search returns the first candidate that the program fails as it did the board, if there is one.
// It may draw candidates beyond that one. An error, such as a spent budget, ends the shrinking.
type Search func(candidates iter.Seq[solver.Grid]) (first solver.Grid, found bool, err error)

type boards = iter.Seq[solver.Grid]

// method is what the shrinker knows of one puzzle.
type method struct {
	// weight ranks boards: lower is plainer, and the first number counts most.
	weight func(solver.Grid) []int
	// steps list changes to a board, the boldest first.
	steps []func(solver.Grid) boards
	// leap returns a board that is like this one, and probably plainer. leaps is how many such are worth a try.
	leap  func(solver.Grid, *rand.Rand) solver.Grid
	leaps func(solver.Grid) int
}

const fewLeaps = 150

var methods = map[solver.Puzzle]func() method{solver.CCTV: cctvMethod, solver.Princess: princessMethod}

// Board calls search until no plainer board fails. Each board that search finds is plainer than the one before,
// so the last is the result. A board within the judge's limits stays within them. The puzzle must pass Check.
func Board(puzzle solver.Puzzle, board solver.Grid, search Search) error {
	s := shrinker{method: methods[puzzle](), puzzle: puzzle, board: board, search: search}
	s.forJudge = suite.JudgeAllows(puzzle, board)
	for {
		if err := s.descend(); err != nil {
			return err
		}
		if found, err := s.try(s.leaping); err != nil || !found {
			return err
		}
	}
}

type shrinker struct {
	method
	puzzle   solver.Puzzle
	forJudge bool
	board    solver.Grid
	search   Search
}

// descend takes steps until none keeps the failure.
func (s *shrinker) descend() error {
	for next, idle := 0, 0; idle < len(s.steps); {
		found, err := s.try(s.steps[next](s.board))
		switch {
		case err != nil:
			return err
		case found:
			idle = 0
		default:
			next = (next + 1) % len(s.steps)
			idle++
		}
	}
	return nil
}

func (s *shrinker) leaping(yield func(solver.Grid) bool) {
	random := rand.New(rand.NewPCG(0, 0))
	for range s.leaps(s.board) {
		if !yield(s.leap(s.board, random)) {
			return
		}
	}
}

// try moves to the first of the candidates that is plainer and fails.
func (s *shrinker) try(candidates boards) (found bool, err error) {
	first, found, err := s.search(s.worthTrying(candidates))
	if found {
		s.board = first
	}
	return found, err
}

func (s *shrinker) worthTrying(candidates boards) boards {
	type fingerprint struct {
		width int
		cells [sha256.Size]byte
	}
	return func(yield func(solver.Grid) bool) {
		weight, offered := s.weight(s.board), map[fingerprint]bool{}
		for board := range candidates {
			key := fingerprint{board.Width, sha256.Sum256(board.Cells)}
			leavesLimits := s.forJudge && !suite.JudgeAllows(s.puzzle, board)
			if offered[key] || leavesLimits {
				continue
			}
			offered[key] = true
			if slices.Compare(s.weight(board), weight) < 0 && !yield(board) {
				return
			}
		}
	}
}

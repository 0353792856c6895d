// Package princess counts the edge-connected groups of cells that hold enough S (BOJ 1941), exactly,
// on boards of any size and under any rule.
//
// Several exact methods stand behind [Solver.Solve]. It takes the one that an estimate says is fastest,
// and builds tables for a size of board only when enough such boards have come to pay for them.
// [Solver.SolveWith] also lets a long count be helped and taken up again, and estimates one that is out of reach.
package princess

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/internal/relay"
	"github.com/boardmill/boardmill/solver/princess/internal/diagram"
	"github.com/boardmill/boardmill/solver/princess/internal/frontier"
	"github.com/boardmill/boardmill/solver/princess/internal/packed"
	"github.com/boardmill/boardmill/solver/princess/internal/shared"
	"github.com/boardmill/boardmill/solver/princess/internal/team"
	"github.com/boardmill/boardmill/solver/princess/internal/windows"
)

const (
	judgeSide      = 5
	judgeCells     = judgeSide * judgeSide
	judgeGroupSize = 7
)

// Solver solves boards of any sizes and rules, one at a time. The zero value is ready.
// It gets faster as it sees more boards, so keep it, and give each other goroutine a [Solver.Fork].
type Solver struct {
	// Memory is the number of bytes that the solver may use; 0 means solver.DefaultMemory.
	// A quarter is for the tables that it shares with its forks. Set it before the first use.
	Memory int64

	tables atomic.Pointer[tables]
	judge  [judgeGroupSize + 1]*windows.Judge // by MinS, once built
	kinds  map[kindKey]*kind

	// The board in hand.
	board    packed.Board
	grid     solver.Grid
	rule     Rule // with a MinS of 0 if every group qualifies
	kind     *kind
	options  Options
	team     team.Team
	jobs     jobs
	pace     pace
	estimate Estimate
	watched  bool   // Options.Watch is being called
	state    []byte // as it was restored, or once the board is stopped

	// The methods' scratch space.
	own      seat
	frontier frontier.Sweeper
	diagram  *diagram.Diagram // the latest, which may be too large for the shared tables
	sweeper  diagram.Sweeper
}

// Fork returns a solver for another goroutine, which shares the tables of s.
// It may be called from any goroutine, even while s is solving.
func (s *Solver) Fork() *Solver {
	fork := &Solver{Memory: s.Memory}
	fork.tables.Store(s.sharedTables())
	return fork
}

// Solve counts the groups of a board.
//
// It never returns a partial count. The error is a *solver.InputError for a bad board or rule, the context's
// if that ends first, or one that matches solver.ErrMemory if no method fits.
// A 5x5 board with groups of 7 takes microseconds at most, and is solved whatever the context and the memory.
func (s *Solver) Solve(ctx context.Context, board solver.Grid, rule Rule) (Count, error) {
	if isJudgeSize(&board, rule) && s.judge[rule.MinS] != nil {
		count := s.judge[rule.MinS].Count((*[judgeCells]byte)(board.Cells))
		if count >= 0 { // else a cell is bad, and load says which
			return Count{Small: count}, nil
		}
	}
	return s.solve(ctx, &board, rule)
}

// isJudgeSize takes a pointer because copying a Grid stalls on the stores that have just spilled it.
func isJudgeSize(board *solver.Grid, rule Rule) bool {
	return isJudgeBoard(board) && rule.GroupSize == judgeGroupSize && rule.MinS >= 0 && rule.MinS <= judgeGroupSize
}

func isJudgeBoard(board *solver.Grid) bool {
	return board.Height == judgeSide && board.Width == judgeSide && len(board.Cells) == judgeCells
}

func (s *Solver) solve(ctx context.Context, board *solver.Grid, rule Rule) (Count, error) {
	s.state = nil
	count, isEasy, err := s.solveEasy(board, rule)
	if isEasy {
		return count, err
	}
	defer s.finish()
	s.pace.start(ctx, func() time.Duration { return 0 }, false)
	return s.solveHard(ctx, rule)
}

// load checks a board and a rule, and reports whether the board may have groups.
func (s *Solver) load(board *solver.Grid, rule Rule) (mayHaveGroups bool, err error) {
	if !s.board.Load(board) {
		return false, board.Check(solver.Princess)
	}
	if err := rule.check(); err != nil {
		return false, err
	}
	return rule.possible(len(board.Cells)) && rule.MinS <= s.board.SCells, nil
}

// solveEasy answers a board that needs no choice of method. It leaves any other in hand.
func (s *Solver) solveEasy(board *solver.Grid, rule Rule) (count Count, isEasy bool, err error) {
	if mayHaveGroups, err := s.load(board, rule); !mayHaveGroups {
		return Count{}, true, err
	}
	if isJudgeSize(board, rule) {
		return s.solveEarlyJudge(rule), true, nil
	}
	s.kind = s.kindOf(board.Height, board.Width, rule)
	if tables := s.kind.windows.Table(); tables != nil {
		return Count{Small: tables.Count(&s.board)}, true, nil
	}
	s.takeInHand(board, rule)
	return Count{}, false, nil
}

func (s *Solver) takeInHand(board *solver.Grid, rule Rule) {
	s.grid, s.rule = *board, rule
	if s.yCells() <= rule.maxY() {
		s.rule.MinS = 0 // so that the sweeps need not track letters
	}
	s.jobs.Method, s.jobs.Done = "", 0
}

func (s *Solver) yCells() int { return len(s.grid.Cells) - s.board.SCells }

func (s *Solver) solveHard(ctx context.Context, rule Rule) (Count, error) {
	s.startTeam(ctx)
	cost, err := s.countByCheapest()
	if err != nil {
		return Count{}, err
	}
	s.invest(rule, cost)
	return s.sum(), nil
}

// startTeam has a seat for as many helpers as their share of the memory holds.
func (s *Solver) startTeam(ctx context.Context) {
	var crew *relay.Crew
	if s.options.Crew != nil {
		crew = &s.options.Crew.crew
	}
	seatBytes := 256<<10 + 2*int64(len(s.grid.Cells))
	s.team.Start(ctx, crew, int(min(1+s.memory()/16/seatBytes, team.Window)))
}

// finish lets go of the helpers, and of what the caller has lent.
func (s *Solver) finish() {
	s.team.Close()
	s.options = Options{}
}

// solveEarlyJudge solves a judge-size board that comes before its tables.
func (s *Solver) solveEarlyJudge(rule Rule) Count {
	const cost = 20_000 // nanoseconds, by shapes
	slot := shared.Find[windows.Judge](s.sharedTables().store, judgeKey{rule.MinS}, windows.JudgeBuild)
	if slot.Pay(cost) {
		slot.Build(windows.JudgeBytes, func() *windows.Judge { return windows.BuildJudge(rule.MinS) })
	}
	s.judge[rule.MinS] = slot.Table()
	s.team.Meter = poll.New(context.Background())
	s.own.shapes.Load(&s.board, rule.GroupSize, rule.maxY())
	return Count{Small: s.own.shapes.Count(&s.team.Meter, 0)}
}

func (s *Solver) memory() int64 {
	if s.Memory == 0 {
		return solver.DefaultMemory
	}
	return s.Memory
}

// scratchShare is the memory less the shared tables' quarter, and a sixteenth for the helpers and the kinds.
const scratchShare = 1 - 1.0/4 - 1.0/16

// scratchBytes is what one board may use. It does not depend on which tables exist, so neither does a failure.
func (s *Solver) scratchBytes() int64 { return int64(scratchShare * float64(s.memory())) }

func (s *Solver) sharedTables() *tables {
	if s.tables.Load() == nil {
		s.tables.CompareAndSwap(nil, &tables{store: shared.NewStore(s.memory() / 4)})
	}
	return s.tables.Load()
}

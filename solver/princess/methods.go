package princess

import (
	"fmt"
	"math"
	"math/big"

	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/princess/internal/frontier"
	"github.com/boardmill/boardmill/solver/princess/internal/holes"
	"github.com/boardmill/boardmill/solver/princess/internal/shapes"
)

var doesNotApply = method{cost: math.Inf(1)}

func (s *Solver) shapesMethod() method {
	bytes := shapes.Bytes(s.grid.Height, s.grid.Width, s.rule.GroupSize)
	return method{"shapes", s.kind.shapesCost, bytes, (*Solver).countByShapes}
}

func (s *Solver) countByShapes(m method) error {
	s.begin(m, shapes.Tiles(s.grid.Height, s.grid.Width), "")
	load := func(at *seat) { at.shapes.Load(&s.board, s.rule.GroupSize, s.rule.maxY()) }
	return s.sideBySide(load, func(at *seat, meter *poll.Meter, tile int) int64 { return at.shapes.Count(meter, tile) })
}

func (s *Solver) holesMethod() method {
	left := len(s.grid.Cells) - s.rule.GroupSize
	if left > holes.Max {
		return doesNotApply
	}
	cost := holes.Cost(s.board.SCells, s.yCells(), left, s.board.SCells-s.rule.MinS)
	return method{"holes", cost, holes.Bytes(s.grid), (*Solver).countByHoles}
}

func (s *Solver) countByHoles(m method) error {
	const jobCost = 5e6
	cells := len(s.grid.Cells)
	s.begin(m, int(min(1+m.cost/jobCost, mostJobs, float64(cells))), "")
	return s.sideBySide(func(*seat) {}, func(_ *seat, meter *poll.Meter, job int) int64 {
		return holes.Count(meter, s.grid, cells-s.rule.GroupSize, s.board.SCells-s.rule.MinS, job, s.jobs.Count)
	})
}

func (s *Solver) listMethod() method {
	groups := s.kind.list.Table()
	if groups == nil {
		return doesNotApply
	}
	return method{"list", groups.Cost(), 0, (*Solver).countByList}
}

func (s *Solver) countByList(method) error {
	count := s.kind.list.Table().Count(&s.team.Meter, s.board.From(0), s.rule.MinS)
	if s.team.Err() == nil { // else the sum may be that of a restored state
		s.jobs.Sum.SetInt64(count)
	}
	return s.team.Err()
}

const frontierName = "frontier"

// The frontier's estimate of its memory lies between these shares of the truth.
const frontierUnder, frontierOver = 0.85, 1.3

func (s *Solver) sides() (length, width int) {
	return max(s.grid.Height, s.grid.Width), min(s.grid.Height, s.grid.Width)
}

func (s *Solver) frontierMethod() method {
	length, width := s.sides()
	if width > frontier.MaxWidth {
		return doesNotApply
	}
	m := method{name: frontierName, count: (*Solver).countByFrontier}
	m.cost = frontier.Cost(length, width, s.rule.GroupSize, s.rule.MinS)
	build, kept, peak := frontier.AutomatonCost(width)
	m.bytes = peak
	// The estimate takes microseconds. A cheaper sweep soon finds out for itself.
	if m.cost > 1e7 {
		counts := float64(frontier.Bytes(length, width, s.rule.GroupSize, s.rule.MinS)) / frontierOver
		m.bytes = max(peak, kept+int64(counts))
	}
	if s.kind.automaton.Table() == nil {
		m.cost += build
	}
	return m
}

func (s *Solver) countByFrontier(m method) error {
	length, width := s.sides()
	stretch := s.stretch()
	s.begin(m, (length+stretch-1)/stretch, fmt.Sprint(stretch))
	s.dropDiagram()
	_, kept, _ := frontier.AutomatonCost(width)
	automaton := s.kind.automaton.Table()
	if automaton == nil {
		// The sweep cannot do without it, so a worker builds its own sooner than wait for another's.
		automaton = frontier.NewAutomaton(&s.team.Meter, width)
		if automaton == nil {
			return s.team.Err()
		}
		if s.kind.automaton.Pay(0) {
			s.kind.automaton.Build(kept, func() *frontier.Automaton { return automaton })
		}
	}
	task := frontier.Task{
		Automaton: automaton, Board: s.grid, Size: s.rule.GroupSize, MinS: s.rule.MinS,
		Bytes: s.scratchBytes() - kept, Advance: s.advance,
	}
	return s.oneByOne(func(job int, groups *big.Int) error {
		return s.frontier.Count(&s.team, task, job*stretch, (job+1)*stretch, groups)
	})
}

// stretch returns the rows of a frontier's job. Each sweeps on for the length of a group, so none may be short.
func (s *Solver) stretch() int {
	const jobCost = 120e9
	length, width := s.sides()
	rowCost := frontier.Cost(length, width, s.rule.GroupSize, s.rule.MinS) / float64(length)
	return max(int(min(jobCost/rowCost, float64(length))), 2*s.rule.GroupSize)
}

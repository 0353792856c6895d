package princess

import (
	"fmt"
	"math/big"

	"github.com/boardmill/boardmill/solver/internal/garbage"
	"github.com/boardmill/boardmill/solver/princess/internal/diagram"
)

const diagramName = "diagram"

// tileCost is the nanoseconds of one of the diagram's jobs, which is the most that a stop loses.
const tileCost = 30e9

// tracked is a letter, and the most cells of it in the groups that a sweep counts.
type tracked struct {
	letter byte
	limit  int
}

// everyGroup tracks a letter that no board has.
var everyGroup = tracked{}

// tracking returns what the diagram tracks. Its cost grows with the limit, so where few S are asked for,
// it counts the groups with too few, and takes them from all.
func (s *Solver) tracking() (t tracked, fromAll bool) {
	const secondSweep = 12 // costs as much as so many columns
	switch size, minS := s.rule.GroupSize, s.rule.MinS; {
	case minS == 0:
		return everyGroup, false
	case minS+secondSweep < size-minS:
		return tracked{'S', minS - 1}, true
	}
	return tracked{'Y', s.rule.maxY()}, false
}

func (s *Solver) sweepCost() float64 {
	t, fromAll := s.tracking()
	cost := diagram.Cost(s.grid, s.rule.GroupSize, t.limit)
	if fromAll {
		cost += diagram.Cost(s.grid, s.rule.GroupSize, 0)
	}
	return cost
}

// diagramMethod shares the building among the boards so far, so that it starts when it would have paid for itself.
func (s *Solver) diagramMethod(rivalCost float64) method {
	size := s.rule.GroupSize
	if size > diagram.MaxSize {
		return doesNotApply
	}
	t, _ := s.tracking()
	m := method{diagramName, s.sweepCost(), diagram.LeastBytes(s.grid, size, t.limit), (*Solver).countByDiagram}
	if m.cost < rivalCost {
		toBuild := 1.0
		if d := s.sharedTables().diagrams[size].Peek(); d != nil {
			toBuild -= d.Built()
		}
		m.cost += toBuild * diagram.BuildCost(size) / float64(1+s.kind.solved)
	}
	return m
}

func (s *Solver) countByDiagram(m method) error {
	t, fromAll := s.tracking()
	tiles := diagram.Tiles(s.grid, s.rule.GroupSize, t.limit, tileCost)
	m.cost = s.sweepCost()
	s.begin(m, len(tiles), fmt.Sprint(tiles[0]))
	if err := s.buildDiagram(); err != nil {
		return err
	}
	task := diagram.Task{Diagram: s.diagram, Board: s.grid, Bytes: s.scratchBytes() - s.diagram.Bytes(), Advance: s.advance}
	if fromAll {
		task.Advance = func(share float64) { s.advance(share / 2) }
	}
	sweep := func(t tracked, tile diagram.Tile, groups *big.Int) error {
		task.Tracked, task.Limit = t.letter, t.limit
		return s.sweeper.Count(&s.team, task, tile, groups)
	}
	return s.oneByOne(func(job int, groups *big.Int) error {
		err := sweep(t, tiles[job], groups)
		if err == nil && fromAll {
			err = sweep(everyGroup, tiles[job], groups.Neg(groups))
		}
		return err
	})
}

// buildDiagram takes up the diagram where any worker has left it.
func (s *Solver) buildDiagram() error {
	size := s.rule.GroupSize
	if s.diagram != nil && s.diagram.Size() == size && s.diagram.Whole() {
		return nil
	}
	place := &s.sharedTables().diagrams[size]
	d := place.Get(func() *diagram.Diagram { return diagram.New(size) })
	if d != s.diagram {
		s.dropDiagram()
		s.diagram = d
	}
	defer func() { place.Keep(s.sharedTables().store, d.Bytes()) }()
	cost := diagram.BuildCost(size)
	for !d.Whole() {
		s.prepare(cost, d.Built())
		if d.Build(&s.team.Meter); s.team.Err() != nil {
			return s.team.Err()
		}
	}
	s.prepare(cost, 1)
	garbage.Collect(diagram.LeastBytes(s.grid, size, 0), s.scratchBytes())
	return nil
}

// dropDiagram frees the scratch space that the latest diagram and its sweep hold.
func (s *Solver) dropDiagram() {
	if s.diagram != nil {
		held := s.diagram.Bytes() + s.sweeper.Bytes()
		s.diagram, s.sweeper = nil, diagram.Sweeper{}
		garbage.Collect(held, s.scratchBytes())
	}
}

package princess

import (
	"math"

	"github.com/boardmill/boardmill/solver/princess/internal/diagram"
	"github.com/boardmill/boardmill/solver/princess/internal/frontier"
	"github.com/boardmill/boardmill/solver/princess/internal/list"
	"github.com/boardmill/boardmill/solver/princess/internal/shapes"
	"github.com/boardmill/boardmill/solver/princess/internal/shared"
	"github.com/boardmill/boardmill/solver/princess/internal/windows"
)

// tables is what a solver shares with its forks.
type tables struct {
	store    *shared.Store
	diagrams [diagram.MaxSize + 1]shared.Growing[diagram.Diagram] // by group size
}

// kind holds what a solver knows of one size of board under one rule.
// Costs are nanoseconds for a board, and infinite where a method does not apply.
type kind struct {
	key    kindKey
	solved int // boards so far

	windows     *shared.Slot[windows.Tables]
	windowsCost float64
	windowBytes int64

	list     *shared.Slot[list.List]
	listCost float64

	automaton  *shared.Slot[frontier.Automaton]
	shapesCost float64
	levels     []float64 // of a walk
}

// kindKey packs the height, the width, the group size and the threshold of a possible rule.
type kindKey uint64

func newKindKey(height, width int, rule Rule) kindKey {
	const sideBits, cellsBits = 11, 21 // hold solver.MaxSide, and its square
	size := kindKey(height)<<sideBits | kindKey(width)
	return size<<(2*cellsBits) | kindKey(rule.GroupSize)<<cellsBits | kindKey(rule.MinS)
}

// The keys of the shared tables hold only what each depends on.
type (
	judgeKey   struct{ minS int }
	windowsKey struct {
		class windows.Class
		rule  Rule
	}
	listKey      struct{ height, width, size int }
	automatonKey struct{ width int }
)

// kindBytes is about what a kind takes.
const kindBytes = 512

func (s *Solver) kindOf(height, width int, rule Rule) *kind {
	key := newKindKey(height, width, rule)
	if s.kind != nil && s.kind.key == key {
		return s.kind
	}
	k := s.kinds[key]
	if k == nil {
		if s.kinds == nil || int64(len(s.kinds))*kindBytes > s.memory()/32 {
			s.kinds = make(map[kindKey]*kind)
		}
		k = newKind(s.sharedTables().store, height, width, rule)
		s.kinds[key] = k
	}
	return k
}

func newKind(store *shared.Store, height, width int, rule Rule) *kind {
	size, cells := rule.GroupSize, height*width
	k := &kind{key: newKindKey(height, width, rule), shapesCost: math.Inf(1), levels: walkLevels(height, width, size)}
	perBoard, build, bytes, windowsApply := windows.Cost(height, width, size)
	if windowsApply {
		k.windows = shared.Find[windows.Tables](store, windowsKey{windows.ClassOf(height, width, size), rule}, build)
		k.windowsCost, k.windowBytes = perBoard, bytes
	} else if cells <= list.MaxCells && size < cells {
		groups := connectedSets(height, width, size)
		if groups <= list.MaxGroups {
			build := 1.5*walkCost(k.levels, size, 0) + 50*groups
			k.list = shared.Find[list.List](store, listKey{height, width, size}, build)
			k.listCost = list.Cost(cells, groups)
		}
	}
	if side := min(height, width); side <= frontier.MaxWidth {
		k.automaton = shared.Find[frontier.Automaton](store, automatonKey{side}, 0)
	}
	if size >= 2 && size <= shapes.MaxSize {
		k.shapesCost = shapes.Cost(height, width, size, polyominoes(size))
	}
	return k
}

// invest pays what a solved board cost towards a table that would have been faster, and builds the table when
// it is paid for. The answer is already known, so a deadline that cuts the building short loses nothing.
func (s *Solver) invest(rule Rule, cost float64) {
	const overhead = 200 // of choosing a method, which the windows skip
	k := s.kind
	k.solved++
	windowsPaid := k.windows.Pay(max(cost-k.windowsCost, overhead))
	// Building windows takes twice their size again in scratch space.
	if windowsPaid && 2*k.windowBytes <= s.scratchBytes() {
		k.windows.Build(k.windowBytes, func() *windows.Tables {
			return windows.Build(&s.team.Meter, s.grid.Height, s.grid.Width, rule.GroupSize, rule.MinS)
		})
	}
	listPaid := cost > k.listCost && k.list.Pay(cost-k.listCost)
	if listPaid {
		s.buildList()
	}
}

// buildList counts the groups first, since their estimate is too rough to reserve memory by.
func (s *Solver) buildList() {
	everyGroup := s.walkJob(math.Inf(1))
	everyGroup.MaxY = everyGroup.Size
	groups, complete := s.own.walker.Walk(&s.team.Meter, everyGroup)
	if !complete {
		s.kind.list.Postpone()
	} else if groups <= list.MaxGroups && 8*groups <= s.scratchBytes() {
		s.kind.list.Build(list.Bytes(len(s.grid.Cells), int(groups)), func() *list.List {
			return list.Build(&s.team.Meter, s.grid.Height, s.grid.Width, everyGroup.Size, int(groups))
		})
	}
}

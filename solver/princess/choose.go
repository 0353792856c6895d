package princess

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/boardmill/boardmill/solver"
)

// method is a way to count the groups of the loaded board.
type method struct {
	name  string
	cost  float64 // estimated nanoseconds; infinite if it does not apply
	bytes int64   // the least memory, or an estimate of it
	count func(*Solver, method) error
}

// hopeless is the cost, about a day, past which a method is no substitute for one that lacks memory.
const hopeless = 1e14

// methods appends all but the walk, the cheapest first.
func (s *Solver) methods(all []method) []method {
	const trifle = 20_000 // not worth the pricing of others
	all = append(all, s.listMethod(), s.shapesMethod())
	if min(all[0].cost, all[1].cost) > trifle {
		all = append(all, s.frontierMethod(), s.holesMethod())
		all = append(all, s.diagramMethod(min(all[0].cost, all[1].cost, all[2].cost, all[3].cost)))
	}
	slices.SortFunc(all, func(a, b method) int { return cmp.Compare(s.jobs.costLeft(a), s.jobs.costLeft(b)) })
	return all
}

// countByCheapest leaves the count in the jobs' sum, and returns what it is estimated to have cost.
func (s *Solver) countByCheapest() (cost float64, err error) {
	walk := s.walkMethod()
	tooCostly := math.Inf(1)
	for _, m := range s.methods(make([]method, 0, 5)) {
		if m.cost >= tooCostly {
			break
		}
		if m.bytes <= s.scratchBytes() {
			if err := s.tryWalk(walk, s.jobs.costLeft(m)); !errors.Is(err, errWalkLost) {
				return walk.cost, err
			}
			if err := m.count(s, m); !errors.Is(err, solver.ErrMemory) {
				return m.cost, err
			}
		}
		// Some diagram would count any group of its sizes, in some memory. That is no reason to give up on a board.
		if m.name != diagramName {
			tooCostly = hopeless
		}
	}
	err = s.tryWalk(walk, tooCostly)
	if errors.Is(err, errWalkLost) {
		err = fmt.Errorf("counting groups of %d on a %dx%d board: %w of %d bytes",
			s.rule.GroupSize, s.grid.Height, s.grid.Width, solver.ErrMemory, s.memory())
	}
	return walk.cost, err
}

// Outlook is what an exact count would take. Its times are for one core, and good to an order of magnitude.
type Outlook struct {
	Seconds float64 // within the solver's memory

	// Memory is a larger limit under which a far quicker method would fit, or 0 if there is none.
	Memory            int64
	SecondsWithMemory float64
}

// Outlook tells what a board would take, without solving it. The error is a *solver.InputError.
func (s *Solver) Outlook(board solver.Grid, rule Rule) (Outlook, error) {
	if mayHaveGroups, err := s.load(&board, rule); !mayHaveGroups {
		return Outlook{}, err
	}
	s.kind = s.kindOf(board.Height, board.Width, rule)
	s.takeInHand(&board, rule)
	all := append(s.methods(nil), s.sampled(s.walkMethod()))
	outlook := Outlook{Seconds: math.Inf(1)}
	for _, m := range all {
		if s.safeMemory(m) <= s.memory() {
			outlook.Seconds = min(outlook.Seconds, m.cost/1e9)
		}
	}
	const farQuicker = 4
	for _, m := range all {
		memory := s.safeMemory(m)
		if farQuicker*m.cost/1e9 < outlook.Seconds && (outlook.Memory == 0 || memory < outlook.Memory) {
			outlook.Memory, outlook.SecondsWithMemory = memory, m.cost/1e9
		}
	}
	return outlook, nil
}

// safeMemory returns a limit under which a method is sure to fit.
func (s *Solver) safeMemory(m method) int64 {
	bytes := float64(m.bytes)
	if m.name == frontierName {
		bytes *= frontierOver / frontierUnder
	}
	return int64(min(bytes/scratchShare+1, 1<<62))
}

package princess

import (
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/princess/internal/grow"
	"github.com/boardmill/boardmill/solver/princess/internal/roulette"
)

// errWalkLost says that the walk was not tried, or has used up what it was allowed.
var errWalkLost = errors.New("the walk has lost")

// walkMethod has the cost on a board whose Y lie at random. Where they do not, it can be wrong by any factor.
func (s *Solver) walkMethod() method {
	yRate := float64(s.yCells()) / float64(len(s.grid.Cells))
	cost := walkCost(s.kind.levels, s.rule.maxY(), yRate)
	return method{name: "walk", cost: cost, bytes: grow.Bytes(s.grid, s.rule.GroupSize)}
}

// sampled returns the walk with its cost on this very board. That takes some milliseconds.
func (s *Solver) sampled(walk method) method {
	const (
		stepCost = 25
		deepest  = 128 // by then a walk has died out, hardly branches, or is hopeless
	)
	size := min(s.rule.GroupSize, deepest)
	if size >= 2 && roulette.Bytes(s.grid, size) <= s.scratchBytes() {
		walk.cost = stepCost * roulette.Steps(s.grid, size, min(s.rule.maxY(), size))
	}
	return walk
}

// walkJob allows a walk so many nanoseconds.
func (s *Solver) walkJob(allowance float64) grow.Job {
	const costOfWork = 4
	limit := int64(min(allowance/costOfWork, 1<<62))
	return grow.Job{Board: s.grid, Size: s.rule.GroupSize, MaxY: s.rule.maxY(), WorkLimit: limit}
}

// tryWalk gives the walk a brief try before its rival runs, and the whole count if a sample shows it to be the faster.
func (s *Solver) tryWalk(walk method, rivalCost float64) error {
	const (
		smallShare = 1.0 / 128
		leastTry   = 2e5 // less is not worth loading the board for
		longTry    = 1e7
		shortWalk  = 1e8
	)
	if walk.bytes > s.scratchBytes() {
		return errWalkLost
	}
	looksFaster := walk.cost < rivalCost
	allowance := min(smallShare*rivalCost, longTry)
	if looksFaster && walk.cost < 10*shortWalk {
		allowance = min(rivalCost, shortWalk)
	} else if allowance < leastTry {
		return errWalkLost
	}
	if s.jobs.Done == 0 { // else the try was lost in an earlier attempt
		if err := s.walkAlone(allowance); !errors.Is(err, errWalkLost) {
			return err
		}
	}
	worthSampling := looksFaster && rivalCost > shortWalk || rivalCost > 50*roulette.StepsCost(s.grid)
	if !worthSampling {
		return errWalkLost
	}
	if walk = s.sampled(walk); s.jobs.costLeft(walk) >= rivalCost {
		return errWalkLost
	}
	// A sample can miss a large branch, so the walk may still have to give way.
	return s.walkInJobs(walk, 4*walk.cost+rivalCost/16)
}

func (s *Solver) walkAlone(allowance float64) error {
	count, complete := s.own.walker.Walk(&s.team.Meter, s.walkJob(allowance))
	if !complete {
		return cmp.Or(s.team.Err(), errWalkLost)
	}
	s.jobs.Sum.SetInt64(count)
	return nil
}

// walkInJobs deals the stems out among the jobs.
func (s *Solver) walkInJobs(walk method, allowance float64) error {
	const stemsPerJob = 4
	task := s.walkJob(allowance)
	stems := s.own.walker.Stems(&s.team.Meter, task, stemsPerJob*mostJobs, s.scratchBytes()/4)
	if s.team.Err() != nil {
		return s.team.Err()
	}
	s.begin(walk, mostJobs, fmt.Sprint(stems.Length))
	var work atomic.Int64
	load := func(at *seat) { at.walker.Load(task) }
	return s.sideBySide(load, func(at *seat, meter *poll.Meter, job int) int64 {
		before := meter.Work()
		count, complete := at.walker.WalkFrom(meter, stems, job, mostJobs)
		allWork := work.Add(meter.Work() - before)
		if !complete || allWork > task.WorkLimit {
			return lost
		}
		return count
	})
}

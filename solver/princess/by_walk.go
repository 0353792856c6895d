package princess

import (
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/princess/internal/grow"
)

const walkName = "walk"

// errWalkLost says that the walk was not tried, or has used up what it was allowed.
var errWalkLost = errors.New("the walk has lost")

func (s *Solver) walkMethod() method {
	yRate := float64(s.yCells()) / float64(len(s.grid.Cells))
	return method{name: walkName, cost: walkCost(s.kind.levels, s.rule.maxY(), yRate), bytes: grow.Bytes(s.grid, s.rule.GroupSize)}
}

// walkJob allows a walk so many nanoseconds.
func (s *Solver) walkJob(allowance float64) grow.Job {
	const costOfWork = 4
	return grow.Job{Board: s.grid, Size: s.rule.GroupSize, MaxY: s.rule.maxY(), WorkLimit: int64(min(allowance/costOfWork, 1<<62))}
}

// tryWalk gives the walk a chance before its rival runs. How far it gets depends on where the Y lie, so its estimate
// is the least sure. A short walk has all of its rival's time if it looks the faster, and else a small share.
// A long one races its rival.
func (s *Solver) tryWalk(walk, rival method) error {
	const (
		smallShare = 1.0 / 128
		leastTrial = 2e5 // less is not worth loading the board for
		longTrial  = 1e7
		shortRival = 1e9
		longRival  = 1e10 // next to this, a race costs little even where the walk looks hopeless
	)
	if s.jobs.Done > 0 && s.jobs.Method == rival.name {
		return errWalkLost // in an earlier attempt
	}
	allowance := min(smallShare*rival.cost, longTrial)
	if walk.cost < rival.cost && rival.cost < shortRival {
		allowance = rival.cost
	} else if allowance < leastTrial {
		return errWalkLost
	}
	err := s.walkAlone(allowance)
	worthRacing := rival.cost >= longRival || rival.cost >= shortRival && walk.cost < 100*rival.cost
	if errors.Is(err, errWalkLost) && worthRacing && walk.bytes <= s.scratchBytes() {
		return s.race(walk, rival.cost)
	}
	return err
}

func (s *Solver) walkAlone(allowance float64) error {
	if grow.Bytes(s.grid, s.rule.GroupSize) > s.scratchBytes() {
		return errWalkLost
	}
	count, complete := s.own.walker.Walk(&s.team.Meter, s.walkJob(allowance))
	if !complete {
		return cmp.Or(s.team.Err(), errWalkLost)
	}
	s.jobs.Sum.SetInt64(count)
	return nil
}

// race deals the stems out among the jobs, so that each is a fair sample of the whole walk.
// The walk goes on while it keeps up with its rival's pace, but for a head start.
func (s *Solver) race(walk method, rivalCost float64) error {
	const stemsPerJob, headStart = 4, 1.0 / 256
	job := s.walkJob(headStart * rivalCost)
	stems := s.own.walker.Stems(&s.team.Meter, job, stemsPerJob*mostJobs, s.scratchBytes()/4)
	if s.team.Err() != nil {
		return s.team.Err()
	}
	walk.cost = min(walk.cost, rivalCost)
	s.begin(walk, mostJobs, fmt.Sprint(stems.Length))
	var work atomic.Int64
	first := s.jobs.Done
	load := func(_ *Solver, at *seat) { at.walker.Load(job) }
	err := s.sideBySide(load, func(_ *Solver, at *seat, meter *poll.Meter, index int) int64 {
		before := meter.Work()
		count, complete := at.walker.WalkFrom(meter, stems, index, mostJobs)
		share := float64(index-first+1)/mostJobs + headStart
		lags := work.Add(meter.Work()-before) > s.walkJob(share*rivalCost).WorkLimit
		if !complete || lags {
			return lost
		}
		return count
	})
	if errors.Is(err, errWalkLost) {
		s.jobs = jobs{}
	}
	return err
}

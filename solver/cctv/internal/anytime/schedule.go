package anytime

import (
	"context"
	"slices"

	"github.com/boardmill/boardmill/solver/internal/relay"
)

const (
	// More jobs under way can keep more goroutines busy, but each is made knowing less. Their number grows with the work.
	firstWindow   = 8
	workPerWindow = 1 << 30

	soloWork = 1 << 20 // a search this short is not worth waking a helper for
)

func (s *Solver) worker(seat int) *worker {
	if s.workers[seat] == nil {
		s.workers[seat] = new(worker)
	}
	return s.workers[seat]
}

// Search works until the network is solved or the meter stops, with the help of a crew, which may be nil.
// After each job it calls merged, which may look at the solver, and reports whether to go on.
// An error is an internal one, and voids the bounds.
func (s *Solver) Search(ctx context.Context, crew *relay.Crew, merged func() bool) error {
	if s.Lower == s.Upper || s.meter.Stopped(0) {
		return nil
	}
	defer s.dismissHelpers()
	for _, j := range s.Jobs {
		s.launch(ctx, j)
	}
	s.makeJobs(ctx)
	for len(s.Jobs) > 0 {
		if crew != nil && !s.isShared && s.meter.Work() > soloWork {
			s.queue.Share(crew, s.memory.workers-1)
			s.isShared = true
		}
		if !s.queue.Pop() {
			if s.meter.Look() {
				break
			}
			continue
		}
		j := s.Jobs[0]
		s.Jobs = slices.Delete(s.Jobs, 0, 1)
		if err := s.merge(j); err != nil {
			return err
		}
		s.makeJobs(ctx)
		if len(s.Jobs) > 0 && (!merged() || s.meter.Stopped(int(j.out.work))) {
			break
		}
	}
	return nil
}

func (s *Solver) dismissHelpers() {
	s.queue.Close()
	if s.isShared {
		clear(s.workers[1:])
		s.isShared = false
	}
}

func (s *Solver) makeJobs(ctx context.Context) {
	most := min(firstWindow+s.Work/workPerWindow, mostWorkers)
	for int64(len(s.Jobs)) < most && s.jobsBytes() <= s.memory.jobs {
		j := s.Parts.nextJob(func(part int32) *job {
			j := s.Parts.Tasks[part].nextJob(&s.memory)
			if j != nil {
				j.Part = part
			}
			return j
		})
		if j == nil {
			return
		}
		s.Jobs = append(s.Jobs, j)
		s.launch(ctx, j)
	}
}

func (s *Solver) jobsBytes() (bytes int64) {
	for _, j := range s.Jobs {
		bytes += j.bytes
	}
	return bytes
}

// taskOf returns the task that a job works on.
func (s *Solver) taskOf(j *job) *task {
	t := &s.Parts.Tasks[j.Part]
	if j.Piece == noPiece {
		return t
	}
	return &t.Pieces.Queue.Tasks[j.Piece]
}

func (s *Solver) launch(ctx context.Context, j *job) {
	t := s.taskOf(j)
	j.solver, j.bytes = s, jobBytes(t.net.Shape())
	j.net, j.unit = t.net, t.unit
	j.warm = t.Warm
	if t.Tree != nil {
		j.root = t.Tree.Root
		s.branched = s.branched.Max(t.net.Shape())
	}
	if t.Pieces != nil {
		j.pieces = t.Pieces.cut
	}
	s.queue.Push(ctx, j)
}

func (s *Solver) merge(j *job) (err error) {
	part := &s.Parts.Tasks[j.Part]
	lower, upper := part.Lower, part.Upper
	if j.Piece == noPiece {
		err = part.merge(j, &s.memory)
	} else {
		err = part.mergePiece(j, &s.memory)
	}
	s.Lower += part.Lower - lower
	s.Upper += part.Upper - upper
	s.Nodes += j.out.nodes
	s.Work += j.out.work
	switch {
	case part.isSolved():
		s.dropJobs(func(other *job) bool { return other.Part == j.Part })
	case s.taskOf(j).isSolved():
		part.Pieces.Busy -= s.dropJobs(func(other *job) bool { return other.Part == j.Part && other.Piece == j.Piece })
	}
	return err
}

// dropJobs returns how many it dropped.
func (s *Solver) dropJobs(unwanted func(*job) bool) int {
	before := len(s.Jobs)
	s.Jobs = slices.DeleteFunc(s.Jobs, unwanted)
	if len(s.Jobs) < before {
		s.queue.Drop(func(j relay.Job) bool { return unwanted(j.(*job)) })
	}
	return before - len(s.Jobs)
}

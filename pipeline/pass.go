package pipeline

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/boardmill/boardmill/data"
	"golang.org/x/sync/errgroup"
)

// pass is one round's work on a shard: a source, workers and a sink. None of them knows the puzzle.
type pass struct {
	job       *job
	round     round
	survey    survey
	scheduler scheduler
	workers   []*worker
	sink      *sink
	saver     *saver

	begun           time.Time
	attemptedBefore int64         // in the earlier passes
	sourceTime      time.Duration // belongs to the source
}

func (j *job) newPass(ctx context.Context, round round) (p *pass, err error) {
	p = &pass{job: j, round: round, attemptedBefore: j.summary.Attempted}
	p.sink = newSink(p.commitAfterSaves, j.config.Workers)
	p.scheduler.fresh = make(chan *block, j.config.Workers) // so that no worker waits for the source to get a CPU
	if p.saver, err = newSaver(j.writer, p.sink.writers, j.config.Shard, j.config.Note); err != nil {
		return nil, err
	}
	if err := p.takeSurvey(ctx); err != nil {
		return nil, err
	}
	for range j.config.Workers {
		w := &worker{round: round, sweep: j.sweep, scheduler: &p.scheduler, sink: p.sink, tally: j.newTally()}
		w.attempter = newAttempter(j.solvers.forWorker, j.clock, w.resumer.saveIfDue)
		w.resumer = resumer{attempter: w.attempter, saver: p.saver, interval: j.interval}
		w.stopwatch.on = j.config.Stages != nil
		p.workers = append(p.workers, w)
	}
	p.begun = time.Now()
	j.current.Store(p)
	return p, nil
}

// commitAfterSaves lets no timeout's row reach the disk before its search does.
// After a crash between the two, the board would start again from its facings, and end with another row.
func (p *pass) commitAfterSaves(ids data.Part, blocks []*data.Block) error {
	p.saver.flush()
	return p.job.commit(ids, blocks)
}

// run keeps what is finished, whatever stops the work.
func (p *pass) run(ctx context.Context) error {
	stopSaver := p.saver.start()
	var err error
	p.showProgress()
	if p.survey.todo > 0 {
		err = p.fanOut(ctx)
	}
	err = worse(err, p.checkpoint())
	return worse(err, stopSaver())
}

func (p *pass) fanOut(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	working := make(chan struct{})
	group.Go(func() error {
		every(100*time.Millisecond, working, p.showProgress)
		p.showProgress()
		return nil
	})
	group.Go(func() error { return p.source(ctx) })
	var workers sync.WaitGroup
	team := newTeam(ctx, len(p.workers), p.job.solvers.help)
	for _, w := range p.workers {
		workers.Add(1)
		group.Go(func() error {
			defer workers.Done()
			return team.work(func() error { return w.run(ctx) })
		})
	}
	for range p.sink.writers {
		group.Go(p.sink.write)
	}
	group.Go(func() error { return p.keepCheckpoints(working) })
	workers.Wait()
	close(working)
	close(p.sink.complete)
	return group.Wait()
}

func (p *pass) keepCheckpoints(working <-chan struct{}) error {
	ticker := time.NewTicker(p.job.interval)
	defer ticker.Stop()
	for {
		select {
		case <-working:
			return nil
		case <-ticker.C:
		case <-p.sink.hurried:
		}
		if err := p.checkpoint(); err != nil {
			return err
		}
	}
}

// checkpoint stores every result so far. Only then may the saved progress go that those rows replace.
func (p *pass) checkpoint() error {
	released := p.saver.takeReleased()
	if err := p.sink.checkpoint(); err != nil {
		return err
	}
	p.saver.remove(released)
	return worse(p.saver.failure(), p.job.writer.Check())
}

// account adds an ended pass to the job's figures.
func (j *job) account(p *pass) {
	total := &p.survey.tally
	j.stages.Write += time.Duration(p.sink.busy.Load())
	j.stages.Serial += p.sourceTime + p.scheduler.locked
	for _, w := range p.workers {
		total.merge(&w.tally)
		j.stages.Generate += w.stopwatch.stages.Generate
		j.stages.Solve += w.stopwatch.stages.Solve
		j.stages.Encode += w.stopwatch.stages.Encode
	}
	activity := p.activity()
	s := &j.summary
	s.Planned = j.writer.ShareSize()
	s.Attempted += activity.Done
	s.Saves += p.saver.saves.Load()
	s.Round, s.Left = activity.Round, activity.Total-activity.Done
	total.summarize(s)
}

// team turns the workers that run out of boards into helpers of the others, so that no more run at once than there are workers.
type team struct {
	help    func(context.Context)
	busy    atomic.Int64
	helping context.Context
	dismiss context.CancelFunc
}

func newTeam(ctx context.Context, workers int, help func(context.Context)) *team {
	t := &team{help: help}
	t.busy.Store(int64(workers))
	t.helping, t.dismiss = context.WithCancel(ctx)
	return t
}

// work does one worker's own work, and then helps until every worker's is done.
func (t *team) work(own func() error) error {
	err := own()
	if t.busy.Add(-1) == 0 {
		t.dismiss()
	} else if err == nil {
		t.help(t.helping)
	}
	return err
}

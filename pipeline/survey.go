package pipeline

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/boardmill/boardmill/data"
)

// survey is what a share's parts hold before a pass starts. They are the only record of finished work.
type survey struct {
	mu    sync.Mutex // for while it is taken
	todo  int64
	parts map[data.Part]partSurvey // those that have a sound file
	tally tally
}

type partSurvey struct {
	todo     int64
	baseline baseline
}

// takeSurvey reads every stored part of the share, so damage shows before any work is done.
func (p *pass) takeSurvey(ctx context.Context) error {
	s := &p.survey
	*s = survey{todo: p.job.writer.ShareSize(), parts: map[data.Part]partSurvey{}, tally: p.job.newTally()}
	run := p.job.writer.Run
	if p.round.index > 0 { // the writer lists the parts as they were before the first round
		var err error
		if run, err = data.Open(run.Dir); err != nil {
			return err
		}
	}
	study, err := data.NewStudy(ctx, run)
	if err != nil {
		return err
	}
	scan := data.Scan{Detail: data.Numbers, Readers: p.job.config.Workers}
	if p.round.beginsRetry() { // find all the damage that verify would, in order to mend it
		scan.Detail = data.Everything
	}
	return study.Scan(ctx, scan, func(_ context.Context, file *data.Piece) error {
		if !p.job.writer.Owns(file.Part.First) {
			return nil
		}
		found, tally, err := p.surveyPart(file)
		s.mu.Lock()
		defer s.mu.Unlock()
		if damage := new(data.DamageError); p.round.beginsRetry() && errors.As(err, &damage) {
			p.job.config.Note(fmt.Sprintf("%v; rebuilding it", damage))
			return nil
		}
		s.parts[file.Part] = found
		s.todo -= file.Part.End - file.Part.First - found.todo
		s.tally.merge(&tally)
		return err
	})
}

func (p *pass) surveyPart(file *data.Piece) (found partSurvey, tally tally, err error) {
	found = partSurvey{todo: file.Part.End - file.Part.First, baseline: p.storedBaseline(file.Part)}
	tally = p.job.newTally()
	err = file.Read(func(rows []data.Row) error {
		timedOut, failed := tally.add(rows)
		found.todo -= int64(len(rows))
		if timedOut+failed == 0 && len(p.saver.sizes) == 0 {
			return nil
		}
		for i := range rows {
			row := &rows[i]
			if p.round.takes(row, found.baseline) {
				found.todo++
			}
			if size := p.saver.sizes[row.ID]; size > 0 && row.Status == data.Solved { // left by a crash or a merge
				p.saver.release(row.ID, size)
			}
		}
		return nil
	})
	return found, tally, err
}

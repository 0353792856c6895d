package pipeline

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/boardmill/boardmill/data"
	"golang.org/x/sync/errgroup"
)

// survey is what a share's parts hold before work starts. They are the only record of progress.
type survey struct {
	planned, stored, todo int64
	complete, begun       map[data.Part]bool
	tally                 tally // of the complete parts
}

// takeSurvey reads every part of the share, so damage shows before any work is done.
func (j *job) takeSurvey(ctx context.Context, note func(string)) error {
	s := &j.survey
	s.complete, s.begun = map[data.Part]bool{}, map[data.Part]bool{}
	hasFile := map[data.Part]bool{}
	for _, ids := range j.writer.Parts() {
		hasFile[ids] = true
	}
	var mu sync.Mutex
	var settled int64
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(j.solving.Workers)
	for ids := range j.writer.Share() {
		if groupCtx.Err() != nil {
			break
		}
		s.planned += ids.End - ids.First
		if !hasFile[ids] {
			continue
		}
		group.Go(func() error {
			found, stored, kept, err := j.surveyPart(ids)
			mu.Lock()
			defer mu.Unlock()
			if damage := new(data.DamageError); j.retry && errors.As(err, &damage) {
				note(fmt.Sprintf("%v; rebuilding it", damage))
				return nil
			}
			s.stored += stored
			settled += kept
			if kept == ids.End-ids.First {
				s.complete[ids] = true
				s.tally.merge(found)
			} else {
				s.begun[ids] = true
			}
			return err
		})
	}
	err := group.Wait()
	s.todo = s.planned - settled
	if err != nil {
		return err
	}
	return ctx.Err()
}

func (j *job) surveyPart(ids data.Part) (found *tally, stored, kept int64, err error) {
	found = new(tally)
	detail := data.Numbers
	if j.retry { // find all the damage that verify would, in order to mend it
		detail = data.Everything
	}
	err = j.writer.Read(ids, detail, func(rows []data.Row) error {
		found.add(rows)
		stored += int64(len(rows))
		return nil
	})
	kept = stored
	if j.retry {
		kept -= found.statuses[data.Timeout] + found.statuses[data.Failed]
	}
	return found, stored, kept, err
}

package scaling

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/boardmill/boardmill/cmd/internal/temp"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/pipeline"
)

// rig is what passes need: a temporary folder, a process for each point, and the answers so far.
type rig struct {
	boards  pipeline.Config
	dir     string
	note    func(string)
	passes  int // begun so far
	points  map[int]*process
	answers map[int64]*answers // by the number of boards per setting
	timeout time.Duration      // as the runs have it; 0 for none
}

func newRig(ctx context.Context, config Config, counts []int) (*rig, error) {
	dir, err := os.MkdirTemp("", "boardmill-bench-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	r := &rig{boards: config.Run, dir: dir, note: config.Note, points: map[int]*process{}, answers: map[int64]*answers{}}
	for i, cpus := range counts {
		if i == len(counts)-1 {
			config.Command = append(config.Command, config.LargestFlag)
		}
		point, err := startProcess(ctx, config.Command, cpus)
		if err != nil {
			return nil, errors.Join(err, r.close())
		}
		r.points[cpus] = point
	}
	return r, nil
}

// run leaves the creation of the folder out of the time: it costs a night's run no more than a second's.
func (r *rig) run(ctx context.Context, cpus int, n int64, timeStages bool) (pass, error) {
	r.passes++
	r.boards.N, r.boards.Dir = n, filepath.Join(r.dir, fmt.Sprint("pass-", r.passes))
	defer func() { _ = temp.RemoveAll(r.boards.Dir) }() // close tries again
	if err := pipeline.Create(ctx, r.boards); err != nil {
		return pass{}, err
	}
	result, err := r.points[cpus].ask(request{Dir: r.boards.Dir, TimeStages: timeStages})
	if err != nil {
		return pass{}, err
	}
	study, err := data.OpenStudy(ctx, r.boards.Dir)
	if err != nil {
		return pass{}, err
	}
	r.timeout = study.Runs[0].Manifest.Timeout
	found, err := readAnswers(ctx, study)
	if err != nil {
		return pass{}, err
	}
	if earlier := r.answers[n]; earlier == nil {
		r.answers[n] = found
	} else if err := earlier.merge(found); err != nil {
		return pass{}, fmt.Errorf("with --cpus %d, %w; this is a fault in boardmill or in the machine", cpus, err)
	}
	return result, nil
}

func (r *rig) close() (err error) {
	for _, point := range r.points {
		err = errors.Join(err, point.stop())
	}
	if leftover := temp.RemoveAll(r.dir); leftover != nil { // which takes nothing from the result
		r.note(fmt.Sprintf("Warning: cannot remove the temporary folder %s: %v", r.dir, leftover))
	}
	return err
}

package scaling

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/pipeline"
)

// rig is what passes need: a temporary folder, a process for each point, and the answers so far.
type rig struct {
	boards  pipeline.Config
	temp    string
	points  map[int]*process
	answers map[int64]*answers // by the number of boards per setting
	timeout time.Duration      // as the runs have it; 0 for none
}

func newRig(ctx context.Context, config Config, counts []int) (*rig, error) {
	temp, err := os.MkdirTemp("", "boardmill-bench-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	r := &rig{boards: config.Run, temp: temp, points: map[int]*process{}, answers: map[int64]*answers{}}
	r.boards.Dir = filepath.Join(temp, "run")
	for i, cpus := range counts {
		point, err := startProcess(ctx, config.Command(i == len(counts)-1), cpus)
		if err != nil {
			return nil, errors.Join(err, r.close())
		}
		r.points[cpus] = point
	}
	return r, nil
}

// run leaves the creation of the folder out of the time: it costs a night's run no more than a second's.
func (r *rig) run(ctx context.Context, cpus int, n int64, timeStages bool) (pass, error) {
	r.boards.N = n
	if err := pipeline.Create(ctx, r.boards); err != nil {
		return pass{}, err
	}
	result, err := r.points[cpus].ask(request{Dir: r.boards.Dir, TimeStages: timeStages})
	if err != nil {
		return pass{}, err
	}
	run, err := data.Open(r.boards.Dir)
	if err != nil {
		return pass{}, err
	}
	r.timeout = run.Manifest.Timeout
	found, err := readAnswers(ctx, run)
	if err != nil {
		return pass{}, err
	}
	if earlier := r.answers[n]; earlier == nil {
		r.answers[n] = found
	} else if err := earlier.merge(found); err != nil {
		return pass{}, fmt.Errorf("with --cpus %d, %w; this is a fault in boardmill or in the machine", cpus, err)
	}
	return result, os.RemoveAll(r.boards.Dir)
}

func (r *rig) close() (err error) {
	for _, point := range r.points {
		err = errors.Join(err, point.stop())
	}
	return errors.Join(err, os.RemoveAll(r.temp))
}

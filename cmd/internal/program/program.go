// Package program runs someone's program on one input after another, in bounded time and memory,
// and leaves none of its processes behind. It is not a sandbox.
package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/boardmill/boardmill/solver"
	"golang.org/x/sync/semaphore"
)

// fileArgument stands in a command for the path of a file that holds the input.
const fileArgument = "{}"

// Outcome is how one run ended.
type Outcome struct {
	Stdout, Stderr Output
	Elapsed        time.Duration // while we were awake
	CPU            time.Duration // its own, and that of the children it waited for
	// PeakBytes is 0 where the system does not tell. Linux gives no less than we held when the program started.
	PeakBytes int64
	TooSlow   bool   // it was stopped at the time limit
	Crash     string // such as "exit status 1"; empty after exit 0, and if it was too slow
	// Unread means that stdin stands at its start. A program that maps it, or opens /dev/stdin, leaves it there too.
	Unread bool

	suspended bool // by a signal, before it was too slow
}

// Runner runs one command. It is safe for concurrent use, but a process may have only one at a time.
type Runner struct {
	command []string
	workers int
	turns   *semaphore.Weighted // one unit for each worker
	inputs  string
	strays  strays
}

// New returns a Runner of up to that many processes at once.
// It keeps each run's input in the folder inputs while that lasts.
func New(command []string, workers int, inputs string) (*Runner, error) {
	if _, err := exec.LookPath(command[0]); err != nil {
		return nil, cannotStart(command[0], err)
	}
	turns := semaphore.NewWeighted(int64(workers))
	return &Runner{command: command, workers: workers, turns: turns, inputs: inputs, strays: adoptStrays()}, nil
}

// Close ends what the runs left behind. None may be under way.
func (r *Runner) Close() { r.strays.kill() }

// Run gives the program one input. A limit of 0 or less means none.
// The error is the context's, or says why the program did not start.
func (r *Runner) Run(ctx context.Context, input []byte, limit time.Duration) (Outcome, error) {
	if limit <= 0 {
		limit = math.MaxInt64
	}
	outcome, err := r.runInTurn(ctx, input, limit, 1)
	// Slowness that may not be its own gets another try, with a CPU to itself.
	if cpus := runtime.GOMAXPROCS(0); outcome.TooSlow && (r.workers > cpus || outcome.suspended) {
		workersPerCPU := (r.workers + cpus - 1) / cpus
		outcome, err = r.runInTurn(ctx, input, limit, workersPerCPU)
	}
	if err == nil && len(r.strays.children()) > r.workers {
		err = r.killStrays(ctx)
	}
	return outcome, err
}

// killStrays waits until nothing runs, since there is no telling which run a stray came from.
func (r *Runner) killStrays(ctx context.Context) error {
	if err := r.turns.Acquire(ctx, int64(r.workers)); err != nil {
		return err
	}
	defer r.turns.Release(int64(r.workers))
	r.strays.kill()
	return nil
}

func (r *Runner) runInTurn(ctx context.Context, input []byte, limit time.Duration, turns int) (Outcome, error) {
	if err := r.turns.Acquire(ctx, int64(turns)); err != nil {
		return Outcome{}, err
	}
	defer r.turns.Release(int64(turns))
	stdin, err := r.openInput(input)
	if err != nil {
		return Outcome{}, err
	}
	defer func() {
		_ = stdin.Close()
		_ = os.Remove(stdin.Name())
	}()

	args := slices.Clone(r.command[1:])
	for i, arg := range args {
		if arg == fileArgument {
			args[i] = stdin.Name()
		}
	}
	cmd := exec.Command(r.command[0], args...)
	cmd.Stdin = stdin
	outcome, err := watch(ctx, cmd, limit)
	if err != nil {
		return Outcome{}, err
	}
	offset, err := stdin.Seek(0, io.SeekCurrent)
	outcome.Unread = offset == 0 && !slices.Contains(r.command, fileArgument)
	return outcome, err
}

// openInput makes stdin a file, not a pipe: fast readers ask for its size or map it, and nothing blocks if it is never read.
func (r *Runner) openInput(input []byte) (*os.File, error) {
	file, err := os.CreateTemp(r.inputs, "*.in")
	if err != nil {
		return nil, err
	}
	_, err = file.Write(input)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	return os.Open(file.Name())
}

// cannotStart names the cause, and the way out of the usual slips.
func cannotStart(name string, err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	cause := fmt.Sprintf("cannot start %q: %v", name, err)
	info, statErr := os.Stat(name)
	isFile := statErr == nil && !info.IsDir()
	switch {
	case !isFile && strings.Contains(name, " "):
		cause += "; there is no shell, so give the program and each argument as a word of its own"
	case !isFile:
	case filepath.Base(name) == name:
		cause += fmt.Sprintf("; for the file in this folder, write .%c%s", filepath.Separator, name)
	case errors.Is(err, fs.ErrNotExist):
		cause += "; the interpreter on its first line is missing, or that line ends in CRLF"
	default:
		cause += "; compile it, or put its interpreter before it"
	}
	return &solver.InputError{Cause: cause}
}

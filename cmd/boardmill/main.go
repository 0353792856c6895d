// Command boardmill generates, solves, stores and analyses boards of two grid puzzles.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

const (
	exitFailed   = 1
	exitBadInput = 2
	exitUnsolved = 3
	exitWrong    = 4
	exitSignal   = 128 // plus its number
)

func main() {
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(a.execute(untilSignal(), os.Args[1:]))
}

// interruption is the cause of a context that a signal ended.
type interruption struct{ signal syscall.Signal }

func (i interruption) Error() string { return "stopped by signal: " + i.signal.String() }

// untilSignal returns a context that the first signal ends. A second Ctrl-C exits at once,
// which costs the last few seconds of work at most.
func untilSignal() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		first, _ := (<-signals).(syscall.Signal)
		cancel(interruption{first})
		impatient(signals)
		os.Exit(exitSignal + int(syscall.SIGINT))
	}()
	return ctx
}

// impatient waits for a person's second Ctrl-C. Wrappers such as timeout pass one signal on twice in an instant.
func impatient(signals <-chan os.Signal) {
	first := time.Now()
	for next := range signals {
		if next == os.Interrupt && time.Since(first) > time.Second {
			return
		}
	}
}

// exitSoonAfterSignal is for commands that have nothing to save, and may be stuck writing to a full pipe.
func exitSoonAfterSignal(ctx context.Context) {
	context.AfterFunc(ctx, func() {
		if stop := new(interruption); errors.As(context.Cause(ctx), stop) {
			time.Sleep(500 * time.Millisecond)
			os.Exit(exitSignal + int(stop.signal))
		}
	})
}

// errUnsolved ends solve after it has printed every line.
var errUnsolved = errors.New("a board is unsolved")

// errWrong ends test after it has shown the board that the program failed.
var errWrong = errors.New("the program failed a board")

// execute runs a command line. Every error becomes a message and an exit code here.
func (a *app) execute(ctx context.Context, args []string) int {
	root := a.rootCommand()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	var stop interruption
	var input *solver.InputError
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errUnsolved):
		return exitUnsolved
	case errors.Is(err, errWrong):
		return exitWrong
	case errors.As(context.Cause(ctx), &stop) && (errors.Is(err, context.Canceled) || errors.Is(err, stop)):
		return exitSignal + int(stop.signal)
	}
	_, _ = fmt.Fprintln(a.stderr, "boardmill:", terminal.Safe(withRemedy(err)))
	if errors.As(err, &input) || !a.started {
		return exitBadInput
	}
	return exitFailed
}

// withRemedy adds the command that mends a damaged part.
func withRemedy(err error) string {
	if damage := new(data.DamageError); errors.As(err, &damage) && damage.Run != "" {
		return fmt.Sprintf("%v; to rebuild it: %s", err, resumeLine(damage.Run, "--retry"))
	}
	return err.Error()
}

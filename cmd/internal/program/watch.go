package program

import (
	"context"
	"os/exec"
	"time"
)

// watch starts the command, and collects its output until it ends or must be ended.
func watch(ctx context.Context, cmd *exec.Cmd, limit time.Duration) (outcome Outcome, err error) {
	stdout, err := newCapture()
	if err != nil {
		return Outcome{}, err
	}
	defer func() { outcome.Stdout = stdout.finish() }()
	stderr, err := newCapture()
	if err != nil {
		return Outcome{}, err
	}
	defer func() { outcome.Stderr = stderr.finish() }()
	cmd.Stdout, cmd.Stderr = stdout.writer, stderr.writer

	start := time.Now()
	killFamily, err := startFamily(cmd)
	if err != nil {
		return Outcome{}, cannotStart(cmd.Args[0], err)
	}
	ended := make(chan struct{})
	var failure error
	go func() {
		failure = cmd.Wait()
		close(ended)
	}()
	outcome.Elapsed = waitAwake(ctx, ended, start, limit)
	late := outcome.Elapsed >= limit
	outcome.suspended = late && wasSuspended(cmd.Process.Pid)
	killFamily()
	<-ended
	if state := cmd.ProcessState; state != nil {
		outcome.CPU, outcome.PeakBytes = state.UserTime()+state.SystemTime(), peakBytes(state)
	}
	outcome.TooSlow = failure != nil && late
	if failure != nil && !late {
		outcome.Crash = failure.Error()
	}
	return outcome, ctx.Err()
}

// waitAwake waits for the end, or the limit, and returns the time since start. It counts in beats, and a gap
// between two is a suspension, such as a closed lid or a paused container, that stopped the program too.
func waitAwake(ctx context.Context, ended <-chan struct{}, start time.Time, limit time.Duration) (awake time.Duration) {
	const beat, longestGap = 20 * time.Millisecond, 100 * time.Millisecond
	for waiting := true; waiting && awake < limit; {
		select {
		case <-ended:
			waiting = false
		case <-ctx.Done():
			waiting = false
		case <-time.After(min(beat, limit-awake)):
		}
		gap := time.Since(start)
		start = start.Add(gap)
		awake += min(gap, longestGap)
	}
	return awake
}

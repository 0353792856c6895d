package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/boardmill/boardmill/solver"
)

// acts are the programs under test. The test binary is each of them, given "act NAME".
var acts = map[string]func(){
	"echo": func() { _, _ = io.Copy(os.Stdout, os.Stdin) },
	"file": func() {
		text, _ := os.ReadFile(os.Args[3])
		fmt.Print(string(text))
	},
	"crash": func() {
		fmt.Println("7")
		fmt.Fprintln(os.Stderr, "out of range")
		os.Exit(3)
	},
	"hang": func() { time.Sleep(time.Hour) },
	"flood": func() {
		for lines := strings.Repeat("y\n", 1<<15); ; {
			fmt.Print(lines)
		}
	},
	"chatter": func() { fmt.Print(strings.Repeat("debug\n", 1<<19), "7", strings.Repeat(" \n", 1<<19)) },
	"parent":  func() { leaveChild(func(*exec.Cmd) {}) },
}

// leaveChild prints the id of a child that outlives it and holds its stdout.
func leaveChild(prepare func(*exec.Cmd)) {
	child := exec.Command(os.Args[0], "act", "hang")
	child.Stdout = os.Stdout
	prepare(child)
	if child.Start() == nil {
		fmt.Println(child.Process.Pid)
	}
}

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "act" {
		acts[os.Args[2]]()
		return
	}
	os.Exit(m.Run())
}

func runnerOf(t *testing.T, act ...string) *Runner {
	t.Helper()
	runner, err := New(append([]string{os.Args[0], "act"}, act...), 1, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(runner.Close)
	return runner
}

func mustRun(t *testing.T, runner *Runner, limit time.Duration) Outcome {
	t.Helper()
	outcome, err := runner.Run(t.Context(), []byte("1 2\n0 1\n"), limit)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func TestOutcomes(t *testing.T) {
	board := Output{Text: "1 2\n0 1"}
	for _, c := range []struct {
		act   []string
		limit time.Duration
		want  Outcome
	}{
		{[]string{"echo"}, 0, Outcome{Stdout: board}},
		{[]string{"file", fileArgument}, 0, Outcome{Stdout: board}},
		{[]string{"crash"}, time.Hour, Outcome{Stdout: Output{Text: "7"}, Stderr: Output{Text: "out of range"}, Crash: "exit status 3", Unread: true}},
		{[]string{"hang"}, 50 * time.Millisecond, Outcome{TooSlow: true, Unread: true}},
	} {
		runner := runnerOf(t, c.act...)
		got := mustRun(t, runner, c.limit)
		got.Elapsed, got.CPU, got.PeakBytes = 0, 0, 0
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.act, got, c.want)
		}
		if left, err := os.ReadDir(runner.inputs); err != nil || len(left) > 0 {
			t.Errorf("%s left the files %v: %v", c.act, left, err)
		}
	}
}

func TestOnlyTheEndOfTheOutputIsKept(t *testing.T) {
	flood := mustRun(t, runnerOf(t, "flood"), 200*time.Millisecond)
	if !flood.TooSlow || len(flood.Stdout.Text) > 2*keptBytes {
		t.Errorf("kept %d bytes of a flood; too slow: %v", len(flood.Stdout.Text), flood.TooSlow)
	}
	if chatter := mustRun(t, runnerOf(t, "chatter"), 0).Stdout; !chatter.Cut || chatter.LastLine() != "7" {
		t.Errorf("got the last line %q; cut: %v", chatter.LastLine(), chatter.Cut)
	}
}

func TestWhiteSpaceOfAnyLengthIsNoOutput(t *testing.T) {
	var kept tail
	for _, chunk := range []string{strings.Repeat("\n", 3*keptBytes), " 7", strings.Repeat(" ", 3*keptBytes), "\r\n"} {
		_, _ = kept.Write([]byte(chunk))
	}
	if got := kept.output(); got != (Output{Text: "7"}) {
		t.Errorf("got %+v", got)
	}
}

func TestTimeSuspendedDoesNotCount(t *testing.T) {
	ended := make(chan struct{})
	close(ended)
	if awake := waitAwake(t.Context(), ended, time.Now().Add(-time.Hour), time.Minute); awake > time.Second {
		t.Errorf("an hour without a beat counted as %v", awake)
	}
}

func TestAnEndedContextStopsTheProgram(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := runnerOf(t, "hang").Run(ctx, nil, 0); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAChildThatHoldsStdoutIsNotWaitedFor(t *testing.T) {
	if outcome := mustRun(t, runnerOf(t, "parent"), 0); outcome.Stdout.Text == "" || outcome.Crash != "" {
		t.Errorf("got %+v", outcome)
	}
}

func TestACommandThatCannotStartIsBadInput(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("solution.cpp", nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"no-such-program":   `cannot start "no-such-program"`,
		"python3 answer.py": "there is no shell",
		"solution.cpp":      "in this folder",
		"./solution.cpp":    "compile it",
	} {
		runner, err := New([]string{name}, 1, ".")
		if err == nil {
			_, err = runner.Run(t.Context(), nil, 0)
		}
		if !errors.As(err, new(*solver.InputError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

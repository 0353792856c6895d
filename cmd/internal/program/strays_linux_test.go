package program

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"
)

func init() {
	acts["daemon"] = func() { leaveChild(func(child *exec.Cmd) { child.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }) }
}

func TestNothingOutlivesTheRunner(t *testing.T) {
	if _, err := os.Stat("/proc/thread-self/children"); err != nil {
		t.Skip("this kernel does not list children")
	}
	bystander := exec.Command(os.Args[0], "act", "hang")
	if err := bystander.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = bystander.Process.Kill(), bystander.Wait() }()
	gone := func(pid int) bool { return errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }

	for _, act := range []string{"parent", "daemon"} {
		runner := runnerOf(t, act)
		var pids []int
		for range 3 {
			pid, err := strconv.Atoi(mustRun(t, runner, 0).Stdout.Text)
			if err != nil {
				t.Fatal(err)
			}
			pids = append(pids, pid)
		}
		if !gone(pids[0]) {
			t.Errorf("%s: children pile up", act)
		}
		runner.Close()
		if !gone(pids[1]) || !gone(pids[2]) {
			t.Errorf("%s: a child outlived the runner", act)
		}
	}
	if gone(bystander.Process.Pid) {
		t.Error("a child that was there before was ended")
	}
}

//go:build unix

package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/boardmill/boardmill/data"
)

// digestRun reads a whole run, and hashes its rows less their times.
func digestRun(t *testing.T, dir string) (digest string, rows int) {
	t.Helper()
	run, err := data.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	hash := sha256.New()
	for row, err := range run.Rows() {
		if err != nil {
			t.Fatal(err)
		}
		_, _ = fmt.Fprintln(hash, row.ID, row.Status, string(row.Cells), row.UpperBound, string(row.Facings), row.Nodes)
		rows++
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), rows
}

func TestKillsAtRandomMomentsLoseNothing(t *testing.T) {
	command := func(dir string) *exec.Cmd {
		return exec.Command("boardmill", "run", "cctv", "--cameras", "6..9", "-n", "12000", "--workers", "3", "-o", dir)
	}
	unbroken := filepath.Join(t.TempDir(), "run")
	start := time.Now()
	if out, err := command(unbroken).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	runTime := time.Since(start)
	want, _ := digestRun(t, unbroken)

	random := rand.New(rand.NewPCG(1, 2))
	for kills := 0; kills < 30; {
		dir, stored := filepath.Join(t.TempDir(), "run"), 0
		for attempt, finished := 1, false; !finished; attempt++ {
			var out bytes.Buffer
			process := command(dir)
			process.Stderr = &out
			if err := process.Start(); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Duration(random.Float64() * float64(attempt) / 8 * float64(runTime)))
			signal := []syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGTERM}[random.IntN(3)]
			_ = process.Process.Signal(signal) // it may have finished
			finished = process.Wait() == nil
			if code := process.ProcessState.ExitCode(); code > 0 && code != 143 {
				t.Fatalf("exit %d: %s", code, &out)
			} else if code < 0 {
				kills++
			}
			if _, err := os.Stat(filepath.Join(dir, "manifest.json")); err == nil {
				got, rows := digestRun(t, dir)
				if rows < stored || finished && got != want {
					t.Fatalf("%d rows after %d; finished: %t", rows, stored, finished)
				}
				stored = rows
			} else if finished || stored > 0 {
				t.Fatal(err)
			}
		}
	}
}

func TestASignalSavesAndSaysHowToGoOn(t *testing.T) {
	for signal, want := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		dir := filepath.Join(t.TempDir(), "run")
		var out bytes.Buffer
		process := exec.Command("boardmill", "run", "princess", "-n", "1e10", "--workers", "1", "-o", dir)
		process.Stderr = &out
		if err := process.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = process.Process.Kill() })
		for parts := 0; parts < 2; time.Sleep(5 * time.Millisecond) {
			if run, err := data.Open(dir); err == nil {
				parts = len(run.Parts())
			}
		}
		refusal, err := exec.Command("boardmill", "resume", dir).CombinedOutput()
		if exit := new(exec.ExitError); !errors.As(err, &exit) || exit.ExitCode() != 1 || !bytes.Contains(refusal, []byte("is locked")) {
			t.Errorf("a second process: %v: %s", err, refusal)
		}
		_ = errors.Join(process.Process.Signal(signal), process.Wait())
		if code := process.ProcessState.ExitCode(); code != want || !strings.Contains(out.String(), "boardmill resume "+dir+" --workers 1\n") {
			t.Errorf("%v: exit %d: %s", signal, code, &out)
		}
	}
}

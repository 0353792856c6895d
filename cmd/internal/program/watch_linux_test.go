package program

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

const hoarded = 100 << 20

func init() {
	acts["hoard"] = func() { fmt.Println(bytes.Count(bytes.Repeat([]byte{1}, hoarded), []byte{1})) }
}

func TestCPUTimeAndPeakMemory(t *testing.T) {
	if got := mustRun(t, runnerOf(t, "hoard"), 0); got.CPU <= 0 || got.PeakBytes < hoarded || got.PeakBytes > 100*hoarded {
		t.Errorf("got %+v", got)
	}
}

func TestASuspendedProgramGetsOneMoreTry(t *testing.T) {
	log := filepath.Join(t.TempDir(), "starts")
	runner, err := New([]string{"sh", "-c", `echo >> "$0"; kill -STOP $$`, log}, 1, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	// On a loaded machine, a short limit may pass before the program has stopped itself.
	for limit := 50 * time.Millisecond; limit < time.Minute; limit *= 4 {
		_ = os.Remove(log)
		outcome := mustRun(t, runner, limit)
		if starts, _ := os.ReadFile(log); outcome.TooSlow && len(starts) == 2 {
			return
		}
	}
	t.Error("it was never run just twice")
}

package data

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

func TestCommandNamesWhatDecidesTheRows(t *testing.T) {
	const start = "boardmill run cctv -o 'my run' --walls 0%..30%:10% -n 5 --seed 7 --timeout 2m"
	for memory, rest := range map[int64]string{solver.DefaultMemory: "", 64 << 20: " --memory 64MiB", 1e6: " --memory 1000000B"} {
		m := Manifest{Puzzle: solver.CCTV, Seed: 7, Flags: gen.Flags{Walls: "0%..30%:10%"}, N: 5, Timeout: 2 * time.Minute, Memory: memory}
		if got := m.Command("my run"); got != start+rest {
			t.Errorf("got %s, want %s", got, start+rest)
		}
	}
}

func TestCommandRepeatsEachRetryOnce(t *testing.T) {
	dir := savedRun(t)
	started := time.Now()
	record := func(shard Shard, retry, finished bool, attempted int64, timeouts ...time.Duration) {
		writer, err := OpenWriter(t.Context(), dir, shard)
		if err != nil {
			t.Fatal(err)
		}
		started = started.Add(time.Second)
		invocation := Invocation{Started: started, Retry: retry, Finished: finished, Attempted: attempted, Timeouts: timeouts, Memory: writer.Manifest.Memory}
		if err := errors.Join(writer.Record(invocation), writer.Close()); err != nil {
			t.Fatal(err)
		}
	}
	first, second := Shard{0, 2}, Shard{1, 2}
	record(first, true, false, 1, time.Minute) // stopped, and then finished, in two shards
	record(second, true, true, 1, time.Minute)
	record(first, true, true, 1, time.Minute)
	record(first, true, true, 1, time.Minute) // the same again
	record(first, true, true, 0, time.Hour)   // found nothing to do
	record(first, false, true, 1, time.Second, 0)
	record(second, false, true, 1, time.Second, 0)

	run, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	want := run.Manifest.Command("r") + `
boardmill resume r --retry --timeout 1m
boardmill resume r --retry --timeout 1m
boardmill resume r --timeout 1s,0s`
	if got := run.Command("r"); got != want || !strings.Contains(got, " --timeout 50ms,100ms\n") {
		t.Errorf("got\n%s", got)
	}
}

package status

import (
	"strings"
	"testing"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

func TestWhatIsDoneAgreesWithTheRows(t *testing.T) {
	for _, c := range []struct {
		solved, done  int64
		round, shards int
		want          string
	}{
		{6, 12, 1, 1, "Round 1 of 2: 12 of 20 done (6 not stored yet)\n"},
		{12, 6, 1, 1, "Round 1 of 2: 12 of 20 done\n"},
		{6, 12, 1, 3, "Round 1 of 2, in 1 of 3 shards: 12 of 20 done (6 not stored yet)\n"},
		{6, 12, 2, 1, "Round 2 of 2: 12 of 20 done\n"},
	} {
		activity := &data.Activity{Round: c.round, Rounds: 2, Done: c.done, Total: 20}
		s := Status{Running: true, Planned: 20, Solved: c.solved, working: []data.Invocation{{ShardCount: c.shards, Activity: activity}}}
		var text strings.Builder
		if err := s.Print(&text, "r"); err != nil || !strings.HasSuffix(text.String(), c.want) {
			t.Errorf("got %q, want %q", &text, c.want)
		}
	}
}

func TestASavedBoardIsInProgressOnlyOnceItsProcessHasStopped(t *testing.T) {
	succeed := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	succeed(pipeline.Create(t.Context(), pipeline.Config{Dir: dir, Puzzle: solver.CCTV, Flags: gen.Flags{Size: "9"}, N: 3}))
	writer, err := data.OpenWriter(t.Context(), dir, data.Shard{})
	succeed(err)
	wantInProgress := func(id int64) {
		t.Helper()
		s, err := Read(t.Context(), writer.Run)
		if err != nil || len(s.InProgress) != 1 || s.InProgress[0].ID != id {
			t.Errorf("got %+v, %v", s, err)
		}
	}
	// Board 0 has timed out, and its row waits for the next checkpoint.
	succeed(writer.SaveSearch(&data.Row{ID: 0, ElapsedUS: 1e6}, nil))
	succeed(writer.Record(data.Invocation{Started: time.Now(), Activity: &data.Activity{InProgress: []data.BoardInProgress{{ID: 1}}}}))
	wantInProgress(1)
	succeed(writer.Close())
	wantInProgress(0)
}

package progress

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

// play shows a run of 1,200 boards at 100 a second.
func play(columns int) string {
	var out strings.Builder
	display, now := New(&out, columns), time.Unix(1, 0)
	display.now = func() time.Time { return now }
	for done := int64(0); done <= 1200; done += 100 {
		display.Update(done, 1200)
		now = now.Add(time.Second)
	}
	display.Close()
	return out.String()
}

func TestALogGetsFewPlainLines(t *testing.T) {
	want := "41% 500/1,200, ETA 7s, 100 boards/s\n83% 1,000/1,200, ETA 2s, 100 boards/s\n"
	if got := play(0); got != want {
		t.Fatalf("got %q", got)
	}
}

func TestTheBarFitsTheTerminal(t *testing.T) {
	for _, columns := range []int{10, 30, 50, 80, 200} {
		frames := play(columns)
		for frame := range strings.SplitSeq(frames, "\r") {
			if utf8.RuneCountInString(frame) >= columns || strings.Contains(frame, "\n") {
				t.Errorf("%d columns: %q", columns, frame)
			}
		}
		if columns >= 50 && !strings.Contains(frames, "500/1,200, ETA 7s") {
			t.Errorf("%d columns: %q", columns, frames)
		}
	}
}

func TestTheLineCountsUnsolvedBoardsAndShowsTheLastBounds(t *testing.T) {
	activity := data.Activity{Round: 2, Rounds: 3, Elapsed: 10 * time.Second, Total: 12, Done: 10, Timeout: 3, Failed: 1}
	activity.InProgress = []data.BoardInProgress{{ID: 4, LowerBound: new(int32(17)), UpperBound: new(int32(20))}, {ID: 9}}
	for width, want := range map[int]string{
		200: "round 2/3, 10/12, 3 timeout, 1 failed, #4 17..20, ETA 2s, 1 boards/s",
		57:  "round 2/3, 10/12, 3 timeout, 1 failed, #4 17..20, ETA 2s",
		20:  "round 2/3, 10/12",
	} {
		if got := fitted(phrasesOf(&activity), width); got != want {
			t.Errorf("in %d columns: %q", width, got)
		}
	}
	activity.Total = 100
	if got := fitted(phrasesOf(&activity), 200); strings.Contains(got, "#") {
		t.Errorf("with many boards left: %q", got)
	}
}

func TestBoundsAreLoggedAsTheyMove(t *testing.T) {
	var out strings.Builder
	log := NewLog(&out)
	row := func(id int64, lower int32) *data.Row {
		return &data.Row{ID: id, Setting: &gen.Setting{Puzzle: solver.CCTV}, Source: "f:1", ElapsedUS: 1500, Nodes: 7, LowerBound: lower, UpperBound: 9}
	}
	log.Watch(row(0, 2))
	log.Watch(row(0, 2))
	log.End(row(0, 9))
	log.Watch(row(1, 5))
	want := `f:1: time 0.002s  nodes 7  lower 2  upper 9  gap 7
f:1: time 0.002s  nodes 7  lower 9  upper 9  gap 0
f:1: time 0.002s  nodes 7  lower 5  upper 9  gap 4
`
	if out.String() != want {
		t.Errorf("got\n%s", &out)
	}
}

func TestCountsShowTheirShareDone(t *testing.T) {
	var out strings.Builder
	log, row := NewLog(&out), data.Row{Setting: &gen.Setting{Puzzle: solver.Princess}, Source: "f:1"}
	for _, row.Done = range []float32{0.251, 0.258, 1} {
		log.Watch(&row)
	}
	row.Estimate = princess.Estimate{Groups: 3e20, Error: 1.2e18}
	log.Watch(&row)
	want := `f:1: time 0.000s  done 25%
f:1: time 0.000s  done 99%
f:1: time 0.000s  estimate 3e+20  error 0.4%  done 99%
`
	if out.String() != want {
		t.Errorf("got\n%s", &out)
	}
	activity := data.Activity{Total: 50, InProgress: []data.BoardInProgress{
		{ID: 3, ElapsedUS: 11e6, Done: new(float32(0.5))}, {ID: 4, ElapsedUS: 1e6, Done: new(float32(0.5))},
	}}
	if got := fitted(phrasesOf(&activity), 200); !strings.HasSuffix(got, "0/50, #3 50%, 0s so far") {
		t.Errorf("the bar says %q", got)
	}
}

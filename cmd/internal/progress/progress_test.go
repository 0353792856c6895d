package progress

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"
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
	want := "41% 500/1,200, 100 boards/s, ETA 7s\n83% 1,000/1,200, 100 boards/s, ETA 2s\n"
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
		if columns >= 50 && !strings.Contains(frames, "100 boards/s, ETA 7s") {
			t.Errorf("%d columns: %q", columns, frames)
		}
	}
}

// Package progress shows how far a run has come: a bar on a terminal, and a plain line now and then elsewhere.
package progress

import (
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
)

const (
	firstLineAfter = 5 * time.Second
	longestSilence = 5 * time.Minute // keeps a night's log short
	shortestBar    = 10
)

// Display belongs to one goroutine.
type Display struct {
	out     io.Writer
	columns int
	now     func() time.Time

	start    time.Time
	nextLine time.Duration
	bar      *progressbar.ProgressBar
}

// New returns a display on a terminal that many columns wide, or on a log for 0.
func New(out io.Writer, columns int) *Display {
	return &Display{out: out, columns: columns, now: time.Now, nextLine: firstLineAfter}
}

// Update shows that done of total boards are finished. The rate counts from the first call.
// A display that cannot be written must not stop a run, so errors are dropped.
func (d *Display) Update(done, total int64) {
	if total == 0 {
		return
	}
	if d.start.IsZero() {
		d.start = d.now()
	}
	elapsed := d.now().Sub(d.start)
	if d.columns > 0 {
		d.draw(done, total, elapsed)
	} else if elapsed >= d.nextLine {
		_, _ = fmt.Fprintf(d.out, "%d%% %s\n", done*100/total, status(done, total, elapsed))
		d.nextLine = elapsed + min(elapsed, longestSilence)
	}
}

// draw words the rate itself: the bar's own is a recent average, which swings wildly with slow boards.
func (d *Display) draw(done, total int64, elapsed time.Duration) {
	room := d.columns - len(" 100% ||   ^C") - 1 // a line that wraps cannot be cleared
	textWidth := min(len(status(total-1, total, 1000*time.Hour))+4, room-shortestBar)
	if textWidth < 0 {
		return
	}
	if d.bar == nil {
		d.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(d.out), progressbar.OptionSetWidth(min(40, room-textWidth)),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionClearOnFinish())
	}
	text := status(done, total, elapsed)
	if len(text) > textWidth {
		text = text[len(fmt.Sprintf("%s/%s, ", humanize.Comma(done), humanize.Comma(total))):]
	}
	_ = d.bar.Set64(done)
	if done < total {
		d.bar.Describe(fmt.Sprintf("%-*.*s", textWidth, textWidth, text))
	}
}

// Close clears the bar.
func (d *Display) Close() {
	if d.bar != nil {
		_ = d.bar.Clear()
	}
}

func status(done, total int64, elapsed time.Duration) string {
	counts := fmt.Sprintf("%s/%s, ", humanize.Comma(done), humanize.Comma(total))
	if done == 0 || elapsed <= 0 {
		return counts + elapsed.Round(time.Second).String() + " so far"
	}
	const century = 100 * 365 * 24 * 3600
	left := time.Duration(min(century, elapsed.Seconds()*float64(total-done)/float64(done)) * float64(time.Second))
	return fmt.Sprintf("%s%s, ETA %v", counts, Rate(done, elapsed), left.Round(time.Second))
}

// Rate words a speed, such as "1.25M boards/s" or "40 boards/min".
func Rate(boards int64, elapsed time.Duration) string {
	switch rate := float64(boards) / elapsed.Seconds(); {
	case rate >= 999_500:
		return fmt.Sprintf("%.2fM boards/s", rate/1e6)
	case rate >= 999.5:
		return fmt.Sprintf("%.3gk boards/s", rate/1e3)
	case rate >= 1:
		return fmt.Sprintf("%.3g boards/s", rate)
	case rate*60 >= 1:
		return fmt.Sprintf("%.3g boards/min", rate*60)
	default:
		return fmt.Sprintf("%.3g boards/h", rate*3600)
	}
}

package progress

import (
	"fmt"
	"strings"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/dustin/go-humanize"
)

// fewBoards is how many may be left for their bounds to say more than the rate does.
const fewBoards = 4

// longBoard is the time from which a count's share done is shown, however many boards are left.
const longBoard = 10 * time.Second

// phrasesOf puts the words that matter most first, since the line is cut where it does not fit.
func phrasesOf(a *data.Activity) (phrases []string) {
	add := func(format string, values ...any) { phrases = append(phrases, fmt.Sprintf(format, values...)) }
	if a.Rounds > 1 {
		add("round %d/%d", a.Round, a.Rounds)
	}
	add("%s/%s", humanize.Comma(a.Done), humanize.Comma(a.Total))
	if a.Timeout > 0 {
		add("%s timeout", humanize.Comma(a.Timeout))
	}
	if a.Failed > 0 {
		add("%s failed", humanize.Comma(a.Failed))
	}
	left := a.Total - a.Done
	for _, board := range a.InProgress {
		switch {
		case board.Done != nil && (left <= fewBoards || board.ElapsedUS >= longBoard.Microseconds()):
			add("#%d %s", board.ID, Done(*board.Done))
		case board.LowerBound != nil && left <= fewBoards:
			add("#%d %d..%d", board.ID, *board.LowerBound, *board.UpperBound)
		}
	}
	if a.Done == 0 || a.Elapsed <= 0 {
		add("%v so far", a.Elapsed.Round(time.Second))
	} else {
		add("ETA %v", Seconds(a.Elapsed.Seconds()*float64(left)/float64(a.Done)))
		add("%s", Rate(float64(a.Done)/a.Elapsed.Seconds()))
	}
	return phrases
}

// fitted joins as many phrases as fit the width, and at least one.
func fitted(phrases []string, width int) string {
	for len(phrases) > 1 && len(strings.Join(phrases, ", ")) > width {
		phrases = phrases[:len(phrases)-1]
	}
	return strings.Join(phrases, ", ")
}

// Done words the share of a count that is done. It says 100% only of the whole.
func Done(share float32) string { return fmt.Sprintf("%d%%", min(int(100*share), 99)) }

// Seconds rounds an estimate, which may be too long for a Duration, to whole seconds.
func Seconds(seconds float64) time.Duration {
	const century = 100 * 365 * 24 * 3600
	return time.Duration(min(century, seconds) * float64(time.Second)).Round(time.Second)
}

// Rate words so many boards a second, such as "1.25M boards/s" or "40 boards/min".
func Rate(rate float64) string {
	switch {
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

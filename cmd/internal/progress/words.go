package progress

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/dustin/go-humanize"
)

// fewBoards is how many may be left for their bounds to say more than the rate does.
const fewBoards = 4

// longBoard is the time from which a count's share done is shown, however many boards are left.
const longBoard = 10 * time.Second

// phrase is a few words of the line. Where room is short, those of least worth go first.
type phrase struct {
	text  string
	worth int
}

const (
	worthCounts = iota
	worthRate
	worthLaterBounds
	worthTime
	worthRound
	worthFirstBounds
	worthUnsolved
)

func phrasesOf(a *data.Activity) (phrases []phrase) {
	add := func(worth int, format string, values ...any) {
		phrases = append(phrases, phrase{fmt.Sprintf(format, values...), worth})
	}
	if a.Rounds > 1 {
		add(worthRound, "round %d/%d", a.Round, a.Rounds)
	}
	add(worthCounts, "%s/%s", humanize.Comma(a.Done), humanize.Comma(a.Total))
	if a.Timeout > 0 {
		add(worthUnsolved, "%s timeout", humanize.Comma(a.Timeout))
	}
	if a.Failed > 0 {
		add(worthUnsolved, "%s failed", humanize.Comma(a.Failed))
	}
	left := a.Total - a.Done
	if a.Done == 0 || a.Elapsed <= 0 {
		add(worthTime, "%v so far", a.Elapsed.Round(time.Second))
	} else {
		add(worthRate, "%s", Rate(float64(a.Done)/a.Elapsed.Seconds()))
		add(worthTime, "ETA %v", Seconds(a.Elapsed.Seconds()*float64(left)/float64(a.Done)))
	}
	worth := worthFirstBounds
	for _, board := range a.InProgress {
		switch {
		case left > fewBoards && board.ElapsedUS < longBoard.Microseconds():
			continue
		case board.Done != nil:
			add(worth, "#%d %s", board.ID, Done(*board.Done))
		case left <= fewBoards && board.LowerBound != nil:
			add(worth, "#%d %d..%d", board.ID, *board.LowerBound, *board.UpperBound)
		default:
			continue
		}
		worth = worthLaterBounds
	}
	return phrases
}

// fitted joins as many phrases as fit the width, and at least one.
func fitted(phrases []phrase, width int) string {
	for {
		var texts []string
		for _, p := range phrases {
			texts = append(texts, p.text)
		}
		line := strings.Join(texts, ", ")
		if len(line) <= width || len(phrases) == 1 {
			return line
		}
		least := slices.MinFunc(phrases, func(a, b phrase) int { return cmp.Compare(a.worth, b.worth) })
		phrases = slices.DeleteFunc(phrases, func(p phrase) bool { return p == least })
	}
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

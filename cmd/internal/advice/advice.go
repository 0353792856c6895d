// Package advice says what the exact counts of unsolved princess boards would take.
package advice

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

// In seconds.
const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
	year   = 365 * day

	reach = 30 * day // of one core; a count that takes longer is out of reach
)

const mebibyte = 1 << 20

// Advice sorts unsolved boards by what they lack.
type Advice struct {
	solver   princess.Solver
	outlooks map[*gen.Setting]princess.Outlook // of each setting's first board

	lackTime, lackMemory, outOfReach boards
}

// boards has the range of some boards' needs.
type boards struct {
	count             int64
	quickest, slowest float64
	least, most       int64 // bytes
}

func (b *boards) add(seconds float64, memory int64) {
	if b.count == 0 {
		b.quickest, b.least = seconds, memory
	}
	b.count++
	b.quickest, b.slowest = min(b.quickest, seconds), max(b.slowest, seconds)
	b.least, b.most = min(b.least, memory), max(b.most, memory)
}

// New returns the advice for no boards, which have had that memory.
func New(memory int64) *Advice {
	return &Advice{solver: princess.Solver{Memory: memory}, outlooks: map[*gen.Setting]princess.Outlook{}}
}

// Add passes over a row that is solved, or of another puzzle.
func (a *Advice) Add(row *data.Row) {
	setting := row.Setting
	if row.Status == data.Solved || setting.Puzzle != solver.Princess {
		return
	}
	outlook, known := a.outlooks[setting]
	if !known {
		// A board that has been attempted is no bad input.
		outlook, _ = a.solver.Outlook(row.Grid(), princess.Rule{GroupSize: setting.GroupSize, MinS: setting.MinS})
		a.outlooks[setting] = outlook
	}
	switch {
	case outlook.Memory > 0 && outlook.SecondsWithMemory < reach:
		a.lackMemory.add(outlook.SecondsWithMemory, roundedUp(outlook.Memory))
	case outlook.Seconds < reach:
		a.lackTime.add(outlook.Seconds, 0)
	case outlook.Memory > 0:
		a.outOfReach.add(outlook.SecondsWithMemory, 0)
	default:
		a.outOfReach.add(outlook.Seconds, 0)
	}
}

// roundedUp returns whole mebibytes, with two digits that count.
func roundedUp(bytes int64) int64 {
	mebibytes := float64(bytes) / mebibyte
	step := math.Pow(10, max(0, math.Floor(math.Log10(mebibytes))-1))
	return int64(math.Ceil(mebibytes/step)*step) * mebibyte
}

// Memory returns the least limit that lets more boards be counted, or 0 if none lacks memory.
func (a *Advice) Memory() int64 { return a.lackMemory.least }

// Timeout returns a round time that should do for the boards that lack only time, and for the first that Memory lets in.
func (a *Advice) Timeout() time.Duration {
	needed := time.Duration(2 * max(a.lackTime.slowest, a.lackMemory.quickest) * float64(time.Second))
	for _, unit := range []time.Duration{time.Hour, time.Minute} {
		if needed > unit {
			return needed.Truncate(unit) + unit
		}
	}
	return needed.Round(time.Second)
}

// IsHopeless reports whether there are boards, and no limits would let any be counted.
func (a *Advice) IsHopeless() bool {
	return a.outOfReach.count > 0 && a.lackTime.count+a.lackMemory.count == 0
}

// Lines has one for each thing that boards lack, after their number and a colon.
func (a *Advice) Lines() (lines []string) {
	say := func(b boards, format string, values ...any) {
		if b.count > 0 {
			lines = append(lines, terminal.Counted(b.count, "board")+": "+fmt.Sprintf(format, values...))
		}
	}
	say(a.lackTime, "an exact count takes %s on one core", a.lackTime.times())
	say(a.lackMemory, "an exact count takes --memory %s, and then %s on one core", a.lackMemory.limits(), a.lackMemory.times())
	say(a.outOfReach, "no exact method can finish; it would take %s or more", roughly(a.outOfReach.quickest))
	return lines
}

// For says what one board lacks, or "" if there is nothing to say.
func For(row *data.Row, memory int64) string {
	a := New(memory)
	a.Add(row)
	_, need, _ := strings.Cut(strings.Join(a.Lines(), ""), ": ")
	return need
}

func (b boards) times() string { return "about " + span(roughly(b.quickest), roughly(b.slowest)) }

func (b boards) limits() string {
	return span(fmt.Sprintf("%dMiB", b.least/mebibyte), fmt.Sprintf("%dMiB", b.most/mebibyte))
}

func span(from, to string) string {
	if from == to {
		return from
	}
	return from + " to " + to
}

// roughly gives a time to one digit.
func roughly(seconds float64) string {
	unit, name := 1.0, "second"
	switch {
	case seconds >= 1e7*year:
		return fmt.Sprintf("10^%.0f years", math.Floor(math.Log10(min(seconds, math.MaxFloat64)/year)))
	case seconds >= year:
		unit, name = year, "year"
	case seconds >= day:
		unit, name = day, "day"
	case seconds >= hour:
		unit, name = hour, "hour"
	case seconds >= minute:
		unit, name = minute, "minute"
	}
	units := max(seconds/unit, 1)
	digit := math.Pow(10, math.Floor(math.Log10(units)))
	return terminal.Counted(int64(math.Round(units/digit)*digit), name)
}

// Estimate words a row's estimate, which it must have.
func Estimate(row *data.Row) string {
	percent := 100 * row.Estimate.Error / row.Estimate.Groups
	return fmt.Sprintf("an estimate of %.4g groups, with a standard error of %.2g%%", row.Estimate.Groups, percent)
}

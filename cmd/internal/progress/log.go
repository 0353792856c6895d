package progress

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"sync"

	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

// Log writes a line whenever one of solve's boards has got further. It is safe for concurrent use.
type Log struct {
	out io.Writer

	mu   sync.Mutex
	last map[int64]string // by id, the news of the boards whose answers are still to come
}

// NewLog returns a log that has seen no board.
func NewLog(out io.Writer) *Log { return &Log{out: out, last: map[int64]string{}} }

// Watch takes a board's row so far.
func (l *Log) Watch(row *data.Row) {
	l.mu.Lock()
	defer l.mu.Unlock()
	detail, news := standing(row)
	if l.last[row.ID] == news {
		return
	}
	l.last[row.ID] = news
	_, _ = fmt.Fprintf(l.out, "%s: time %.3fs  %s%s\n", terminal.Safe(row.Source), float64(max(0, row.ElapsedUS))/1e6, detail, news)
}

// standing words how far a board has come. The detail changes too often to be worth a line by itself.
func standing(row *data.Row) (detail, news string) {
	if row.Setting.Puzzle == solver.CCTV {
		lower, upper := row.LowerBound, row.UpperBound
		return fmt.Sprintf("nodes %d  ", row.Nodes), fmt.Sprintf("lower %d  upper %d  gap %d", lower, upper, upper-lower)
	}
	if row.Status == data.Solved {
		return "", "done 100%"
	}
	news = "done " + Done(row.Done)
	if estimate := row.Estimate; estimate.Groups > 0 {
		detail = fmt.Sprintf("estimate %.4g  ", estimate.Groups)
		news = fmt.Sprintf("error %s%%  %s", oneDigit(100*estimate.Error/estimate.Groups), news)
	}
	return detail, news
}

func oneDigit(value float64) string {
	return strconv.FormatFloat(value, 'f', max(0, -int(math.Floor(math.Log10(max(value, 1e-9))))), 64)
}

// End takes a board's last row.
func (l *Log) End(row *data.Row) {
	if row.Status != data.Failed {
		l.Watch(row)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.last, row.ID)
}

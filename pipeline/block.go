package pipeline

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/boardmill/boardmill/data"
	"golang.org/x/sys/cpu"
)

// block is a range of ids that becomes one row group. One worker usually has it alone, but any number
// may claim its boards, which is how they share out slow ones.
type block struct {
	part      *part
	first     int64
	size      int
	judgeSize bool                 // all its boards are; for the user's own, false until it is prepared
	boards    *data.ImportedBoards // the user's own boards, or nil where they are generated
	stored    []data.Row           // the earlier results by place, with no Status where there is none; or nil
	opened    time.Time

	claimed  atomic.Int64
	allocate sync.Once
	damage   error // in the run's copy of its boards
	work     *workspace

	mu       sync.Mutex // guards done, finished and stale
	finished int
	stale    bool // encoded lacks some rows

	encoding sync.Mutex // guards encoded, and keeps the workspace from being reused under an encoder
	encoded  *data.Block

	_ cpu.CacheLinePad // the next block in memory is another worker's
}

// workspace is a block's memory while it is worked on. A row belongs to the worker that claimed it until it is done.
type workspace struct {
	rows []data.Row
	done []bool
	text []byte // cells and facings
}

// Pools keep these buffers warm, and few, when there are more workers than CPUs.
var (
	workspaces = sync.Pool{New: func() any { return new(workspace) }}
	encoders   = sync.Pool{New: func() any { return new(data.Encoder) }}
)

// claim returns the next places that nobody works on, or an empty range.
func (b *block) claim() (from, to int) {
	stride := 1
	if b.judgeSize {
		stride = judgeStride
	}
	to = int(b.claimed.Add(int64(stride)))
	return min(to-stride, b.size), min(to, b.size)
}

// earlier returns the stored row at a place, or nil.
func (b *block) earlier(place int) *data.Row {
	if b.stored == nil || b.stored[place].Status == 0 {
		return nil
	}
	return &b.stored[place]
}

func (b *block) hasUnclaimed() bool { return b.claimed.Load() < int64(b.size) }

// prepare gives the block a workspace, in the first worker that comes to it. The user's own boards are decoded into that at once.
func (b *block) prepare(sweep *sweep) error {
	b.allocate.Do(func() {
		w := workspaces.Get().(*workspace)
		w.rows, w.done = resized(w.rows, b.size), resized(w.done, b.size)
		clear(w.done)
		b.work = w
		if sweep != nil {
			w.text = resized(w.text, sweep.bytes(b.first, b.size))
			return
		}
		w.text, b.damage = b.boards.Fill(w.rows, w.text)
		b.judgeSize = b.damage == nil && allJudgeSize(w.rows)
	})
	return b.damage
}

func allJudgeSize(rows []data.Row) bool {
	for i := range rows {
		repeats := i > 0 && rows[i].Setting == rows[i-1].Setting
		if !repeats && !rows[i].Setting.JudgeSize() {
			return false
		}
	}
	return true
}

func resized[T any](old []T, length int) []T { return slices.Grow(old[:0], length)[:length] }

// publish hands finished rows over to checkpoints. It reports whether they were the block's last.
func (b *block) publish(from, to int) bool {
	if from == to {
		return false
	}
	b.mu.Lock()
	done := b.work.done[from:to]
	for i := range done {
		done[i] = true
	}
	b.finished += to - from
	b.stale = true
	complete := b.finished == b.size
	b.mu.Unlock()
	if !b.part.changed.Load() { // workers share this word, so write it seldom
		b.part.changed.Store(true)
	}
	return complete
}

// snapshot returns the block's results so far, or nil if there are none.
func (b *block) snapshot() (*data.Block, error) {
	b.encoding.Lock()
	defer b.encoding.Unlock()
	rows := b.freshRows()
	if len(rows) == 0 {
		return b.encoded, nil
	}
	encoder := encoders.Get().(*data.Encoder)
	defer encoders.Put(encoder)
	encoded, err := b.encode(encoder, rows)
	b.mu.Lock()
	b.encoded, b.stale = encoded, b.stale || err != nil
	b.mu.Unlock()
	return encoded, err
}

func (b *block) encode(encoder *data.Encoder, rows []data.Row) (*data.Block, error) {
	if b.boards != nil {
		return b.boards.Encode(encoder, rows)
	}
	return encoder.Encode(rows)
}

// freshRows returns every result of the block, unless they have been encoded already.
func (b *block) freshRows() []data.Row {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.stale {
		return nil
	}
	b.stale = false
	if b.finished == b.size {
		return b.work.rows
	}
	var rows []data.Row
	for i := range b.size {
		if b.finished > 0 && b.work.done[i] {
			rows = append(rows, b.work.rows[i])
		} else if earlier := b.earlier(i); earlier != nil {
			rows = append(rows, *earlier)
		}
	}
	return rows
}

// seal encodes a complete block for good, and lets go of its rows.
func (b *block) seal() error {
	if _, err := b.snapshot(); err != nil {
		return err
	}
	b.encoding.Lock()
	defer b.encoding.Unlock()
	if b.work != nil {
		workspaces.Put(b.work)
	}
	b.work = nil
	b.boards, b.stored = nil, nil
	return nil
}

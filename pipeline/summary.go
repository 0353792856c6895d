package pipeline

import (
	"math/big"
	"slices"

	"github.com/boardmill/boardmill/data"
)

// Summary describes a run, or one shard's share of it, earlier work included.
// If Run was stopped, only Planned, Stored and Attempted are set.
type Summary struct {
	Planned   int64 // boards in all
	Stored    int64 // boards that have a row
	Attempted int64 // boards that this call worked on

	Solved, Timeout, Failed int64
	Answers                 []Frequency // of the solved rows, rising
}

// Frequency is how many boards have one answer.
type Frequency struct {
	Answer *big.Int
	Boards int64
}

// tally counts rows by status and by answer.
type tally struct {
	statuses [data.Failed + 1]int64
	low      []int64 // by answer: a map would cost a fifth of a small board
	high     map[int64]int64
	huge     map[string]int64 // by the bytes of the answer
}

const lowAnswers = 1 << 16

func (t *tally) add(rows []data.Row) {
	for i := range rows {
		row := &rows[i]
		if row.Status != data.Solved {
			t.statuses[row.Status]++
		} else if answer := row.Answer(); answer.Big != nil {
			t.countHuge(string(answer.Big.Bytes()), 1)
		} else if answer.Small < int64(len(t.low)) {
			t.low[answer.Small]++
		} else {
			t.count(answer.Small, 1)
		}
	}
}

func (t *tally) count(answer, boards int64) {
	if answer < lowAnswers {
		t.low = append(t.low, make([]int64, max(0, int(answer)+1-len(t.low)))...)
		t.low[answer] += boards
		return
	}
	if t.high == nil {
		t.high = map[int64]int64{}
	}
	t.high[answer] += boards
}

func (t *tally) countHuge(answer string, boards int64) {
	if t.huge == nil {
		t.huge = map[string]int64{}
	}
	t.huge[answer] += boards
}

func (t *tally) merge(other *tally) {
	for status, boards := range other.statuses {
		t.statuses[status] += boards
	}
	for answer, boards := range other.low {
		t.count(int64(answer), boards)
	}
	for answer, boards := range other.high {
		t.count(answer, boards)
	}
	for answer, boards := range other.huge {
		t.countHuge(answer, boards)
	}
}

func (t *tally) summarize(s *Summary) {
	s.Timeout, s.Failed = t.statuses[data.Timeout], t.statuses[data.Failed]
	note := func(answer *big.Int, boards int64) {
		s.Answers = append(s.Answers, Frequency{answer, boards})
		s.Solved += boards
	}
	for answer, boards := range t.low {
		if boards > 0 {
			note(big.NewInt(int64(answer)), boards)
		}
	}
	for answer, boards := range t.high {
		note(big.NewInt(answer), boards)
	}
	for answer, boards := range t.huge {
		note(new(big.Int).SetBytes([]byte(answer)), boards)
	}
	slices.SortFunc(s.Answers, func(a, b Frequency) int { return a.Answer.Cmp(b.Answer) })
}

package report

import (
	"cmp"
	"context"
	"math/bits"
	"runtime"
	"sync"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver/princess"
	"golang.org/x/sync/errgroup"
)

// maxReaders bounds memory. More would wait for the disk.
const maxReaders = 8

// survey is what the answers alone do not tell: the effort that boards took, and which boards stand out.
type survey struct {
	efforts                    map[gen.Setting]effort
	times, timeoutTimes, nodes spectrum
	records                    [recordKinds]record
}

// effort is sums over the boards of a sample. They are of whole numbers, so that their order does not matter.
type effort struct {
	timed, microseconds int64
	instant             int64 // of the timed, those under a microsecond
	searched, nodes     int64
	sCells              int64
}

func (e *effort) absorb(other *effort) {
	e.timed += other.timed
	e.microseconds += other.microseconds
	e.instant += other.instant
	e.searched += other.searched
	e.nodes += other.nodes
	e.sCells += other.sCells
}

// spectrum counts numbers by their leading bits, so its size is fixed and its error under 2%.
type spectrum [64 << leadingBits]int64

const leadingBits = 7

func (s *spectrum) add(value int64) {
	shift := max(0, bits.Len64(uint64(value))-leadingBits)
	s[shift<<leadingBits+int(value>>shift)]++
}

// all yields rising values and their counts.
func (s *spectrum) all(yield func(value, count int64) bool) {
	for i, count := range s {
		if count > 0 && !yield(int64(i%(1<<leadingBits))<<(i>>leadingBits), count) {
			return
		}
	}
}

func (s *spectrum) varies() bool {
	distinct := 0
	for range s.all {
		distinct++
	}
	return distinct > 1
}

// The boards that stand out.
const (
	leastAnswer = iota
	greatestAnswer
	leastEffort
	greatestEffort
	furthestFromSolved
	firstFailure
	recordKinds
)

// record is the board with the best score so far, and then the best tiebreak. Among equals it is the first.
type record struct {
	held     bool
	id       int64
	score    princess.Count
	tiebreak int64
}

func (s *survey) offer(kind int, id int64, score princess.Count, tiebreak int64) {
	r := &s.records[kind]
	order := compareCounts(score, r.score)
	if order == 0 {
		order = cmp.Compare(tiebreak, r.tiebreak)
	}
	if !r.held || order*signs[kind] > 0 || order == 0 && id < r.id {
		*r = record{true, id, score, tiebreak}
	}
}

// signs says which way each record is broken.
var signs = [recordKinds]int{leastAnswer: -1, greatestAnswer: 1, leastEffort: -1, greatestEffort: 1, furthestFromSolved: 1}

func compareCounts(a, b princess.Count) int {
	switch {
	case a.Big == nil && b.Big == nil:
		return cmp.Compare(a.Small, b.Small)
	case a.Big == nil:
		return -1
	case b.Big == nil:
		return 1
	}
	return a.Big.Cmp(b.Big)
}

func takeSurvey(ctx context.Context, run *data.Run) (*survey, error) {
	whole := &survey{efforts: map[gen.Setting]effort{}}
	var merging sync.Mutex
	readers, ctx := errgroup.WithContext(ctx)
	readers.SetLimit(min(runtime.GOMAXPROCS(0), maxReaders))
	for _, part := range run.Parts() {
		readers.Go(func() error {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			found, efforts := new(survey), map[*gen.Setting]*effort{}
			err := run.Read(part, data.Numbers, func(rows []data.Row) error {
				for i := range rows {
					e := efforts[rows[i].Setting]
					if e == nil {
						e = new(effort)
						efforts[rows[i].Setting] = e
					}
					found.add(&rows[i], e)
				}
				return nil
			})
			merging.Lock()
			defer merging.Unlock()
			whole.merge(found, efforts)
			return err
		})
	}
	return whole, readers.Wait()
}

func (s *survey) add(row *data.Row, e *effort) {
	isCCTV := row.Setting.GroupSize == 0
	e.sCells += int64(row.SCells)
	if row.Status == data.Failed {
		s.offer(firstFailure, row.ID, princess.Count{}, 0)
		return
	}
	if row.ElapsedUS >= 0 {
		e.timed++
		e.microseconds += row.ElapsedUS
	}
	if row.ElapsedUS == 0 {
		e.instant++
	}
	if row.Status == data.Timeout {
		s.timeoutTimes.add(max(0, row.ElapsedUS))
		s.offer(furthestFromSolved, row.ID, princess.Count{Small: int64(row.UpperBound - row.LowerBound)}, 0)
		return
	}
	s.offer(leastAnswer, row.ID, row.Answer(), 0)
	s.offer(greatestAnswer, row.ID, row.Answer(), 0)
	difficulty := row.ElapsedUS
	if row.ElapsedUS >= 0 {
		s.times.add(row.ElapsedUS)
	}
	if isCCTV {
		difficulty = max(0, row.Nodes)
		e.searched++
		e.nodes += difficulty
		s.nodes.add(difficulty)
	}
	if difficulty >= 0 {
		s.offer(leastEffort, row.ID, princess.Count{Small: difficulty}, row.ElapsedUS)
		s.offer(greatestEffort, row.ID, princess.Count{Small: difficulty}, row.ElapsedUS)
	}
}

func (s *survey) merge(other *survey, efforts map[*gen.Setting]*effort) {
	for setting, e := range efforts {
		sum := s.efforts[*setting]
		sum.absorb(e)
		s.efforts[*setting] = sum
	}
	for i := range s.times {
		s.times[i] += other.times[i]
		s.timeoutTimes[i] += other.timeoutTimes[i]
		s.nodes[i] += other.nodes[i]
	}
	for kind, r := range other.records {
		if r.held {
			s.offer(kind, r.id, r.score, r.tiebreak)
		}
	}
}

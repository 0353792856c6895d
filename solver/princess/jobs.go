package princess

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/big"

	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/princess/internal/grow"
	"github.com/boardmill/boardmill/solver/princess/internal/shapes"
	"github.com/boardmill/boardmill/solver/princess/internal/team"
)

// mostJobs is enough for a count of a day to lose only seconds to a stop.
const mostJobs = 8192

// jobs is the progress of a count. Every method cuts the groups into jobs, whose counts are added up in order.
type jobs struct {
	Method string
	Count  int
	Cut    string // what else decides the groups of each job
	Done   int
	Sum    big.Int
}

// costLeft is a method's cost, less the jobs that it has done.
func (j *jobs) costLeft(m method) float64 {
	if j.Done == 0 || j.Method != m.name {
		return m.cost
	}
	return m.cost * float64(j.Count-j.Done) / float64(j.Count)
}

// begin goes on with a method's jobs if they are those of the state, and else starts them.
func (s *Solver) begin(m method, count int, cut string) {
	if j := &s.jobs; j.Method != m.name || j.Count != count || j.Cut != cut {
		j.Method, j.Count, j.Cut = m.name, count, cut
		j.Done = 0
		j.Sum.SetInt64(0)
	}
	s.pace.begin(m.cost, count, s.jobs.Done)
}

// oneByOne runs jobs that need much memory. Each adds its groups to a zero, and shares its own loops with the team.
func (s *Solver) oneByOne(count func(job int, groups *big.Int) error) error {
	var groups big.Int
	for s.jobs.Done < s.jobs.Count {
		if err := count(s.jobs.Done, groups.SetInt64(0)); err != nil {
			return err
		}
		s.jobs.Sum.Add(&s.jobs.Sum, &groups)
		s.jobs.Done++
	}
	return nil
}

// seat is the scratch space of one goroutine in sideBySide.
type seat struct {
	loaded bool
	walker grow.Walker
	shapes shapes.Counter
}

// lost is the count of a job in which the walk has used up its allowance.
const lost = -1

// sideBySide runs jobs that need little memory, each on one goroutine of the team.
// The first cells have the most groups, so the jobs are shuffled: those that are done are then a fair sample of all.
func (s *Solver) sideBySide(load func(*seat), count func(at *seat, meter *poll.Meter, job int) int64) error {
	const shuffler = 2_654_435_761 // a prime, so its multiples meet every job once
	s.own.loaded = false
	seats := []*seat{&s.own}
	if s.jobs.Count > 1 {
		seats = append(seats, make([]*seat, s.team.Seats-1)...)
	}
	counts := make([]int64, min(s.jobs.Count, team.Window))
	run := func(meter *poll.Meter, number, turn int) {
		if seats[number] == nil {
			seats[number] = new(seat)
		}
		at := seats[number]
		if !at.loaded {
			load(at)
			at.loaded = true
		}
		job := int64(turn+1) * shuffler % int64(s.jobs.Count)
		counts[turn%team.Window] = count(at, meter, int(job))
	}
	var groups big.Int
	add := func(turn int) bool {
		if counts[turn%team.Window] == lost {
			return false
		}
		s.jobs.Sum.Add(&s.jobs.Sum, groups.SetInt64(counts[turn%team.Window]))
		s.jobs.Done++
		s.advance(1)
		return true
	}
	if s.team.Each(s.jobs.Done, s.jobs.Count, run, add) {
		return nil
	}
	return cmp.Or(s.team.Err(), errWalkLost)
}

func (s *Solver) sum() Count {
	if s.jobs.Sum.IsInt64() {
		return Count{Small: s.jobs.Sum.Int64()}
	}
	return Count{Big: new(big.Int).Set(&s.jobs.Sum)}
}

// A state is a checksum, and then the jobs as JSON. The checksum also covers the board and the rule.

// stateFormat must change whenever the same Method, Count and Cut come to mean other jobs.
const stateFormat = 2

func (s *Solver) checksum(body []byte) []byte {
	hash := sha256.New()
	hash.Write(fmt.Appendln(nil, stateFormat, s.rule, s.grid.Height, s.grid.Width))
	hash.Write(s.grid.Cells)
	hash.Write(body)
	return hash.Sum(nil)
}

// restore takes up a state, unless it is damaged or of another board.
func (s *Solver) restore(state []byte) {
	if len(state) < sha256.Size {
		return
	}
	checksum, body := state[:sha256.Size], state[sha256.Size:]
	var restored jobs
	if bytes.Equal(checksum, s.checksum(body)) && json.Unmarshal(body, &restored) == nil {
		s.jobs, s.state = restored, state
	}
}

// save keeps the restored state until a job is done: under other limits, its method may have given way to a hopeless one.
func (s *Solver) save() []byte {
	if s.jobs.Done == 0 {
		return s.state
	}
	body, err := json.Marshal(&s.jobs)
	if err != nil {
		return nil
	}
	return append(s.checksum(body), body...)
}

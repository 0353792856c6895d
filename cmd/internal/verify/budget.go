package verify

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"time"

	"github.com/boardmill/boardmill/data"
)

const (
	// smallRun is the most answers that are all tried, whatever the budget.
	smallRun = 100

	// A board that took longer than the budget gets only a glance. That is unlikely to prove its answer,
	// but a search comes close to an optimum early, and so refutes most wrong ones.
	glancesPerBudget = 10

	// A check may be harder than the solving was, and this machine slower.
	slowdown  = 10
	extraTime = 10 * time.Second

	century = 100 * 365 * 24 * time.Hour // stands for no limit

	// On an easy board, a check takes this much more than the solving did.
	timePerBoard = 20 * time.Microsecond
	timePerCell  = 200 * time.Nanosecond
)

// grade is the time that an answer's check should take, to a factor of two, so that a run of any size can list them all.
type grade uint8

const (
	notDue grade = 0
	grades grade = 64 // is above all
)

func storedTime(row *data.Row) time.Duration { return time.Duration(row.ElapsedUS) * time.Microsecond }

func gradeOf(row *data.Row) grade {
	expected := storedTime(row) + timePerBoard + timePerCell*time.Duration(len(row.Cells))
	return grade(bits.Len64(uint64(max(expected, 1))))
}

// cost is the middle of a grade's times in nanoseconds, or a glance if that is past the budget.
func (g grade) cost(budget time.Duration) float64 {
	if middle := math.Ldexp(0.75, int(g)); middle <= float64(budget) {
		return middle
	}
	return float64(budget) / glancesPerBudget
}

// fitBudget strikes out answers until the rest fit the budget. It keeps whole grades, the cheapest first, and then
// a seeded sample of the dearer ones. It goes by the times in the rows, so the choice depends on the folder alone.
func fitBudget(due [][]grade, budget time.Duration, seed uint64) {
	counts := countGrades(due)
	left, firstDear := float64(budget), notDue+1
	for ; firstDear < grades && float64(counts[firstDear])*firstDear.cost(budget) <= left; firstDear++ {
		left -= float64(counts[firstDear]) * firstDear.cost(budget)
	}
	var dear float64
	for g := firstDear; g < grades; g++ {
		if g.cost(budget) <= left {
			dear += float64(counts[g]) * g.cost(budget)
		}
	}
	// Each dear answer has the chance that would spread what is left over those still to come.
	random := rand.New(rand.NewPCG(seed, 0))
	room := left
	for _, part := range due {
		for i, g := range part {
			if g < firstDear {
				continue
			}
			cost := g.cost(budget)
			if cost <= left && random.Float64()*dear < left {
				left -= cost
			} else {
				part[i] = notDue
			}
			if cost <= room {
				dear -= cost
			}
		}
	}
}

func countGrades(due [][]grade) (counts [grades]int64) {
	for _, part := range due {
		for _, g := range part {
			counts[g]++
		}
	}
	return counts
}

func countDue(due [][]grade) (count int64) {
	counts := countGrades(due)
	for _, some := range counts[notDue+1:] {
		count += some
	}
	return count
}

func timeLimit(row *data.Row, budget time.Duration) time.Duration {
	switch {
	case budget < 0:
		return century
	case storedTime(row) > budget:
		return max(1, budget/glancesPerBudget) // zero would mean the default
	}
	return min(budget, slowdown*storedTime(row)+extraTime)
}

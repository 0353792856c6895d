package scaling

import (
	"math/big"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
)

const unsolved = -1

// answersOf describes a run of that many boards whose first have these counts, times 2^64 where huge.
func answersOf(boards int64, huge bool, counts ...int64) *answers {
	rows := make([]data.Row, len(counts))
	for i, count := range counts {
		rows[i] = data.Row{ID: int64(i), Setting: &gen.Setting{GroupSize: 7}, Status: data.Solved}
		switch {
		case count == unsolved:
			rows[i].Status = data.Timeout
		case huge:
			rows[i].GroupCount.Big = new(big.Int).Lsh(big.NewInt(count), 64)
		default:
			rows[i].GroupCount.Small = count
		}
	}
	a := newAnswers(boards)
	a.add(rows)
	return a
}

func TestAnswersAreCompared(t *testing.T) {
	for name, c := range map[string]struct {
		boards int64
		passes [][]int64
		want   string
	}{
		"equal":                  {3, [][]int64{{1, 2, 3}, {1, 2, 3}}, ""},
		"different":              {3, [][]int64{{1, 2, 3}, {1, 2, 4}}, "board 2 "},
		"other timeouts":         {3, [][]int64{{unsolved, 2, 3}, {1, unsolved, 3}}, ""},
		"beside a timeout":       {3, [][]int64{{unsolved, 2, 3}, {1, 5, 3}}, "board 1 "},
		"solved only later":      {3, [][]int64{{unsolved, 2, 3}, {1, 2, 3}, {7, 2, 3}}, "board 0 "},
		"swapped in a large run": {4 * mostDigests, [][]int64{{1, 2, 3}, {2, 1, 3}}, "boards 0 to 3 "},
	} {
		for _, huge := range []bool{false, true} {
			known, got := answersOf(c.boards, huge, c.passes[0]...), ""
			for _, counts := range c.passes[1:] {
				if err := known.merge(answersOf(c.boards, huge, counts...)); err != nil {
					got = err.Error()
				}
			}
			if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
		}
	}
}

package export

// The card gives the score of always guessing the commonest answer, which a model must beat to have learnt anything.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

// answerCounts counts the answers of a dataset's solved rows, apart for each puzzle and split.
type answerCounts map[portion]*histogram

type portion struct {
	puzzle solver.Puzzle
	split  string
}

type histogram struct {
	small [1 << 12]int64
	large map[string]int64
}

// add takes entries of one run and split.
func (a answerCounts) add(entries []entry) {
	key := portion{entries[0].run.Manifest.Puzzle, entries[0].split}
	if a[key] == nil {
		a[key] = &histogram{large: map[string]int64{}}
	}
	h := a[key]
	for i := range entries {
		switch answer := entries[i].Row.Answer(); {
		case entries[i].Row.Status != data.Solved:
		case answer.Big == nil && answer.Small < int64(len(h.small)):
			h.small[answer.Small]++
		default:
			h.large[answer.String()]++
		}
	}
}

// baseline is the best constant guess for some rows.
type baseline struct {
	Rows          string // which, in Markdown
	Answer        string
	Right, Solved int64
}

// Score returns the share of right guesses.
func (b baseline) Score() string {
	return fmt.Sprintf("%.4g%%", 100*float64(b.Right)/float64(b.Solved))
}

// baselines covers the whole dataset, and each of several splits or puzzles.
func (p *parquetFormat) baselines() (all []baseline) {
	add := func(rows string, has func(portion) bool) {
		if b := p.baseline(rows, has); b.Solved > 0 {
			all = append(all, b)
		}
	}
	add("All", func(portion) bool { return true })
	if splits := p.job.shares.names; len(splits) > 1 {
		for _, split := range splits {
			add("`"+split+"`", func(key portion) bool { return key.split == split })
		}
	}
	if names := p.job.puzzleNames(); len(names) > 1 {
		for _, name := range names {
			add(string(name), func(key portion) bool { return key.puzzle == name })
		}
	}
	return all
}

// baseline prefers the least of answers that are as common.
func (p *parquetFormat) baseline(rows string, has func(portion) bool) baseline {
	counts := map[string]int64{}
	for _, encoder := range p.encoders {
		for key, h := range encoder.answers {
			if has(key) {
				h.addTo(counts)
			}
		}
	}
	byValue := func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
	best := baseline{Rows: rows}
	for _, answer := range slices.SortedFunc(maps.Keys(counts), byValue) {
		best.Solved += counts[answer]
		if counts[answer] > best.Right {
			best.Answer, best.Right = answer, counts[answer]
		}
	}
	return best
}

func (h *histogram) addTo(counts map[string]int64) {
	for answer, count := range &h.small {
		if count > 0 {
			counts[fmt.Sprint(answer)] += count
		}
	}
	for answer, count := range h.large {
		counts[answer] += count
	}
}

package export

// The card gives the score of always guessing the commonest answer, which a model must beat to have learnt anything.

import (
	"fmt"

	"github.com/boardmill/boardmill/data/stats"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

// answerCounts counts the answers of a dataset's solved rows, apart for each puzzle and split.
type answerCounts map[portion]*stats.Tally

type portion struct {
	puzzle solver.Puzzle
	split  string
}

// add takes entries of one run and split.
func (a answerCounts) add(entries []entry) {
	key := portion{entries[0].run.Manifest.Puzzle, entries[0].split}
	if a[key] == nil {
		a[key] = new(stats.Tally)
	}
	answers := a[key]
	for i := range entries {
		if row := entries[i].Row; row.Status == data.Solved {
			answers.Add(row.Answer())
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
	var all stats.Tally
	for _, encoder := range p.encoders {
		for key, answers := range encoder.answers {
			if has(key) {
				all.Merge(answers)
			}
		}
	}
	best := baseline{Rows: rows}
	for _, bin := range all.Histogram() {
		best.Solved += bin.Count
		if bin.Count > best.Right {
			best.Answer, best.Right = bin.Value.String(), bin.Count
		}
	}
	return best
}

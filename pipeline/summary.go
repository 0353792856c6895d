package pipeline

import (
	"math/big"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/stats"
)

// Summary describes a run, or one shard's share of it, earlier work included.
// If Run returns an error, Solved and what follows it mean nothing.
// If it stopped while it was still reading the stored rows, Round and every count are 0.
type Summary struct {
	Planned   int64 // boards in all
	Stored    int64 // boards that have a row
	Attempted int64 // boards that this call worked on, once for each round that took them
	Saves     int64 // times that this call saved a board's search

	Timeouts  []time.Duration // of the rounds, with the run's defaults filled in; 0 for none
	Round     int             // the last that was begun, from 1
	Left      int64           // boards that this round has still to attempt
	OutOfTime bool            // Config.For stopped the work

	Solved, Timeout, Failed int64
	Answers                 []Frequency      // of the solved rows, rising
	Settings                []SettingSummary // in the order of the manifest's; one for the user's own boards
}

// SettingSummary describes the rows of one setting.
type SettingSummary struct {
	Solved, Timeout, Failed int64
	Answers                 []Frequency
}

// Frequency is how many boards have one answer.
type Frequency struct {
	Answer *big.Int
	Boards int64
}

// tally counts rows by setting, status and answer.
type tally struct {
	cycle    int64           // the number of settings
	settings []*settingTally // made when first needed: a sweep may have 100,000
}

type settingTally struct {
	statuses [data.Failed + 1]int64 // of the unsolved rows
	answers  stats.Tally
}

func (j *job) newTally() tally { return tally{cycle: int64(max(1, len(j.writer.Manifest.Settings)))} }

func (t *tally) of(setting int64) *settingTally {
	if t.settings == nil {
		t.settings = make([]*settingTally, t.cycle)
	}
	if t.settings[setting] == nil {
		t.settings[setting] = new(settingTally)
	}
	return t.settings[setting]
}

// add returns how many of the rows are unsolved.
func (t *tally) add(rows []data.Row) (timedOut, failed int64) {
	var statuses [data.Failed + 1]int64
	var cycleStart int64 // the id of setting 0 in the latest cycle, which spares most divisions
	counts := t.of(0)
	for i := range rows {
		row := &rows[i]
		if t.cycle > 1 {
			if row.ID-cycleStart >= t.cycle {
				cycleStart = row.ID - row.ID%t.cycle
			}
			counts = t.of(row.ID - cycleStart)
		}
		if row.Status == data.Solved {
			counts.answers.Add(row.Answer())
		} else {
			counts.statuses[row.Status]++
			statuses[row.Status]++
		}
	}
	return statuses[data.Timeout], statuses[data.Failed]
}

// removeUnsolved takes back a row that another tally has counted.
func (t *tally) removeUnsolved(row *data.Row) { t.of(row.ID % t.cycle).statuses[row.Status]-- }

func (t *tally) merge(other *tally) {
	for setting, counts := range other.settings {
		if counts != nil {
			t.of(int64(setting)).merge(counts)
		}
	}
}

func (t *settingTally) merge(other *settingTally) {
	for status, boards := range other.statuses {
		t.statuses[status] += boards
	}
	t.answers.Merge(&other.answers)
}

func (t *tally) summarize(s *Summary) {
	var all settingTally
	s.Settings = nil
	for setting := range t.cycle {
		all.merge(t.of(setting))
		s.Settings = append(s.Settings, t.of(setting).summary())
	}
	whole := all.summary()
	s.Solved, s.Answers = whole.Solved, whole.Answers
	s.Timeout, s.Failed = whole.Timeout, whole.Failed
	s.Stored = s.Solved + s.Timeout + s.Failed
}

func (t *settingTally) summary() SettingSummary {
	s := SettingSummary{Timeout: t.statuses[data.Timeout], Failed: t.statuses[data.Failed]}
	for _, bin := range t.answers.Histogram() {
		s.Answers = append(s.Answers, Frequency{bin.Value, bin.Count})
		s.Solved += bin.Count
	}
	return s
}

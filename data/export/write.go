package export

// The second reading hands each part's chosen rows to the format.

import (
	"context"
	"slices"

	"github.com/boardmill/boardmill/data"
)

// formats has the values of --format. Each one's open checks what is particular to it, and touches no file.
var formats = []struct {
	name string
	open func(*job) (format, error)
}{
	{"parquet", newTable},
	{"jsonl", newJSONL},
	{"csv", newCSV},
	{"judge", newJudge},
	{"oj", newOJ},
	{"lp", newLP},
	{"prompts", newPrompts},
}

// format writes a dataset's files, once the rows are chosen.
type format interface {
	// write calls scan once, which calls writePart for several parts at once.
	write(scan func(writePart partWriter) error) error
}

type partWriter func(context.Context, *chosenPart) error

// entry is a row on its way into the dataset.
type entry struct {
	Row   *data.Row
	run   *data.Run
	split string
	index int64 // within the split, from 0
}

// heldBudget is how many bytes of output all the readers may hold. One that has its share waits for its turn.
const heldBudget = 96 << 20

// chosenPart is the chosen rows of one part, and the writes that wait for those of the parts before it.
type chosenPart struct {
	stored *data.Piece
	choice choice
	job    *job

	held      []func() error
	heldBytes int
}

func (j *job) write(ctx context.Context, choices []choice) error {
	return j.format.write(func(writePart partWriter) error {
		return j.scan(ctx, writing, data.Everything, func(ctx context.Context, stored *data.Piece) error {
			part := &chosenPart{stored: stored, choice: choices[stored.Index], job: j}
			if part.choice.rows == 0 {
				return nil
			}
			if err := writePart(ctx, part); err != nil {
				return err
			}
			return part.flush()
		})
	})
}

// each passes on the rows in order, some of one split at a time. They are valid only during the call.
func (p *chosenPart) each(ctx context.Context, visit func(split int, entries []entry) error) error {
	splits := p.job.shares.names
	byMark := make([][]entry, 1+len(splits)) // a batch's rows: those left out, then those of each split
	indices := slices.Clone(p.choice.indices)
	return readInBatches(ctx, p.stored, func(rows []data.Row) error {
		for mark := range byMark {
			byMark[mark] = byMark[mark][:0]
		}
		for i := range rows {
			mark := p.choice.marks.at(offsetIn(p.stored, &rows[i]))
			byMark[mark] = append(byMark[mark], entry{Row: &rows[i], run: p.stored.Run})
		}
		for split, entries := range byMark[1:] {
			if len(entries) == 0 {
				continue
			}
			for i := range entries {
				entries[i].split, entries[i].index = splits[split], indices[split]+int64(i)
			}
			indices[split] += int64(len(entries))
			if err := visit(split, entries); err != nil {
				return err
			}
		}
		return nil
	})
}

// inTurn calls write, now or later, after all the writes of earlier rows. Until then it holds so many bytes.
func (p *chosenPart) inTurn(bytes int, write func() error) error {
	p.held = append(p.held, write)
	p.heldBytes += bytes
	if p.heldBytes > heldBudget/p.job.readers || p.stored.HasTurn() {
		return p.flush()
	}
	return nil
}

func (p *chosenPart) flush() error {
	if err := p.stored.AwaitTurn(); err != nil {
		return err
	}
	for _, write := range p.held {
		if err := write(); err != nil {
			return err
		}
	}
	p.held, p.heldBytes = nil, 0
	return nil
}

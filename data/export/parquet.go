package export

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/data/internal/disk"
)

const (
	shardFolder = "data"

	groupRows     = 1 << 15
	groupBudget   = 16 << 20 // the bytes that a reader's open groups share
	minGroupBytes = 1 << 20
)

func newTable(j *job) (format, error) {
	fields, err := j.tableFields()
	return newParquet(j, fieldColumns(fields)), err
}

// parquetFormat writes a folder of shards and a card, as Hugging Face has them.
type parquetFormat struct {
	job        *job
	columns    []column
	addFiles   func(map[string][]byte, *Summary) error // beside the card, by name; may be nil
	schema     []columnar.Field
	leaves     []column
	shardBytes int64

	encoders []*parquetEncoder // by reader
	splits   []splitFiles      // for the part whose turn it is
}

// parquetEncoder gathers the rows that one part gives each split into row groups.
type parquetEncoder struct {
	open    []*rowGroup // by split
	writer  columnar.Writer
	answers answerCounts
}

func newParquet(j *job, columns []column) *parquetFormat {
	leaves := leavesOf(columns)
	for i, leaf := range leaves {
		leaves[i].bySetting = leaf.field != nil && j.settingDecides(leaf.field)
	}
	return &parquetFormat{job: j, columns: columns, schema: schemaOf(columns), leaves: leaves, shardBytes: shardBytes}
}

// settingDecides reports whether a field needs working out only once for each setting, given the rows that can be chosen.
func (j *job) settingDecides(field *data.Field) bool {
	switch field.Name {
	case "status", "error", "estimate", "estimate_error":
		return j.options.Status == "solved"
	case "source":
		return !slices.ContainsFunc(j.study.Runs, func(run *data.Run) bool { return run.Manifest.From != nil })
	}
	return field.BySetting()
}

func (p *parquetFormat) write(scan func(partWriter) error) error {
	folder := filepath.Join(p.job.dir, shardFolder)
	if err := os.Mkdir(folder, 0o777); err != nil {
		return err
	}
	for _, name := range p.job.shares.names {
		stem := filepath.Join(folder, name)
		p.splits = append(p.splits, splitFiles{stem: stem, label: "export " + name, schema: p.schema, shardBytes: p.shardBytes})
	}
	for range p.job.readers {
		e := &parquetEncoder{answers: answerCounts{}}
		for range p.splits {
			e.open = append(e.open, newRowGroup(len(p.leaves)))
		}
		p.encoders = append(p.encoders, e)
	}
	if err := scan(p.writePart); err != nil {
		return err
	}
	return p.finish()
}

func (p *parquetFormat) writePart(ctx context.Context, part *chosenPart) error {
	e, leaves := p.encoders[part.stored.Reader], leavesIn(part.stored.Run, p.leaves)
	closeGroup := func(split int) error {
		encoded, err := e.open[split].encode(&e.writer, p.schema, p.leaves)
		if err != nil {
			return err
		}
		return part.inTurn(encoded.Size(), func() error { return p.splits[split].add(encoded) })
	}
	err := part.each(ctx, func(split int, entries []entry) error {
		open := e.open[split]
		e.answers.add(entries)
		open.add(leaves, entries)
		if open.rows() < groupRows && open.bytes() < max(minGroupBytes, groupBudget/len(p.splits)) {
			return nil
		}
		return closeGroup(split)
	})
	for split, open := range e.open {
		if err == nil && open.rows() > 0 {
			err = closeGroup(split)
		}
	}
	return err
}

func (p *parquetFormat) finish() (err error) {
	for split := range p.splits {
		if err := p.splits[split].finish(); err != nil {
			return err
		}
	}
	files := map[string][]byte{}
	if files["README.md"], err = p.card(); err == nil && p.addFiles != nil {
		err = p.addFiles(files, &p.job.summary)
	}
	for name, content := range files {
		err = cmp.Or(err, os.WriteFile(filepath.Join(p.job.dir, name), content, 0o666))
	}
	return cmp.Or(err, disk.SyncTree(p.job.dir))
}

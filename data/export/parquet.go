package export

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/columnar"
)

const (
	shardFolder = "data"

	groupRows     = 1 << 15
	groupBudget   = 16 << 20 // the bytes that a reader's open groups share
	minGroupBytes = 1 << 20

	// A part that gives a split fewer rows and bytes than these shares a row group with its neighbours.
	scrapRows  = 1 << 12
	scrapBytes = 1 << 18
)

// dataset describes what a Parquet format holds.
type dataset struct {
	columns    []column
	about      string                                    // Markdown for the card, after the rules
	files      func(*Summary) (map[string][]byte, error) // more files, by name; may be nil
	noBaseline bool                                      // the answer is not what is asked for, so guessing it means nothing
}

func newTable(j *job) (format, error) {
	fields, err := j.tableFields()
	return newParquet(j, dataset{columns: fieldColumns(fields)}), err
}

// parquetFormat writes a folder of shards and a card, as Hugging Face has them.
type parquetFormat struct {
	job        *job
	dataset    dataset
	schema     []columnar.Field
	leaves     []column
	shardBytes int64

	encoders []*parquetEncoder // by reader
	scraps   *parquetEncoder   // like splits, for the part whose turn it is
	splits   []splitFiles
}

// parquetEncoder gathers each split's rows into row groups of a size that suits readers.
type parquetEncoder struct {
	open    []*rowGroup // by split
	writer  columnar.Writer
	answers answerCounts
}

func newParquet(j *job, d dataset) *parquetFormat {
	leaves := leavesOf(d.columns)
	for i, leaf := range leaves {
		leaves[i].bySetting = leaf.field != nil && j.settingDecides(leaf.field)
	}
	return &parquetFormat{job: j, dataset: d, schema: schemaOf(d.columns), leaves: leaves, shardBytes: shardBytes}
}

// settingDecides reports whether a field needs working out only once for each setting, given the rows that can be chosen.
func (j *job) settingDecides(field *data.Field) bool {
	switch field.Name {
	case "status", "error":
		return j.options.Status == "solved"
	case "source":
		return !slices.ContainsFunc(j.study.Runs, func(run *data.Run) bool { return run.Manifest.From != nil })
	}
	return field.BySetting()
}

func (p *parquetFormat) start() error {
	folder := filepath.Join(p.job.dir, shardFolder)
	for _, name := range p.job.shares.names {
		stem := filepath.Join(folder, name)
		p.splits = append(p.splits, splitFiles{stem: stem, label: "export " + name, schema: p.schema, shardBytes: p.shardBytes})
	}
	for range p.job.readers {
		p.encoders = append(p.encoders, p.newEncoder())
	}
	p.scraps = p.newEncoder()
	return os.Mkdir(folder, 0o777)
}

func (p *parquetFormat) newEncoder() *parquetEncoder {
	e := &parquetEncoder{answers: answerCounts{}}
	for range p.splits {
		e.open = append(e.open, newRowGroup(len(p.leaves)))
	}
	return e
}

func (p *parquetFormat) isFull(g *rowGroup) bool {
	return g.rows() >= groupRows || g.bytes() >= max(minGroupBytes, groupBudget/len(p.splits))
}

func (p *parquetFormat) writePart(ctx context.Context, part *chosenPart) error {
	e, leaves := p.encoders[part.stored.Reader], leavesIn(part.stored.Run, p.leaves)
	err := part.each(ctx, func(split int, entries []entry) error {
		e.answers.add(entries)
		e.open[split].add(leaves, entries)
		if !p.isFull(e.open[split]) {
			return nil
		}
		return p.closeGroup(part, split)
	})
	for split, open := range e.open {
		switch {
		case err != nil:
		case open.rows() >= scrapRows || open.bytes() >= scrapBytes:
			err = p.closeGroup(part, split)
		default:
			err = part.inTurn(0, func() error { return p.addScrap(split, open) })
		}
	}
	return err
}

func (p *parquetFormat) closeGroup(part *chosenPart, split int) error {
	e := p.encoders[part.stored.Reader]
	encoded, err := e.open[split].encode(&e.writer, p.schema, p.leaves)
	if err != nil {
		return err
	}
	return part.inTurn(encoded.Size(), func() error {
		if err := p.storeScraps(split); err != nil { // they are earlier rows
			return err
		}
		return p.splits[split].add(encoded)
	})
}

func (p *parquetFormat) addScrap(split int, scrap *rowGroup) error {
	p.scraps.open[split].absorb(scrap)
	if !p.isFull(p.scraps.open[split]) {
		return nil
	}
	return p.storeScraps(split)
}

func (p *parquetFormat) storeScraps(split int) error {
	if p.scraps.open[split].rows() == 0 {
		return nil
	}
	encoded, err := p.scraps.open[split].encode(&p.scraps.writer, p.schema, p.leaves)
	if err != nil {
		return err
	}
	return p.splits[split].add(encoded)
}

func (p *parquetFormat) finish() (err error) {
	for split := range p.splits {
		if err := p.storeScraps(split); err != nil {
			return err
		}
		if err := p.splits[split].finish(); err != nil {
			return err
		}
	}
	files := map[string][]byte{}
	if p.dataset.files != nil {
		if files, err = p.dataset.files(&p.job.summary); err != nil {
			return err
		}
	}
	if files["README.md"], err = p.card(); err != nil {
		return err
	}
	for name, content := range files {
		if err := writeSynced(filepath.Join(p.job.dir, name), content); err != nil {
			return err
		}
	}
	return nil
}

func (p *parquetFormat) close() {
	for _, split := range p.splits {
		_ = split.file.Close() // it is not kept, or is closed already, or nil
	}
}

func writeSynced(path string, content []byte) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, syncAndClose(file))
}

func syncAndClose(file *os.File) error { return errors.Join(file.Sync(), file.Close()) }

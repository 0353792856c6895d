package export

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/solver"
)

const (
	shardFolder = "data"

	groupRows   = 1 << 16
	shardGroups = 2000

	// Shards are built in memory, so the open ones share a budget. A row weighs its cells and rowWeight,
	// and takes a third of that in bytes, or less.
	shardBudget = 1 << 30
	rowWeight   = 64
)

// parquetFormat writes Hugging Face's layout: data/SPLIT-00000-of-0000N.parquet and a card.
type parquetFormat struct {
	*job
	fields []columnar.Field
	shards []shard // the open one of each split
}

type shard struct {
	number int
	blocks []*data.Block
	weight int
}

func newParquet(job *job) format {
	return &parquetFormat{job, parquetFields(job.run.Manifest.Puzzle), make([]shard, len(job.shares.names))}
}

func parquetFields(puzzle solver.Puzzle) (fields []columnar.Field) {
	for _, column := range data.Columns(puzzle) {
		field := columnar.Field{Name: column.Name, Type: columnar.String}
		switch column.Type() {
		case "int32":
			field.Type = columnar.Int32
		case "int64":
			field.Type = columnar.Int64
		case "double":
			field.Type = columnar.Double
		}
		fields = append(fields, field)
	}
	return fields
}

func (p *parquetFormat) start() error { return os.Mkdir(filepath.Join(p.dir, shardFolder), 0o777) }

func (p *parquetFormat) close() {}

// draftPath is a shard's path until the number of shards is known.
func (p *parquetFormat) draftPath(split, number int) string {
	return filepath.Join(p.dir, shardFolder, fmt.Sprintf("%s-%05d", p.shares.names[split], number))
}

func (p *parquetFormat) store(group group) error {
	shard := &p.shards[group.split]
	if shard.weight >= shardBudget/max(4, len(p.shards)) || len(shard.blocks) >= shardGroups {
		if err := p.writeShard(group.split); err != nil {
			return err
		}
	}
	shard.blocks = append(shard.blocks, group.block)
	shard.weight += group.weight
	return nil
}

func (p *parquetFormat) writeShard(split int) error {
	full := p.shards[split]
	p.shards[split] = shard{number: full.number + 1}
	return writeFile(p.draftPath(split, full.number), func(file io.Writer) error {
		return columnar.WriteFile(file, p.fields, full.blocks, "export "+p.shares.names[split])
	})
}

func (p *parquetFormat) finish() error {
	for split := range p.shards {
		if err := p.writeShard(split); err != nil {
			return err
		}
		count := p.shards[split].number
		for number := range count {
			draft := p.draftPath(split, number)
			if err := os.Rename(draft, fmt.Sprintf("%s-of-%05d.parquet", draft, count)); err != nil {
				return err
			}
		}
	}
	return writeFile(filepath.Join(p.dir, "README.md"), p.writeCard)
}

func writeFile(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// parquetEncoder gathers each split's rows into row groups of a size that suits readers.
type parquetEncoder struct {
	format  *parquetFormat
	encoder data.Encoder
	open    []openGroup
	groups  []group
}

type openGroup struct {
	rows []data.Row
	text []byte // their cells and facings
}

type group struct {
	split, weight int
	block         *data.Block
}

func (p *parquetFormat) newEncoder() encoder {
	return &parquetEncoder{format: p, open: make([]openGroup, len(p.shards))}
}

func (e *parquetEncoder) add(split int, row *data.Row) error {
	open := &e.open[split]
	open.rows, open.text = append(open.rows, *row), append(append(open.text, row.Cells...), row.Facings...)
	if len(open.rows) < groupRows {
		return nil
	}
	return e.closeGroup(split)
}

func (e *parquetEncoder) closeGroup(split int) error {
	open := &e.open[split]
	if len(open.rows) == 0 {
		return nil
	}
	text := open.text
	for i := range open.rows {
		row := &open.rows[i]
		row.Cells, text = text[:len(row.Cells)], text[len(row.Cells):]
		row.Facings, text = text[:len(row.Facings)], text[len(row.Facings):]
	}
	block, err := e.encoder.Encode(open.rows)
	e.groups = append(e.groups, group{split, len(open.text) + rowWeight*len(open.rows), block})
	open.rows, open.text = open.rows[:0], open.text[:0]
	return err
}

func (e *parquetEncoder) end() (func() error, error) {
	for split := range e.open {
		if err := e.closeGroup(split); err != nil {
			return nil, err
		}
	}
	return func() error {
		for _, group := range e.groups {
			if err := e.format.store(group); err != nil {
				return err
			}
		}
		e.groups = nil
		return nil
	}, nil
}

package data

import (
	"encoding/binary"
	"strconv"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// importGroup is the boards of one row group of a run's copy.
type importGroup struct {
	first    int64 // id
	settings []*gen.Setting
	cells    []byte
	sources  []sourceRange
	anySlow  bool
	ends     *span // if it is the last group of one

	block  *Block
	hashed []byte
}

// sourceRange is the sources of boards on consecutive lines of a file.
type sourceRange struct {
	file       string
	first, end int64
}

func (g *importGroup) reset(first int64) {
	*g = importGroup{
		first:    first,
		settings: g.settings[:0], cells: g.cells[:0], sources: g.sources[:0], hashed: g.hashed[:0],
	}
}

func (g *importGroup) add(setting *gen.Setting, cells []byte, file string, line int64) {
	if len(g.settings) == 0 || g.settings[len(g.settings)-1] != setting {
		g.anySlow = g.anySlow || !setting.JudgeSize()
	}
	g.settings = append(g.settings, setting)
	g.cells = append(g.cells, cells...)
	if last := len(g.sources) - 1; last >= 0 && g.sources[last].end == line && g.sources[last].file == file {
		g.sources[last].end++
	} else {
		g.sources = append(g.sources, sourceRange{file, line, line + 1})
	}
}

// spellHashed sets g.hashed to all that the boards' answers depend on: not their sources.
func (g *importGroup) spellHashed() {
	var shape []byte
	var spelled *gen.Setting
	text, cells := g.hashed, g.cells
	for _, s := range g.settings {
		if s != spelled {
			shape, spelled = shape[:0], s
			for _, number := range [...]int{s.Height, s.Width, s.GroupSize, s.MinS} {
				shape = binary.AppendUvarint(shape, uint64(number))
			}
		}
		size := s.Height * s.Width
		text = append(append(text, shape...), cells[:size]...)
		cells = cells[size:]
	}
	g.hashed = text
}

// encodeImport is Encode for boards without results. It needs no Row for each: but for id, source and board,
// a column is the same for all boards of one setting.
func (e *Encoder) encodeImport(puzzle solver.Puzzle, g *importGroup) (*Block, error) {
	columns, count := puzzleOf(puzzle).columns, len(g.settings)
	e.reset(len(columns))
	ids := extend(&e.columns[idColumn].int64s, count)
	lengths := extend(&e.columns[boardColumn].strings.Lengths, count)
	picks := extend(&e.picks, count)
	for i, setting := range g.settings {
		ids[i], lengths[i] = g.first+int64(i), int32(setting.Height*setting.Width)
		if i > 0 && setting == g.settings[i-1] {
			picks[i] = picks[i-1]
		} else {
			picks[i] = e.kind(setting, ids[i], "any")
		}
	}
	e.writer.Begin(schemaOf(puzzle, latestFormat), count)
	for i := range columns {
		switch i {
		case idColumn:
			e.writer.RisingInt64s(ids)
		case sourceColumn:
			e.writeSources(g.sources)
		case boardColumn:
			e.writer.Letters(columnar.Strings{Text: g.cells, Lengths: lengths}, nil)
		default:
			e.writeByKind(&columns[i])
		}
	}
	return e.writer.Finish()
}

func (e *Encoder) writeSources(sources []sourceRange) {
	if only := sources[0]; len(sources) == 1 && columnar.CanNumber(only.file+":", only.first) {
		e.writer.Numbered(only.file+":", only.first)
		return
	}
	values := &e.columns[sourceColumn].strings
	for _, source := range sources {
		for line := source.first; line < source.end; line++ {
			start := len(values.Text)
			values.Text = append(values.Text, source.file...)
			if line >= 0 {
				values.Text = strconv.AppendInt(append(values.Text, ':'), line, 10)
			}
			values.Lengths = append(values.Lengths, int32(len(values.Text)-start))
		}
	}
	e.writer.Text(*values, nil)
}

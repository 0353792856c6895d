package data

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// A run's copy of the user's boards is one file for each span, with the columns of a part and no results.
const importedSpanRows = 1 << 16

func importedPath(dir string, first int64) string {
	return filepath.Join(dir, importedFolder, fmt.Sprintf("boards-%013d.parquet", first))
}

func importedLabel(span span) string { return fmt.Sprintf("imported %d-%d", span.First, span.End) }

var errLacksBoards = errors.New("it is missing, or lacks boards")

// openImportedFile returns a span's file and its content, if that is sound.
func openImportedFile(dir string, puzzle solver.Puzzle, span span) (*columnar.File, []byte, error) {
	path := importedPath(dir, span.First)
	content, err := readAll(path, nil)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, &DamageError{Path: path, Cause: errLacksBoards}
	} else if err != nil {
		return nil, nil, err
	}
	file, err := columnar.Open(content, schemaOf(puzzle, importedFormat), importedLabel(span))
	if err != nil {
		return nil, nil, &DamageError{Path: path, Cause: err}
	}
	return file, content, nil
}

type importedFile struct {
	*columnar.File
	span span
}

// ImportedBoards is a stretch of the run's copy of the user's own boards, not yet decoded. It makes one Block.
// It is for package pipeline.
type ImportedBoards struct {
	IDs Part

	run      *Run
	file     *importedFile
	group    int // the row group that it is in
	groupIDs Part
}

// Imported returns the boards of a part from the run's copy of the user's own boards, as rows without results.
func (r *Run) Imported(part Part) ([]Row, error) {
	stretches, err := r.ImportedBoards(part)
	if err != nil {
		return nil, err
	}
	all := make([]Row, part.size())
	for _, boards := range stretches {
		rows := all[boards.IDs.First-part.First : boards.IDs.End-part.First]
		if _, err := boards.Fill(rows, nil); err != nil {
			return nil, err
		}
		if err := boards.fillSources(rows); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// ImportedBoards returns the stretches that a part's boards are in. Any goroutine may decode each.
// It is for package pipeline.
func (r *Run) ImportedBoards(part Part) (stretches []*ImportedBoards, err error) {
	span := r.spans[spanIndexOf(r.spans, part.First)]
	file := r.imported.Load()
	if file == nil || file.span != span {
		file = &importedFile{span: span}
		if file.File, _, err = openImportedFile(r.Dir, r.Manifest.Puzzle, span); err != nil {
			return nil, err
		}
		r.imported.Store(file)
	}
	groupIDs := Part{End: span.First}
	for group := range file.Groups() {
		groupIDs = Part{groupIDs.End, groupIDs.End + int64(file.Rows(group))}
		shared := Part{max(part.First, groupIDs.First), min(part.End, groupIDs.End)}
		if shared.size() > 0 {
			stretches = append(stretches, &ImportedBoards{shared, r, file, group, groupIDs})
		}
	}
	if groupIDs.End != span.End {
		return nil, r.damagedCopy(span, errLacksBoards)
	}
	return stretches, nil
}

func (r *Run) damagedCopy(span span, cause error) error {
	return &DamageError{Path: importedPath(r.Dir, span.First), Cause: cause}
}

// decode lends a decoder that has read one column of the boards' group.
func (b *ImportedBoards) decode(column int, use func(*decoder) error) error {
	d := b.run.decoder()
	defer b.run.decoders.Put(d)
	err := b.file.Read(b.group, column, &d.columns[column])
	if err == nil {
		err = use(d)
	}
	if err != nil {
		return b.run.damagedCopy(b.file.span, err)
	}
	return nil
}

// place returns where an id is in the group.
func (b *ImportedBoards) place(id int64) int { return int(id - b.groupIDs.First) }

// Fill sets rows, one for each of IDs, to the boards. It leaves Source to Encode, as no solver needs it.
// The rows' Cells, and the room for their Facings, are in the text that it returns, which is in old's memory if that is enough.
func (b *ImportedBoards) Fill(rows []Row, old []byte) (text []byte, err error) {
	err = b.decode(boardColumn, func(d *decoder) error {
		d.detail = Answers
		if err := d.load(b.file.File, b.group); err != nil {
			return err
		}
		text, err = d.fillImported(rows, b.place(b.IDs.First), b.IDs.First, old[:0])
		return err
	})
	return text, err
}

// fillImported sets rows to the loaded group's from a place on. It appends their cells to text, each with room for its facings.
func (d *decoder) fillImported(rows []Row, place int, id int64, text []byte) ([]byte, error) {
	shaped := rows
	if d.hasOneShape() {
		shaped = rows[:1]
	}
	d.readShapes(shaped, place)
	for i := range rows {
		row, setting := &rows[i], shaped[min(i, len(shaped)-1)].Setting
		*row = Row{}
		row.ID, row.Setting = id+int64(i), setting
		row.ElapsedUS = -1
		cells := d.text(boardColumn, place+i)
		if d.number(idColumn, place+i) != row.ID || !fits(setting, cells) {
			return nil, contradiction(row)
		}
		size := len(cells) + setting.Cameras
		if cap(text)-len(text) < size { // the rest are most likely alike; earlier rows keep the memory that they have
			text = make([]byte, 0, cap(text)+max(size, min(size*(len(rows)-i), groupCells)))
		}
		room := extend(&text, size)
		copy(room, cells)
		row.Cells, row.Facings = room[:len(cells):len(cells)], room[len(cells):len(cells):size]
	}
	return text, nil
}

func (d *decoder) hasOneShape() bool {
	return !slices.ContainsFunc(d.decided, func(i int) bool { return d.wants(&d.puzzle.columns[i]) && !d.columns[i].Constant })
}

func fits(s *gen.Setting, cells []byte) bool {
	rightSize := s.Height >= 1 && s.Width >= 1 && len(cells) == s.Height*s.Width
	return rightSize && s.Cameras >= 0 && s.Cameras <= len(cells)
}

func (b *ImportedBoards) fillSources(rows []Row) error {
	return b.decode(sourceColumn, func(d *decoder) error {
		for i := range rows {
			row := &rows[i]
			row.Source = string(d.text(sourceColumn, b.place(row.ID)))
			if row.Source == "" {
				return contradiction(row)
			}
		}
		return nil
	})
}

// Encode is Encoder.Encode for results of some of these boards. It may set their Source.
// A whole group, as most blocks are, takes all but its results from the copy, still compressed.
func (b *ImportedBoards) Encode(e *Encoder, rows []Row) (*Block, error) {
	if int64(len(rows)) == b.groupIDs.size() {
		return e.encode(rows, b)
	}
	if err := b.fillSources(rows); err != nil {
		return nil, err
	}
	return e.Encode(rows)
}

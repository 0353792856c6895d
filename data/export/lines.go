package export

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/disk"
	"github.com/boardmill/boardmill/data/internal/sheet"
)

// lineFormat writes one file for each split, with a line for each row.
type lineFormat struct {
	job               *job
	columns           []data.Field
	extension, header string
	appendRow         func(row *data.Row, text []byte, columns []data.Field) []byte
	files             []*os.File
}

func newJSONL(j *job) (format, error) {
	columns, err := j.tableFields()
	return &lineFormat{job: j, columns: columns, extension: ".jsonl", appendRow: (*data.Row).AppendJSON}, err
}

func newCSV(j *job) (format, error) {
	columns, err := j.tableFields()
	header := strings.Join(namesOf(columns), ",") + "\n"
	return &lineFormat{job: j, columns: columns, extension: ".csv", header: header, appendRow: appendCSV}, err
}

// appendCSV quotes every string and list. A null is an empty field.
func appendCSV(row *data.Row, line []byte, columns []data.Field) []byte {
	for i := range columns {
		if i > 0 {
			line = append(line, ',')
		}
		if kind := columns[i].Type(); kind != "string" && kind != "list" {
			line, _ = columns[i].AppendText(line, row)
			continue
		}
		quoted, present := columns[i].AppendText(append(line, '"'), row)
		if present {
			line = append(escapeCSV(quoted, len(line)+1), '"')
		}
	}
	return line
}

// escapeCSV doubles the quotes in the text from start on, and keeps a spreadsheet from running it.
func escapeCSV(line []byte, start int) []byte {
	value := line[start:]
	first, _ := utf8.DecodeRune(value)
	startsPlainly := unicode.IsDigit(first) || unicode.IsLetter(first)
	if startsPlainly && bytes.IndexByte(value, '"') < 0 {
		return line
	}
	return append(line[:start], strings.ReplaceAll(sheet.Text(string(value)), `"`, `""`)...)
}

func (f *lineFormat) write(scan func(partWriter) error) (err error) {
	for _, name := range f.job.shares.names {
		file, createErr := os.Create(filepath.Join(f.job.dir, name+f.extension))
		if createErr != nil {
			return createErr
		}
		defer func() { err = cmp.Or(err, file.Close()) }()
		f.files = append(f.files, file)
		if _, err := file.WriteString(f.header); err != nil {
			return err
		}
	}
	if err := scan(f.writePart); err != nil {
		return err
	}
	return disk.SyncTree(f.job.dir)
}

var spareChunks = sync.Pool{New: func() any { return new([]byte) }}

func (f *lineFormat) writePart(ctx context.Context, part *chosenPart) error {
	columns := fieldsIn(part.stored.Run, f.columns)
	return part.each(ctx, func(split int, entries []entry) error {
		chunk := spareChunks.Get().(*[]byte)
		text := (*chunk)[:0]
		for i := range entries {
			text = append(f.appendRow(entries[i].Row, text, columns), '\n')
		}
		*chunk = text
		return part.inTurn(cap(text), func() error {
			defer spareChunks.Put(chunk)
			_, err := f.files[split].Write(*chunk)
			return err
		})
	})
}

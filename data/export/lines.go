package export

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
)

// lineFormat writes one file for each split, with a line for each row.
type lineFormat struct {
	*job
	columns []data.Column
	files   []*os.File

	extension, header string
	before            []string // what leads up to each column's value
	null, ending      string
	appendString      func(line []byte, value string) []byte
}

func newJSONL(job *job) format {
	f := &lineFormat{job: job, columns: data.Columns(job.run.Manifest.Puzzle),
		extension: ".jsonl", null: "null", ending: "}\n", appendString: appendJSONString}
	separator := "{"
	for _, column := range f.columns {
		f.before, separator = append(f.before, separator+`"`+column.Name+`":`), ","
	}
	return f
}

func newCSV(job *job) format {
	f := &lineFormat{job: job, columns: data.Columns(job.run.Manifest.Puzzle), extension: ".csv", ending: "\n", appendString: appendCSVString}
	separator := ""
	for _, column := range f.columns {
		f.header += separator + column.Name
		f.before, separator = append(f.before, separator), ","
	}
	f.header += f.ending
	return f
}

func appendJSONString(line []byte, value string) []byte {
	for i := range len(value) {
		if c := value[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			escaped, _ := json.Marshal(value) // a string always can be
			return append(line, escaped...)
		}
	}
	return append(append(append(line, '"'), value...), '"')
}

// appendCSVString quotes every string. One that a spreadsheet could take for a formula gets an apostrophe in front,
// and so does one that starts with an apostrophe, so that dropping the first always restores the text.
func appendCSVString(line []byte, value string) []byte {
	line = append(line, '"')
	first, _ := utf8.DecodeRuneInString(value)
	if value != "" && (strings.ContainsRune("=+-@'＝＋－＠", first) || unicode.IsSpace(first) || !unicode.IsGraphic(first)) {
		line = append(line, '\'')
	}
	return append(append(line, strings.ReplaceAll(value, `"`, `""`)...), '"')
}

func (f *lineFormat) start() error {
	for _, name := range f.shares.names {
		file, err := os.Create(filepath.Join(f.dir, name+f.extension))
		if err != nil {
			return err
		}
		f.files = append(f.files, file)
		if _, err := file.WriteString(f.header); err != nil {
			return err
		}
	}
	return nil
}

func (f *lineFormat) finish() error {
	for _, file := range f.files {
		if err := errors.Join(file.Sync(), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (f *lineFormat) close() {
	for _, file := range f.files {
		_ = file.Close() // finish has reported on the files that are kept
	}
}

type lineEncoder struct {
	*lineFormat
	texts    [][]byte             // for each split
	settings map[*gen.Setting]any // the setting column, which is slow to format
}

func (f *lineFormat) newEncoder() encoder {
	return &lineEncoder{f, make([][]byte, len(f.files)), map[*gen.Setting]any{}}
}

func (e *lineEncoder) add(split int, row *data.Row) error {
	text := e.texts[split]
	for i, column := range e.columns {
		text = append(text, e.before[i]...)
		switch value := e.value(column, row).(type) {
		case int64:
			text = strconv.AppendInt(text, value, 10)
		case float64:
			text = strconv.AppendFloat(text, value, 'f', -1, 64)
		case string:
			text = e.appendString(text, value)
		default:
			text = append(text, e.null...)
		}
	}
	e.texts[split] = append(text, e.ending...)
	return nil
}

func (e *lineEncoder) value(column data.Column, row *data.Row) any {
	if column.Name != "setting" {
		return column.Value(row)
	}
	value, known := e.settings[row.Setting]
	if !known {
		value = column.Value(row)
		e.settings[row.Setting] = value
	}
	return value
}

func (e *lineEncoder) end() (func() error, error) {
	return func() error {
		for split, text := range e.texts {
			if _, err := e.files[split].Write(text); err != nil {
				return err
			}
			e.texts[split] = text[:0]
		}
		return nil
	}, nil
}

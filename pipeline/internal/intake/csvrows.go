package intake

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
)

var errLongRecord = errors.New("row too long")

// csvRows splits a table into rows. Its reader is strict, because with lazy quotes an unclosed one swallows the rows
// below it. Only a row with a quote inside a bare field, such as ="010", is split again lazily.
type csvRows struct {
	csvHeader
	source   io.Reader
	strict   *csv.Reader
	unsplit  []byte // read from source, and not yet part of a returned row
	consumed int64  // bytes before unsplit
	line     int    // where the last row started
}

func newCSVRows(source io.Reader, header csvHeader) *csvRows {
	rows := &csvRows{csvHeader: header, source: source, line: header.linesAbove}
	rows.strict = rows.newReader(rows)
	return rows
}

func (r *csvRows) newReader(text io.Reader) *csv.Reader {
	reader := csv.NewReader(text)
	reader.Comma = r.separator
	reader.FieldsPerRecord, reader.ReuseRecord = -1, true
	reader.TrimLeadingSpace = r.separator != '\t'
	return reader
}

// next returns a row, valid until the next call, and the line where it starts.
func (r *csvRows) next() (fields []string, line int, err error) {
	fields, err = r.strict.Read()
	length := r.strict.InputOffset() - r.consumed
	text := r.unsplit[:length]
	r.unsplit, r.consumed = r.unsplit[length:], r.consumed+length
	if parse, is := errors.AsType[*csv.ParseError](err); is {
		r.line = r.linesAbove + parse.StartLine
	} else if err != nil {
		return nil, r.line + 1, err
	} else {
		line, _ = r.strict.FieldPos(0)
		r.line = r.linesAbove + line
	}
	if errors.Is(err, csv.ErrBareQuote) {
		lazy := r.newReader(bytes.NewReader(text))
		lazy.LazyQuotes = true
		fields, err = lazy.Read()
	}
	return fields, r.line, err
}

// Read feeds the strict reader. It turns bare CRs into LFs, and keeps an unclosed quote from pulling a whole file into memory.
func (r *csvRows) Read(p []byte) (int, error) {
	if len(r.unsplit) > maxRecord {
		return 0, errLongRecord
	}
	n, err := r.source.Read(p)
	if r.returns {
		copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), []byte("\n")))
	}
	r.unsplit = append(r.unsplit, p[:n]...)
	return n, err
}

package intake

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"regexp"
)

var (
	jsonRemark = regexp.MustCompile("^(#|//|```)[^{]*$")
	notANumber = regexp.MustCompile(`":\s*NaN\s*([,}])`)
)

// jsonField is a JSON value as text: a string without its quotes, and null as nothing.
type jsonField struct {
	text []byte
	seen int
}

func (f *jsonField) UnmarshalJSON(value []byte) error {
	f.seen++
	switch {
	case value[0] == 'n':
		value = nil
	case value[0] == '"' && bytes.IndexByte(value, '\\') < 0:
		value = value[1 : len(value)-1]
	case value[0] == '"':
		var text string
		if err := json.Unmarshal(value, &text); err != nil {
			return err
		}
		value = []byte(text)
	}
	f.text = append(f.text[:0], value...)
	return nil
}

type jsonRow struct {
	Height    jsonField `json:"height"`
	Width     jsonField `json:"width"`
	Board     jsonField `json:"board"`
	GroupSize jsonField `json:"group_size"`
	MinS      jsonField `json:"min_s"`
}

func (in *intake) readJSONL(out *batcher, text io.Reader) error {
	name := out.file
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, maxRecord)
	lines.Split(scanLines)
	var object jsonRow
	fields := [columnCount]*jsonField{&object.Height, &object.Width, &object.Board, &object.GroupSize, &object.MinS}
	line, firstSkipped := 1, 0
	for ; lines.Scan(); line++ {
		value := bytes.TrimFunc(lines.Bytes(), isFiller)
		if len(value) == 0 {
			continue
		}
		if value[0] != '{' {
			if !jsonRemark.Match(value) {
				return fault(source(name, line), "found %s, expected one JSON object on each line", quote(string(value)))
			}
			firstSkipped = cmp.Or(firstSkipped, line)
			continue
		}
		for _, field := range fields {
			*field = jsonField{text: field.text[:0]}
		}
		if bytes.Contains(value, []byte("NaN")) { // Python writes it for a missing number, though JSON has no such word
			value = notANumber.ReplaceAll(value, []byte(`":null$1`))
		}
		if err := json.Unmarshal(value, &object); err != nil {
			return fault(source(name, line), "found bad JSON (%v), expected one whole object on each line", err)
		}
		row := in.partition
		for column, field := range fields {
			switch {
			case field.seen == 1:
				row[column].text = field.text
			case field.seen > 1, column < requiredColumns && row[column].text == nil:
				return fault(source(name, line), "found %d keys named %s, expected one", field.seen, columnNames[column])
			}
		}
		if err := out.addRecord(int64(line), &row); err != nil {
			return err
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return longRecord(name, line)
	case err != nil:
		return readError(name, err)
	}
	in.noteSkipped(skippedNote(name, firstSkipped))
	return nil
}

// scanLines is bufio.ScanLines that also ends a line at a bare CR.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	first, _, _ := bytes.Cut(data, []byte("\n"))
	if at := bytes.Index(first, []byte("\r{")); at >= 0 {
		return at + 1, data[:at], nil
	}
	return bufio.ScanLines(data, atEOF)
}

package score

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/boardmill/boardmill/data/boardtext"
	"github.com/boardmill/boardmill/solver"
)

// maxLine is far more than a model writes, and stops a file that is no JSONL from filling the memory.
const maxLine = 64 << 20

const expectedLine = "expected one object with uid and output on each line"

// eachOutput reads JSONL. An error of visit gets the place of its line.
func eachOutput(r io.Reader, name string, visit func(line int, uid, output string) error) error {
	lines := bufio.NewScanner(boardtext.Decode(r))
	lines.Buffer(nil, maxLine)
	lines.Split(splitLines())
	number := 1
	fault := func(cause string) error {
		return &solver.InputError{Place: fmt.Sprintf("%s:%d", name, number), Cause: cause}
	}
	for ; lines.Scan(); number++ {
		line := bytes.TrimFunc(lines.Bytes(), isFiller)
		if len(line) == 0 || isRemark(line) {
			continue
		}
		uid, output, err := parseLine(line)
		if err == nil {
			err = visit(number, uid, output)
		}
		if err != nil {
			return fault(err.Error())
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fault(fmt.Sprintf("found a line of over %d MiB, %s", maxLine>>20, expectedLine))
	}
	if lines.Err() != nil {
		return fault(lines.Err().Error())
	}
	return nil
}

// splitLines also ends a line at a bare carriage return, which cannot stand within a JSON string.
func splitLines() bufio.SplitFunc {
	searched := 0 // a pipe brings a long line in many reads, and each must not search it all again
	return func(text []byte, atEOF bool) (advance int, line []byte, err error) {
		if !atEOF && !bytes.ContainsAny(text[searched:], "\r\n") {
			searched = len(text)
			return 0, nil, nil
		}
		searched = 0
		end := bytes.IndexAny(text, "\r\n")
		hasNextByte := end >= 0 && end+1 < len(text)
		if hasNextByte && text[end] == '\r' && text[end+1] != '\n' {
			return end + 1, text[:end], nil
		}
		return bufio.ScanLines(text, atEOF)
	}
}

var remark = pattern("^(?:#|//|```)")

// isRemark reports a comment or a Markdown fence. One with a brace may hold an output, and must not be lost.
func isRemark(line []byte) bool { return remark().Match(line) && !bytes.ContainsRune(line, '{') }

// isFiller includes the byte order mark, which starts each of several files that were joined, and DOS's end of file.
func isFiller(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\x1a' }

// pythonNumber matches what Python writes for a missing or endless number, though JSON has no such words.
// It matches strings too, even one that is cut off, so that their text is passed over.
var pythonNumber = pattern(`"(?:[^"\\]|\\.)*"?|NaN|-?Infinity`)

func nullUnlessString(match []byte) []byte {
	if match[0] == '"' {
		return match
	}
	return []byte("null")
}

// member is the value of a key, and how often the key came.
type member struct {
	value []byte
	times int
}

func (m *member) UnmarshalJSON(value []byte) error {
	m.value, m.times = bytes.Clone(value), m.times+1
	return nil
}

// text returns a string as it is, a number as it was written, and null as nothing.
func (m *member) text(key string) (text string, err error) {
	switch {
	case m.times == 0:
		return "", fmt.Errorf("found no key %s, %s", key, expectedLine)
	case m.times > 1:
		return "", fmt.Errorf("found the key %s %d times, %s", key, m.times, expectedLine)
	case m.value[0] == '-' || unicode.IsDigit(rune(m.value[0])):
		return string(m.value), nil
	}
	if json.Unmarshal(m.value, &text) != nil {
		return "", fmt.Errorf("found %s as the %s, expected one text; several outputs take a line each", quote(string(m.value)), key)
	}
	return text, nil
}

func parseLine(line []byte) (uid, output string, err error) {
	if line[0] == '[' {
		return "", "", fmt.Errorf("found a JSON array, %s; jq -c '.[]' converts it", expectedLine)
	}
	if line[0] != '{' {
		return "", "", fmt.Errorf("found %s, %s", quote(string(line)), expectedLine)
	}
	var object struct{ UID, Output member }
	err = json.Unmarshal(line, &object)
	if err != nil {
		err = json.Unmarshal(pythonNumber().ReplaceAllFunc(line, nullUnlessString), &object)
	}
	if err != nil {
		return "", "", fmt.Errorf("found bad JSON (%w), %s", err, expectedLine)
	}
	uid, err = object.UID.text("uid")
	if err != nil {
		return "", "", err
	}
	output, err = object.Output.text("output")
	return strings.TrimSpace(uid), output, err
}

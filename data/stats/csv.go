package stats

import (
	"encoding/csv"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data/internal/sheet"
)

// WriteCSV writes what "boardmill stats --csv" prints: a line for each group, with its key and then the figures of its JSON.
// Text has no figures, so it gets a line for each value in each group.
func (s *Summary) WriteCSV(w io.Writer) error {
	if s.Type == "string" {
		return csv.NewWriter(w).WriteAll(s.textLines())
	}
	heading := s.headings()
	for figure := range reflect.TypeFor[figures]().Fields() {
		heading = append(heading, figure.Tag.Get("json"))
	}
	lines := [][]string{heading}
	for i := range s.Groups {
		line := cellsOf(s.Groups[i].Key...)
		for _, value := range reflect.ValueOf(s.Groups[i].figures()).Fields() {
			line = append(line, cellOf(value.Interface()))
		}
		lines = append(lines, line)
	}
	return csv.NewWriter(w).WriteAll(lines)
}

// headings returns those of the key. An expression may start with a minus, as a formula does.
func (s *Summary) headings() (headings []string) {
	for _, name := range s.By {
		headings = append(headings, sheet.Text(name))
	}
	return headings
}

func (s *Summary) textLines() [][]string {
	lines := [][]string{append(s.headings(), "boards", "value", "count")}
	for i := range s.Groups {
		g := &s.Groups[i]
		for _, text := range slices.Sorted(maps.Keys(g.Texts)) {
			lines = append(lines, slices.Concat(cellsOf(g.Key...), cellsOf(g.Boards, text, g.Texts[text])))
		}
	}
	return lines
}

func cellsOf(values ...any) (cells []string) {
	for _, value := range values {
		cells = append(cells, cellOf(value))
	}
	return cells
}

func cellOf(value any) string {
	switch value := value.(type) {
	case string:
		return sheet.Text(value)
	case []string:
		return strings.Join(value, " ")
	}
	return strings.TrimPrefix(string(jsonOf(value)), "null")
}

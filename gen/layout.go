package gen

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/boardmill/boardmill/solver"
)

const (
	uniformName = "uniform"
	roomsPrefix = "rooms:"
)

// layout is the walls that a cctv board has before its cameras and its scattered walls go on.
// What key and draw give is frozen.
type layout interface {
	walls(height, width int) int // the same on every board
	key() string                 // all that the boards depend on
	draw(cells []byte, width int, random *splitMix)
}

// layout returns nil for uniform, and for a name that means nothing.
func (s *Setting) layout() layout {
	if s.Plan != (Plan{}) {
		return s.Plan
	}
	digits, isRooms := strings.CutPrefix(s.Layout, roomsPrefix)
	if !isRooms {
		return nil
	}
	side, err := strconv.Atoi(digits)
	if err != nil || !within(side, 1, solver.MaxSide) {
		return nil
	}
	return rooms(side)
}

func (s *Setting) layoutWalls() int {
	if layout := s.layout(); layout != nil {
		return layout.walls(s.Height, s.Width)
	}
	return 0
}

func (s *Setting) freeCells() int { return s.Height*s.Width - s.layoutWalls() }

func (s *Setting) layoutFault() string {
	if s.Plan == (Plan{}) {
		if s.Layout != "" && s.layout() == nil {
			return "expected a layout that is rooms:N, or has a plan"
		}
		return ""
	}
	height, width := s.Plan.size()
	if s.Layout == "" || height != s.Height || width != s.Width {
		return "expected a plan that has a name, and the size of the boards"
	}
	return ""
}

// layoutValue orders uniform first, then rooms by their side, then files.
func layoutValue(s *Setting) Value {
	value := Value{Text: cmp.Or(s.Layout, uniformName), Named: true}
	switch layout := s.layout().(type) {
	case rooms:
		value.Number = float64(layout)
	case Plan:
		value.Number = solver.MaxSide + 1
	}
	return value
}

func layoutChoice(name string, plan Plan) choice {
	return choice{layoutValue(&Setting{Layout: name, Plan: plan}), func(s *Setting) { s.Layout, s.Plan = name, plan }}
}

func parseLayouts(item string, s *sweep) ([]choice, error) {
	switch {
	case item == "":
		return nil, errors.New("uniform, rooms:N or a file")
	case item == uniformName:
		return []choice{layoutChoice("", Plan{})}, nil
	case strings.HasPrefix(item, roomsPrefix):
		return parseRooms(strings.TrimPrefix(item, roomsPrefix))
	}
	name := planName(item, s.flags.Layout)
	plan, err := s.plans(item, name)
	if err != nil && !errors.As(err, new(*solver.InputError)) {
		err = &solver.InputError{Place: "--layout", Cause: err.Error()}
	}
	return []choice{layoutChoice(name, plan)}, err
}

func parseRooms(text string) (choices []choice, err error) {
	sides, err := parseRange(text, wholeNumber(1, solver.MaxSide))
	if err != nil {
		return nil, fmt.Errorf("rooms with a side from 1 to %d, such as rooms:8 or rooms:4..16:4", solver.MaxSide)
	}
	for _, side := range sides {
		choices = append(choices, layoutChoice(rooms(side.value).key(), Plan{}))
	}
	return choices, nil
}

// planName is the name of the file, or its whole path where the name could mean another layout.
func planName(path, list string) string {
	name := filepath.Base(path)
	ambiguous := name == uniformName || strings.HasPrefix(name, roomsPrefix)
	for other := range strings.SplitSeq(list, ",") {
		other = strings.TrimSpace(other)
		if filepath.Base(other) == name && filepath.Clean(other) != filepath.Clean(path) {
			ambiguous = true
		}
	}
	if ambiguous {
		name = path
	}
	// The name goes to terminals and into JSON, so it must be printable UTF-8.
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, name)
}

// checkSizeIsUsed refuses a --size that would be ignored, as every layout is a file of another size.
func checkSizeIsUsed(typed string, settings []Setting) error {
	if typed == "" || slices.ContainsFunc(settings, func(s Setting) bool { return s.Plan == Plan{} }) {
		return nil
	}
	sizes, _ := parseSizes(typed, nil)
	for i := range settings {
		size := sizeValue(&settings[i])
		if len(sizes) != 1 || sizes[0].Value != size {
			cause := fmt.Sprintf("found %q, but the layout %s gives the size, %s; leave --size out",
				typed, settings[i].Layout, size.Text)
			return &solver.InputError{Place: "--size", Cause: cause}
		}
	}
	return nil
}

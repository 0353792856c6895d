package gen

import (
	"cmp"
	"fmt"

	"github.com/boardmill/boardmill/solver"
)

// MaxBoards is the most boards in a run, over all its settings.
const MaxBoards = 1_000_000_000_000

// DefaultCount is the number of boards per setting where none is given.
const DefaultCount = 10_000

const maxSettings = 100_000

// Flags holds the settings flags as typed: lists and ranges such as "8x8,16x16" or "0%..30%:10%".
// An empty field takes its default.
type Flags struct {
	Size      string `json:"size,omitempty"`       // default 8x8 for cctv, 5x5 for princess
	Cameras   string `json:"cameras,omitempty"`    // default 8
	Walls     string `json:"walls,omitempty"`      // default 10%
	Types     string `json:"types,omitempty"`      // default 12345
	SRate     string `json:"s-rate,omitempty"`     // default 50%
	GroupSize string `json:"group-size,omitempty"` // default 7
	MinS      string `json:"min-s,omitempty"`      // default: a majority of the group
}

// Sweep returns every combination of the flags' values, the last field changing fastest,
// and the number of combinations dropped for being equal to an earlier one.
func Sweep(puzzle solver.Puzzle, flags Flags) (settings []Setting, merged int, err error) {
	sweep := sweep{settings: []Setting{{Puzzle: puzzle}}}
	switch puzzle {
	case solver.CCTV:
		sweep.refuse("--s-rate", flags.SRate)
		sweep.refuse("--group-size", flags.GroupSize)
		sweep.refuse("--min-s", flags.MinS)
		vary(&sweep, "--size", cmp.Or(flags.Size, "8x8"), parseSizes, setSize)
		vary(&sweep, "--cameras", cmp.Or(flags.Cameras, "8"), ranges(parseCells), func(s *Setting, a amount) { s.Cameras = a.of(s.Height * s.Width) })
		vary(&sweep, "--walls", cmp.Or(flags.Walls, "10%"), ranges(parseCells), func(s *Setting, a amount) { s.Walls = a.of(s.Height * s.Width) })
		vary(&sweep, "--types", cmp.Or(flags.Types, "12345"), parseTypes, func(s *Setting, types string) { s.Types = types })
	case solver.Princess:
		sweep.refuse("--cameras", flags.Cameras)
		sweep.refuse("--walls", flags.Walls)
		sweep.refuse("--types", flags.Types)
		vary(&sweep, "--size", cmp.Or(flags.Size, "5x5"), parseSizes, setSize)
		vary(&sweep, "--s-rate", cmp.Or(flags.SRate, "50%"), ranges(parseRate), func(s *Setting, a amount) { s.SRate = a.value })
		vary(&sweep, "--group-size", cmp.Or(flags.GroupSize, "7"), ranges(wholeNumber(1, maxGroupSize)),
			func(s *Setting, a amount) { s.GroupSize, s.MinS = a.value, a.value/2+1 })
		if flags.MinS != "" {
			vary(&sweep, "--min-s", flags.MinS, ranges(wholeNumber(0, maxGroupSize)), func(s *Setting, a amount) { s.MinS = a.value })
		}
	default:
		return nil, 0, &solver.InputError{Cause: fmt.Sprintf("found the puzzle %q, expected cctv or princess", puzzle)}
	}
	if sweep.err != nil {
		return nil, 0, sweep.err
	}
	seen := make(map[Setting]bool, len(sweep.settings))
	for _, setting := range sweep.settings {
		if !seen[setting] {
			seen[setting] = true
			settings = append(settings, setting)
		}
	}
	if err := check(settings); err != nil {
		return nil, 0, err
	}
	return settings, len(sweep.settings) - len(settings), nil
}

func check(settings []Setting) error {
	if len(settings) == 0 || len(settings) > maxSettings {
		return &solver.InputError{Cause: fmt.Sprintf("found %d settings, expected 1 to %d", len(settings), maxSettings)}
	}
	for i := range settings {
		if fault := settings[i].fault(); fault != "" {
			return &solver.InputError{Place: settings[i].String(), Cause: fault}
		}
	}
	return nil
}

// sweep is the product of the flags read so far, or the first error.
type sweep struct {
	settings []Setting
	err      error
}

func (s *sweep) refuse(flag, text string) {
	if s.err == nil && text != "" {
		s.err = &solver.InputError{Place: flag, Cause: fmt.Sprintf("not a setting of %s", s.settings[0].Puzzle)}
	}
}

// vary multiplies the sweep by the values of one flag.
func vary[T any](s *sweep, flag, text string, parse func(string) ([]T, error), set func(*Setting, T)) {
	if s.err != nil {
		return
	}
	var values []T
	if values, s.err = parseList(flag, text, parse); s.err != nil {
		return
	}
	if len(values) > maxSettings/len(s.settings) {
		s.err = &solver.InputError{Place: flag, Cause: fmt.Sprintf("the sweep has more than %d settings, the limit", maxSettings)}
		return
	}
	product := make([]Setting, 0, len(s.settings)*len(values))
	for _, setting := range s.settings {
		for _, value := range values {
			set(&setting, value)
			product = append(product, setting)
		}
	}
	s.settings = product
}

func setSize(s *Setting, size size) { s.Height, s.Width = size.height, size.width }

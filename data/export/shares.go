package export

import (
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	maxSplits = 100
	million   = 1_000_000
	whole     = 100 * million // shares are held in millionths of a percent
)

// shares divides the classes among the splits.
type shares struct {
	names  []string // as typed
	sizes  []uint64
	byName []int // indices of the splits, in the byte order of their names
}

// pick returns a class's split. The splits lie side by side in order of name, and the class is a point among them.
// This is frozen, like the class.
func (s *shares) pick(c class) int {
	point, _ := bits.Mul64(c.high, whole)
	for place := 0; ; place++ {
		split := s.byName[place]
		if point < s.sizes[split] {
			return split
		}
		point -= s.sizes[split]
	}
}

func (s *shares) percent(split int) string { return decimal(s.sizes[split]) }

func decimal(millionths uint64) string {
	return strconv.FormatFloat(float64(millionths)/million, 'f', -1, 64)
}

// String returns the shares as --split takes them.
func (s *shares) String() string {
	items := make([]string, len(s.names))
	for split, name := range s.names {
		items[split] = name + "=" + s.percent(split)
	}
	return strings.Join(items, ",")
}

// parseShares reads NAME=SHARE,... where the shares are percentages that add up to 100, or fractions that add up to 1.
func parseShares(text string) (*shares, error) {
	items := strings.Split(text, ",")
	if len(items) > maxSplits {
		return nil, badFlag("--split", "found %d splits, expected at most %d", len(items), maxSplits)
	}
	s := new(shares)
	var sum uint64
	for split, item := range items {
		name, share, paired := strings.Cut(item, "=")
		if !paired {
			return nil, badFlag("--split", "found %q, expected NAME=SHARE, as in train=80,validation=10,test=10", item)
		}
		name = strings.TrimSpace(name)
		if err := checkName(name, s.names); err != nil {
			return nil, err
		}
		size, ok := parseShare(strings.TrimSpace(share))
		if !ok {
			return nil, badFlag("--split", "found the share %q for %s, expected a percentage above 0 and up to 100, "+
				"with at most six decimals", share, name)
		}
		s.names = append(s.names, name)
		s.sizes = append(s.sizes, size)
		s.byName = append(s.byName, split)
		sum += size
	}
	if sum == million && !strings.Contains(text, "%") {
		for split := range s.sizes {
			s.sizes[split] *= 100
		}
	} else if sum != whole {
		return nil, badFlag("--split", "found shares that add up to %s, expected 100 (or fractions that add up to 1)", decimal(sum))
	}
	slices.SortFunc(s.byName, func(a, b int) int { return strings.Compare(s.names[a], s.names[b]) })
	return s, nil
}

// parseShare returns a decimal number in millionths.
func parseShare(text string) (uint64, bool) {
	const places = 6
	units, fraction, _ := strings.Cut(strings.TrimSuffix(text, "%"), ".")
	if len(fraction) > places {
		return 0, false
	}
	size, err := strconv.ParseUint(units+fraction+strings.Repeat("0", places-len(fraction)), 10, 64)
	return size, err == nil && size > 0 && size <= whole
}

// checkName admits names that are file names on every system, and split names for Hugging Face.
func checkName(name string, earlier []string) error {
	matches := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(name) }
	switch {
	case !matches(`^[A-Za-z0-9_]{1,64}$`):
		return badFlag("--split", "found the name %q, expected 1 to 64 ASCII letters, digits and underscores", name)
	case matches(`^(?i:all|con|prn|aux|nul|com\d|lpt\d)$`):
		return badFlag("--split", "found the name %q, which Hugging Face or Windows reserves; choose another", name)
	case slices.ContainsFunc(earlier, func(other string) bool { return strings.EqualFold(name, other) }):
		return badFlag("--split", "found the name %q twice, expected names that differ by more than case", name)
	}
	return nil
}

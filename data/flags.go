package data

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// Command returns a POSIX shell command that makes the same run in dir.
func (m *Manifest) Command(dir string) string {
	words := []string{"boardmill", "run", string(m.Puzzle), "-o", dir}
	for _, path := range m.From {
		words = append(words, "--from", path)
	}
	for _, flag := range m.typedFlags() {
		if flag.text != "" {
			words = append(words, flag.name, flag.text)
		}
	}
	if m.From == nil {
		words = append(words, "-n", strconv.FormatInt(m.N, 10), "--seed", strconv.FormatUint(m.Seed, 10))
	}
	timeout := m.Timeout.String()
	if strings.HasSuffix(timeout, "m0s") {
		timeout = strings.TrimSuffix(timeout, "0s")
	}
	return shellescape.QuoteCommand(append(words, "--timeout", timeout))
}

type typedFlag struct{ name, text string }

func (m *Manifest) typedFlags() []typedFlag {
	f := m.Flags
	return []typedFlag{
		{"--size", f.Size}, {"--cameras", f.Cameras}, {"--walls", f.Walls}, {"--types", f.Types},
		{"--s-rate", f.SRate}, {"--group-size", f.GroupSize}, {"--min-s", f.MinS},
	}
}

// differenceOf names the first flag by which two manifests describe other boards, or returns "".
func differenceOf(stored, want *Manifest) string {
	switch {
	case stored.Puzzle != want.Puzzle:
		return fmt.Sprintf("its puzzle is %s, not %s", stored.Puzzle, want.Puzzle)
	case stored.From != nil && want.From == nil:
		return "its boards came from --from"
	case stored.From == nil && want.From != nil:
		return "its boards are generated, not read by --from"
	case stored.Seed != want.Seed:
		return fmt.Sprintf("its --seed is %d, not %d", stored.Seed, want.Seed)
	case slices.Equal(stored.Settings, want.Settings):
		return ""
	}
	return cmp.Or(flagDifferences(stored, want), "its settings differ")
}

// flagDifferences lists the settings flags that were typed differently, whether or not they mean the same.
func flagDifferences(stored, want *Manifest) string {
	var differences []string
	wanted := want.typedFlags()
	for i, flag := range stored.typedFlags() {
		if flag.text != wanted[i].text {
			differences = append(differences,
				fmt.Sprintf("its %s is %s, not %s", flag.name, cmp.Or(flag.text, "the default"), cmp.Or(wanted[i].text, "the default")))
		}
	}
	return strings.Join(differences, ", and ")
}

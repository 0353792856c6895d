package data

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/gen"
)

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
	return cmp.Or(planDifference(stored, want), flagDifferences(stored, want), "its settings differ")
}

// planDifference names a layout whose file has changed since the run copied it.
func planDifference(stored, want *Manifest) string {
	copies := plansIn(stored.Settings)
	for _, setting := range want.Settings {
		if kept, ok := copies[setting.Layout]; ok && kept != setting.Plan {
			return fmt.Sprintf("its --layout %s has other walls than that file has now", setting.Layout)
		}
	}
	return ""
}

// flagDifferences lists the flags that change the settings. Another spelling of the same values does not.
func flagDifferences(stored, want *Manifest) string {
	known := slices.Concat(stored.Settings, want.Settings)
	plans := func(_, name string) (gen.Plan, error) { return planNamed(known, name), nil }
	before, _, _ := gen.SweepPlans(stored.Puzzle, stored.Flags, plans)
	var differences []string
	for _, flag := range gen.AllFlags() {
		was, wanted := *flag.In(&stored.Flags), *flag.In(&want.Flags)
		if was == wanted {
			continue
		}
		trial := stored.Flags
		*flag.In(&trial) = wanted
		after, _, _ := gen.SweepPlans(stored.Puzzle, trial, plans)
		if !slices.Equal(before, after) {
			differences = append(differences,
				fmt.Sprintf("its --%s is %s, not %s", flag.Name, cmp.Or(was, "the default"), cmp.Or(wanted, "the default")))
		}
	}
	return strings.Join(differences, ", and ")
}

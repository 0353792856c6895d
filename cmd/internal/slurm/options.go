package slurm

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/boardmill/boardmill/solver"
)

// arrayVariable outranks the script's --array, and is outranked by the command line's.
const arrayVariable = "SBATCH_ARRAY_INX"

// These options of sbatch never take the next argument as their value.
const bareLetters = "hHOQsvVW"

var bareNames = strings.Fields(`consolidate-segments contiguous exclusive external get-user-env help hold ignore-pbs
	k nice no-kill no-requeue oom-kill-step overcommit oversubscribe parsable propagate quiet reboot requeue resv-ports
	spread-job spread-segments stepmgr test-only usage use-min-nodes verbose version wait`)

// checkOptions refuses what sbatch would run in place of the script.
// It returns the indices that the user has put in place of the script's, and where, or "" for none.
func checkOptions(args []string) (indices, place string, err error) {
	if i := slices.IndexFunc(args, func(arg string) bool { return strings.ContainsFunc(arg, unicode.IsControl) }); i >= 0 {
		return "", "", &solver.InputError{Cause: fmt.Sprintf("found a control character in %q, an argument for sbatch", args[i])}
	}
	indices, place = os.Getenv(arrayVariable), arrayVariable
	for ; len(args) > 0; args = args[1:] {
		name, value, takesNext := splitOption(args[0])
		if name == "" || name != "w" && strings.HasPrefix("wrap", name) { // -w is --nodelist
			return "", "", &solver.InputError{Cause: fmt.Sprintf(
				"found %q after --, which sbatch would run instead of boardmill; expected options such as --time=4:00:00", args[0])}
		}
		if takesNext && len(args) > 1 && !strings.HasPrefix(args[1], "-") { // a later Slurm may have more bare options
			args = args[1:]
			value = args[0]
		}
		if strings.HasPrefix("array", name) {
			indices, place = value, "--array"
		}
	}
	return indices, place, nil
}

// splitOption reads an argument as getopt_long does: a name may be cut short, and bare letters may lead another, as in -Qa0-3.
// The name is empty if it is no option.
func splitOption(arg string) (name, value string, takesNext bool) {
	if long, isLong := strings.CutPrefix(arg, "--"); isLong {
		name, value, hasValue := strings.Cut(long, "=")
		isBare := slices.ContainsFunc(bareNames, func(bare string) bool { return strings.HasPrefix(bare, name) })
		return name, value, !hasValue && !isBare
	}
	letters, isShort := strings.CutPrefix(arg, "-")
	if !isShort {
		return "", "", false
	}
	rest := strings.TrimLeft(letters, bareLetters)
	if rest == "" {
		return letters, "", false
	}
	return rest[:1], rest[1:], len(rest) == 1 && !slices.Contains(bareNames, rest)
}

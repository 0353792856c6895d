package slurm

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/solver"
	"github.com/dustin/go-humanize/english"
)

// shardsRun reports for each shard whether the array has a task for it. A task without a shard is a *solver.InputError.
func (j *Job) shardsRun() ([]bool, error) {
	indices, place, err := checkOptions(j.SbatchArgs)
	if indices == "" {
		return slices.Repeat([]bool{true}, j.Tasks), err
	}
	run := make([]bool, j.Tasks)
	list, _, _ := strings.Cut(indices, "%") // what follows limits the tasks that run at once
	for item := range strings.SplitSeq(strings.Trim(list, "[]"), ",") {
		first, last, step, ok := parseRange(item)
		if !ok || last >= j.Tasks {
			return nil, &solver.InputError{Place: place, Cause: fmt.Sprintf(
				"found %q, expected shards from 0 to %d for --tasks %d, such as 0-%[2]d%%10", indices, j.Tasks-1, j.Tasks)}
		}
		for shard := first; shard <= last; shard += step {
			run[shard] = true
		}
	}
	return run, nil
}

// parseRange reads FIRST, FIRST-LAST or FIRST-LAST:STEP. The last that it returns is one that the steps reach.
func parseRange(text string) (first, last, step int, ok bool) {
	match := regexp.MustCompile(`^(\d{1,9})(?:-(\d{1,9})(?::(\d{1,9}))?)?$`).FindStringSubmatch(text)
	if match == nil {
		return 0, 0, 0, false
	}
	first, _ = strconv.Atoi(match[1]) // nine digits fit
	last, _ = strconv.Atoi(cmp.Or(match[2], match[1]))
	step, _ = strconv.Atoi(cmp.Or(match[3], "1"))
	if last < first || step < 1 {
		return 0, 0, 0, false
	}
	return first, last - (last-first)%step, step, true
}

// Caveat names the shards that the job leaves out, as one may that repeats a few tasks, or returns "".
func (j *Job) Caveat() string {
	run, _ := j.shardsRun() // Script reports the error
	var left []string
	for shard, isRun := range run {
		if !isRun {
			left = append(left, strconv.Itoa(shard))
		}
	}
	if len(left) == 0 {
		return ""
	}
	const mostNamed = 5
	noun := english.PluralWord(len(left), "shard", "")
	if len(left) > mostNamed {
		left = append(left[:mostNamed], fmt.Sprintf("%d more", len(left)-mostNamed))
	}
	return fmt.Sprintf("The array has no task for %s %s, so this job alone will not finish the run.",
		noun, english.WordSeries(left, "and"))
}

package data

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// Command returns a POSIX shell command that makes the same run in dir. Run.Command adds what was done to it later.
func (m *Manifest) Command(dir string) string {
	words := []string{"boardmill", "run", string(m.Puzzle), "-o", dir}
	for _, path := range m.From {
		words = append(words, "--from", path)
	}
	for _, flag := range gen.AllFlags() {
		if text := *flag.In(&m.Flags); text != "" {
			words = append(words, "--"+flag.Name, text)
		}
	}
	if m.From == nil {
		words = append(words, "-n", strconv.FormatInt(m.N, 10), "--seed", strconv.FormatUint(m.Seed, 10))
	}
	words = append(words, "--timeout", timeoutsText(m.timeouts()))
	if m.Memory != 0 && m.Memory != solver.DefaultMemory {
		words = append(words, "--memory", exactSize(m.Memory))
	}
	return shellescape.QuoteCommand(words)
}

func (m *Manifest) timeouts() []time.Duration { return append([]time.Duration{m.Timeout}, m.Rounds...) }

// Command returns POSIX shell commands, one a line, that make the same run in dir and give it the same retries and rounds.
func (r *Run) Command(dir string) string {
	lines := []string{r.Manifest.Command(dir)}
	history, _ := r.readHistory() // a run without one is its manifest
	type effort struct {
		command string
		shard   Shard
	}
	// An effort may take many invocations, and each shard makes it. It gets one line for each time that it was made.
	finished, printed := map[effort]int{}, map[string]int{}
	for _, invocation := range history {
		if invocation.Attempted == 0 || !r.addsTime(&invocation) {
			continue
		}
		e := effort{r.resumeCommand(dir, &invocation), invocation.shard()}
		if finished[e] == printed[e.command] {
			lines = append(lines, e.command)
			printed[e.command]++
		}
		if invocation.Finished && invocation.Retry { // the same rounds again add nothing, unlike the same retry
			finished[e]++
		}
	}
	return strings.Join(lines, "\n")
}

// addsTime reports whether an invocation gives unsolved rows more time than the run's own command does.
func (r *Run) addsTime(invocation *Invocation) bool {
	otherRounds := len(invocation.Timeouts) > 1 && !slices.Equal(invocation.Timeouts, r.Manifest.timeouts())
	return invocation.Retry || otherRounds
}

func (r *Run) resumeCommand(dir string, invocation *Invocation) string {
	if strings.HasPrefix(dir, "-") {
		dir = "./" + dir
	}
	words := []string{"boardmill", "resume", dir}
	if invocation.Retry {
		words = append(words, "--retry")
	}
	words = append(words, "--timeout", timeoutsText(invocation.Timeouts))
	if invocation.Memory != r.Manifest.Memory {
		words = append(words, "--memory", exactSize(invocation.Memory))
	}
	return shellescape.QuoteCommand(words)
}

// timeoutsText spells the rounds as a person types them: 10m and not 10m0s.
func timeoutsText(timeouts []time.Duration) string {
	shorter := strings.NewReplacer("h0m0s", "h", "m0s", "m", "µ", "u")
	var texts []string
	for _, timeout := range timeouts {
		texts = append(texts, shorter.Replace(timeout.String()))
	}
	return strings.Join(texts, ",")
}

func exactSize(bytes int64) string {
	if bytes%(1<<20) == 0 {
		return fmt.Sprintf("%dMiB", bytes>>20)
	}
	return fmt.Sprintf("%dB", bytes)
}

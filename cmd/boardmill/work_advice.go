package main

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"github.com/boardmill/boardmill/cmd/internal/advice"
	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
	"github.com/dustin/go-humanize"
)

// writeAdvice says what the unsolved boards need, and ends with the command that gives it to them.
func (c *closing) writeAdvice(text *bytes.Buffer) {
	needs := c.needs()
	text.WriteByte('\n')
	for _, line := range needs.Lines() {
		fmt.Fprintf(text, "%s.\n", line)
	}
	if lacksEstimates(c.run) {
		fmt.Fprintln(text, noEstimatesIn(c.config.Dir))
	}
	purpose := fmt.Sprintf("retry the %s unsolved", humanize.Comma(c.summary.Stored-c.summary.Solved))
	if needs.IsHopeless() && lacksEstimates(c.run) {
		return
	} else if needs.IsHopeless() {
		purpose = "narrow the estimates"
	}
	fmt.Fprintf(text, "To %s: %s\n", purpose, c.retryCommand(needs))
}

func lacksEstimates(run *data.Run) bool {
	return run.Manifest.Puzzle == solver.Princess && run.FormatVersion == 1
}

func noEstimatesIn(dir string) string {
	copied := pathArgument(filepath.Clean(dir) + "-estimates")
	return fmt.Sprintf("%s has format version 1, with no place for estimates. To get them: %s && %s",
		terminal.Safe(dir), commandLine("merge", pathArgument(dir), "-o", copied), resumeLine(copied, "--retry"))
}

func (c *closing) memory() int64 { return cmp.Or(c.config.Memory, c.run.Manifest.Memory) }

// needs looks at as many of the rows as it can soon read.
func (c *closing) needs() *advice.Advice {
	needs := advice.New(c.memory())
	if c.run.Manifest.Puzzle != solver.Princess {
		return needs
	}
	deadline := time.Now().Add(longestRereading)
	for _, part := range c.run.Parts() {
		if time.Now().After(deadline) {
			break
		}
		_ = c.run.Read(part, data.Everything, func(rows []data.Row) error { // a damaged part only goes without advice
			for i := range rows {
				needs.Add(&rows[i])
			}
			return nil
		})
	}
	return needs
}

// retryCommand offers what the boards are known to need. Else it offers ten times the last timeout, and four times the memory.
func (c *closing) retryCommand(needs *advice.Advice) string {
	const leastMemory = 64 << 20
	s := &c.summary
	flags := []string{"--retry"}
	last := s.Timeouts[len(s.Timeouts)-1]
	if last > 0 && (s.Timeout > 0 || needs.Timeout() > last) {
		flags = append(flags, "--timeout", roundsText(max(10*last, needs.Timeout())))
	}
	memory := needs.Memory()
	if memory == 0 && s.Failed > 0 && !needs.IsHopeless() {
		memory = max(leastMemory, 4*c.memory())
	}
	if memory > 0 {
		flags = append(flags, "--memory", memoryText(memory-memory%mebibyte))
	}
	return resumeLine(c.config.Dir, append(flags, flagsAsTyped(c.cmd, "shard")...)...)
}

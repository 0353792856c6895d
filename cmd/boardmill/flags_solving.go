package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

// addRunSolvingFlags adds those that say how a run's boards are solved.
func addRunSolvingFlags(cmd *cobra.Command, config *pipeline.Config) {
	parse := func(text string) (time.Duration, error) {
		timeouts, err := parseRounds(text)
		if err != nil {
			return 0, err
		}
		config.Rounds = timeouts[1:]
		return timeouts[0], nil
	}
	addWorkersFlag(cmd, &config.Workers)
	cmd.Flags().Var(newValue(&config.Timeout, "D[,D]...", parse), "timeout", "time for each board, or 0 for no limit; "+
		"1s,30s,10m are rounds, each giving the unsolved boards that much more (default: the run's, or 1m)")
	addMemoryFlag(cmd, &config.Memory, "the run's, or up to 1GiB")
}

func addWorkersFlag(cmd *cobra.Command, workers *int) {
	cmd.Flags().SortFlags = false
	cmd.Flags().Var(newValue(workers, "N", parsePositive), "workers",
		"CPUs to use: a board each, or several on a hard one (default: all)")
}

func addMemoryFlag(cmd *cobra.Command, memory *int64, byDefault string) {
	cmd.Flags().Var(newValue(memory, "SIZE", parseMemory), "memory",
		"memory for each worker, such as 512MiB (default: "+byDefault+")")
}

// addProcessFlags adds those that say how much of a run this process takes on.
func addProcessFlags(cmd *cobra.Command, config *pipeline.Config) {
	cmd.Flags().Var(newValue(&config.For, "D", parseBudget), "for",
		"stop after this long, such as 8h, and save the boards in progress (default: when done)")
	cmd.Flags().Var(newValue(&config.Shard, "I/N", parseShard), "shard",
		"do only share I, from 0, of N; the shares may run at once (default 0/1)")
}

func parseTimeout(text string) (time.Duration, error) {
	if strings.Trim(text, "0123456789.") == "" {
		text += "s"
	}
	timeout, err := time.ParseDuration(text)
	switch {
	case err != nil || timeout < 0:
		return 0, errors.New("a time such as 500ms, 30s, 10m or 2h, or 0 for no limit")
	case timeout == 0:
		return pipeline.NoTimeout, nil
	}
	return timeout, nil
}

func parseRounds(text string) (timeouts []time.Duration, err error) {
	for item := range strings.SplitSeq(text, ",") {
		if slices.Contains(timeouts, pipeline.NoTimeout) {
			return nil, errors.New("0, for no limit, only as the last round")
		}
		timeout, err := parseTimeout(strings.TrimSpace(item))
		if err != nil {
			return nil, fmt.Errorf("%w, or rounds such as 1s,30s,10m", err)
		}
		timeouts = append(timeouts, timeout)
	}
	return timeouts, nil
}

// roundsText spells timeouts as a person types them: 10m, and not 10m0s.
func roundsText(timeouts ...time.Duration) (text string) {
	for _, timeout := range timeouts {
		text += "," + timeout.String()
	}
	return strings.NewReplacer("h0m0s", "h", "m0s", "m", "µ", "u").Replace(strings.TrimPrefix(text, ","))
}

func parseBudget(text string) (time.Duration, error) {
	budget, err := parseTimeout(text)
	if err != nil || budget == pipeline.NoTimeout {
		return 0, errors.New("a time above 0, such as 45m or 8h")
	}
	return budget, nil
}

func parseMemory(text string) (int64, error) {
	bytes, err := humanize.ParseBytes(text)
	// A small bare number is far more likely to mean megabytes, as it does to Slurm, than bytes.
	lacksUnit := bytes < mebibyte && strings.Trim(text, "0123456789.") == ""
	if err != nil || bytes < 1 || bytes > 1<<60 || lacksUnit {
		return 0, errors.New("a size with a unit, such as 512MiB or 4GB")
	}
	return int64(bytes), nil
}

const mebibyte = 1 << 20

func memoryText(bytes int64) string {
	if bytes%mebibyte == 0 {
		return fmt.Sprintf("%dMiB", bytes/mebibyte)
	}
	return fmt.Sprintf("%dB", bytes)
}

func parseShard(text string) (data.Shard, error) {
	indexText, countText, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(indexText)
	count, countErr := strconv.Atoi(countText)
	if indexErr != nil || countErr != nil || index < 0 || index >= count {
		return data.Shard{}, errors.New("I/N with I from 0 to N-1, such as 0/4")
	}
	return data.Shard{Index: index, Count: count}, nil
}

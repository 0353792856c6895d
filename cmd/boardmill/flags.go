package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// value is a flag with its own parser, whose error says what was expected. It remembers the text as typed.
type value[T any] struct {
	target     *T
	parse      func(string) (T, error)
	kind, text string
}

func (v *value[T]) String() string { return v.text }
func (v *value[T]) Type() string   { return v.kind }

func (v *value[T]) Set(text string) (err error) {
	v.text = text
	*v.target, err = v.parse(text)
	return err
}

func newValue[T any](target *T, kind string, parse func(string) (T, error)) *value[T] {
	return &value[T]{target: target, parse: parse, kind: kind}
}

// addRuleFlags adds the settings that also apply to the user's own boards.
func addRuleFlags(cmd *cobra.Command, flags *gen.Flags) {
	addSetting(cmd, &flags.GroupSize, "group-size", "K", "princess: cells in a group (default 7)")
	addSetting(cmd, &flags.MinS, "min-s", "M", "princess: the fewest S in a group (default: a majority)")
}

// addBoardFlags adds the flags that say which boards to generate.
func addBoardFlags(cmd *cobra.Command, config *pipeline.Config) {
	cmd.Flags().SortFlags = false
	flags := &config.Flags
	addSetting(cmd, &flags.Size, "size", "HxW", "height x width; 16 means 16x16 (default 8x8 for cctv, 5x5 for princess)")
	addSetting(cmd, &flags.Cameras, "cameras", "N", "cctv: a count, or a percentage of the cells (default 8)")
	addSetting(cmd, &flags.Walls, "walls", "N", "cctv: a count, or a percentage of the cells (default 10%)")
	addSetting(cmd, &flags.Types, "types", "DIGITS", "cctv: camera types; repeat a digit to weight it (default 12345)")
	addSetting(cmd, &flags.SRate, "s-rate", "P", "princess: the chance that a cell is S (default 50%)")
	addRuleFlags(cmd, flags)
	cmd.Flags().VarP(newValue(&config.N, "N", gen.ParseCount), "boards", "n", "boards per setting, such as 5000 or 1e6 (default 10000)")
	config.Seed = 1
	cmd.Flags().Var(newValue(&config.Seed, "S", parseSeed), "seed", "the same seed gives the same boards (default 1)")
}

// addSetting lets a flag be repeated, which adds to its list.
func addSetting(cmd *cobra.Command, target *string, name, kind, usage string) {
	cmd.Flags().Var(newValue(target, kind, func(text string) (string, error) {
		if strings.TrimSpace(text) == "" {
			return "", errors.New("a value")
		}
		return strings.TrimPrefix(*target+","+text, ","), nil
	}), name, usage)
}

func addTimeoutFlag(cmd *cobra.Command, timeout *time.Duration) {
	cmd.Flags().Var(newValue(timeout, "D", parseTimeout), "timeout", "time for each board, such as 30s or 10m; 0 for no limit (default: the run's, or 1m)")
}

func addSolvingFlags(cmd *cobra.Command, solving *pipeline.Solving) {
	cmd.Flags().SortFlags = false
	cmd.Flags().Var(newValue(&solving.Workers, "N", parsePositive), "workers", "boards solved at once (default: one for each CPU)")
	addTimeoutFlag(cmd, &solving.Timeout)
	cmd.Flags().Var(newValue(&solving.Memory, "SIZE", parseMemory), "memory", "memory for each worker, such as 512MiB (default: the run's, or 1GiB)")
}

func addShardFlag(cmd *cobra.Command, shard *data.Shard) {
	cmd.Flags().Var(newValue(shard, "I/N", parseShard), "shard", "do only share I, from 0, of N; the shares may run at once (default 0/1)")
}

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("a whole number from 0 to %d", uint64(math.MaxUint64))
	}
	return seed, nil
}

func parsePositive(text string) (int, error) {
	number, err := strconv.Atoi(text)
	if err != nil || number < 1 {
		return 0, errors.New("a whole number from 1")
	}
	return number, nil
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

func parseMemory(text string) (int64, error) {
	bytes, err := humanize.ParseBytes(text)
	// A small bare number is far more likely to mean megabytes, as it does to Slurm, than bytes.
	if err != nil || bytes < 1 || bytes > 1<<60 || bytes < 1<<20 && strings.Trim(text, "0123456789.") == "" {
		return 0, errors.New("a size with a unit, such as 512MiB or 4GB")
	}
	return int64(bytes), nil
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

// explainFlagError turns a flag's error into one line that names the flag and a way out.
func explainFlagError(cmd *cobra.Command, err error) error {
	var input *solver.InputError
	var invalid *pflag.InvalidValueError
	var unknown *pflag.NotExistError
	switch {
	case errors.As(err, &input):
		return input
	case errors.As(err, &invalid) && !errors.As(err, new(*strconv.NumError)):
		return fmt.Errorf("--%s: found %q, expected %w", invalid.GetFlag().Name, invalid.GetValue(), invalid.Unwrap())
	case errors.As(err, &unknown) && unknown.GetSpecifiedShortnames() == "":
		if near := nearestFlag(cmd, unknown.GetSpecifiedName()); near != "" {
			return fmt.Errorf("%w; did you mean --%s?", err, near)
		}
	}
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

// nearestFlag borrows cobra's spelling suggestions, which know only commands.
func nearestFlag(cmd *cobra.Command, typed string) string {
	names := &cobra.Command{SuggestionsMinimumDistance: min(2, len(typed)/2)}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		names.AddCommand(&cobra.Command{Use: flag.Name, Hidden: flag.Hidden, Run: func(*cobra.Command, []string) {}})
	})
	if near := names.SuggestionsFor(typed); len(near) > 0 {
		return near[0]
	}
	return ""
}

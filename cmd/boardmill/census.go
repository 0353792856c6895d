package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/boardmill/boardmill/cmd/internal/chart"
	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data/stats"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

const censusCells = 5 * 5

func (a *app) censusCommand() *cobra.Command {
	var flags gen.Flags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "census",
		Short: "Give the exact distribution of princess answers over every 5x5 board",
		Long: `Solve all 33,554,432 princess boards of 5x5, with no sampling, and print how the answer
is distributed when each cell is S with the chance --s-rate.`,
		Example: `  boardmill census
  boardmill census --group-size 9 --min-s 6 --s-rate 30% --json`,
		Args:              arguments(),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			setting, err := censusSetting(flags)
			if err != nil {
				return err
			}
			bins, err := princess.Census(cmd.Context(), princess.Rule{GroupSize: setting.GroupSize, MinS: setting.MinS})
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(a.stdout).Encode(weighCensus(setting, bins))
			}
			return a.printCensus(setting, weighCensus(setting, bins))
		},
	}
	cmd.Flags().SortFlags = false
	addRuleFlags(cmd, &flags)
	addSetting(cmd, &flags.SRate, "s-rate", "P", "the chance that a cell is S (default 50%)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print every answer's count and probability as JSON")
	return cmd
}

func censusSetting(flags gen.Flags) (*gen.Setting, error) {
	for _, flag := range gen.AllFlags() {
		text := *flag.In(&flags)
		if strings.Contains(text, ",") || strings.Contains(text, "..") {
			return nil, &solver.InputError{Place: "--" + flag.Name, Cause: fmt.Sprintf("found %q, expected a single value", text)}
		}
	}
	settings, _, err := gen.Sweep(solver.Princess, flags)
	if err != nil {
		return nil, err
	}
	return &settings[0], nil
}

// census is the output of census --json. Counts are of boards; all else is at the s-rate.
type census struct {
	Boards    int64       `json:"boards"`
	GroupSize int         `json:"group_size"`
	MinS      int         `json:"min_s"`
	SRate     float64     `json:"s_rate"`
	Mean      float64     `json:"mean"`
	StdDev    float64     `json:"stddev"`
	Histogram []censusBin `json:"histogram"`
}

type censusBin struct {
	Value       int64   `json:"value"`
	Count       int64   `json:"count"`
	Probability float64 `json:"probability"`
}

// weighCensus gives each board its chance, which depends only on its number of S. The mean is rounded once, at the end.
func weighCensus(setting *gen.Setting, bins []princess.CensusBin) *census {
	rate := big.NewRat(int64(setting.SRate), 1_000_000)
	result := &census{GroupSize: setting.GroupSize, MinS: setting.MinS, Histogram: make([]censusBin, len(bins))}
	result.SRate, _ = rate.Float64()
	var chances [censusCells + 1]float64
	for sCells := range chances {
		chances[sCells], _ = chanceOfBoard(sCells, rate).Float64()
	}
	var answerSums [censusCells + 1]int64
	for i := range bins {
		bin := censusBin{Value: bins[i].Answer}
		for sCells, boards := range &bins[i].BoardsByS {
			bin.Count += boards
			bin.Probability += float64(boards) * chances[sCells]
			answerSums[sCells] += boards * bin.Value
		}
		bin.Probability = min(1, bin.Probability)
		result.Histogram[i] = bin
		result.Boards += bin.Count
	}
	mean := new(big.Rat)
	for sCells, sum := range answerSums {
		mean.Add(mean, new(big.Rat).Mul(chanceOfBoard(sCells, rate), big.NewRat(sum, 1)))
	}
	result.Mean, _ = mean.Float64()
	var variance float64
	for _, bin := range result.Histogram {
		deviation := float64(bin.Value) - result.Mean
		variance += bin.Probability * deviation * deviation
	}
	result.StdDev = math.Sqrt(variance)
	return result
}

// chanceOfBoard returns the chance of one given board that has so many S.
func chanceOfBoard(sCells int, rate *big.Rat) *big.Rat {
	chance, otherRate := big.NewRat(1, 1), new(big.Rat).Sub(big.NewRat(1, 1), rate)
	for range sCells {
		chance.Mul(chance, rate)
	}
	for range censusCells - sCells {
		chance.Mul(chance, otherRate)
	}
	return chance
}

func (a *app) printCensus(setting *gen.Setting, result *census) error {
	const draws = 1e18 // so many that their expected counts are as exact as the chances
	var bins []stats.Bin
	for _, bin := range result.Histogram {
		if bin.Probability > 0 {
			bins = append(bins, stats.Bin{Value: big.NewInt(bin.Value), Count: int64(math.Ceil(draws * bin.Probability))})
		}
	}
	var text bytes.Buffer
	fmt.Fprintf(&text, "All %s boards, %s\n", humanize.Comma(result.Boards), setting)
	least, most := bins[0].Value, bins[len(bins)-1].Value
	fmt.Fprintf(&text, "Groups: mean %.9g, sd %.6g, from %s to %s\n", result.Mean, result.StdDev, least, most)
	if none := result.Histogram[0]; none.Value == 0 {
		boards := terminal.Counted(none.Count, "board")
		fmt.Fprintf(&text, "No group: %s, with a chance of %s\n", boards, chart.Share(none.Probability))
	}
	text.WriteString("\n" + chart.Histogram(bins, a.style().Width, (*big.Int).String))
	_, err := text.WriteTo(a.stdout)
	return err
}

package main

import (
	"encoding/json"
	"errors"
	"os"

	"github.com/boardmill/boardmill/cmd/internal/score"
	"github.com/boardmill/boardmill/solver"
	"github.com/spf13/cobra"
)

func (a *app) scoreCommand() *cobra.Command {
	var by []string
	var asJSON, boxedOnly bool
	cmd := &cobra.Command{
		Use:   "score DATASET OUTPUTS",
		Short: "Mark a model's outputs against a dataset of prompts",
		Long: `Print the accuracy, with its 95% interval, of outputs for a dataset from export --format prompts.
OUTPUTS is a JSONL file, or - for stdin, with a uid and an output on each line. A uid may repeat.

The result is in the last \boxed{} after any </think>, or without one is the last integer or run of facings.
A guess, or an output that was cut off, has none.
Facings are right if they reach the minimum. An output with no result is wrong, and is counted apart.`,
		Example: `  boardmill score dataset outputs.jsonl
  boardmill score dataset outputs.jsonl --by puzzle,size --json`,
		Args: arguments("DATASET", "OUTPUTS"),
		RunE: func(cmd *cobra.Command, args []string) error {
			exitSoonAfterSignal(cmd.Context())
			dataset, err := score.Open(cmd.Context(), args[0], fieldsNamed(by))
			if err != nil {
				return err
			}
			result, err := a.scoreFile(dataset, args[1], boxedOnly)
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(a.stdout).Encode(result)
			}
			return result.Print(a.stdout)
		},
	}
	cmd.Flags().StringSliceVar(&by, "by", nil, "also give the accuracy for each value of these `fields`, such as run or puzzle,size")
	cmd.Flags().BoolVar(&boxedOnly, "boxed-only", false, `take a result only from a \boxed{}`)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

func (a *app) scoreFile(dataset *score.Dataset, path string, boxedOnly bool) (*score.Result, error) {
	if path == "-" {
		return dataset.Score(a.stdin, "stdin", boxedOnly)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, &solver.InputError{Place: path, Cause: errors.Unwrap(err).Error()}
	}
	defer func() { _ = file.Close() }() // it is only read
	return dataset.Score(file, path, boxedOnly)
}

package main

import (
	"encoding/json"

	"github.com/boardmill/boardmill/cmd/internal/status"
	"github.com/boardmill/boardmill/data"
	"github.com/spf13/cobra"
)

func (a *app) statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status DIR",
		Short: "Show whether a run is being worked on, and how far it has come",
		Long: `Show whether any process is working on a run, its counts, rate and time left, the bounds
of the boards in progress, and every command that has worked on it.

It changes nothing, and works from any machine that sees DIR. What it shows is at most
a few seconds old.`,
		Example: `  boardmill status runs/night
  watch boardmill status runs/night`,
		Args:              arguments("DIR"),
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := data.Open(args[0])
			if err != nil {
				return err
			}
			found, err := status.Read(cmd.Context(), run)
			if err != nil {
				return err
			}
			if found.IsStopped() {
				found.ToGoOn = new(resumeLine(args[0], flagsOf(found.CutShort(), &run.Manifest)...))
			}
			if asJSON {
				return json.NewEncoder(a.stdout).Encode(found)
			}
			return found.Print(a.stdout, args[0])
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object, with every board in progress and the whole history")
	return cmd
}

// flagsOf returns the flags of resume that go on with an invocation, which may be nil.
func flagsOf(v *data.Invocation, manifest *data.Manifest) (flags []string) {
	if v == nil {
		return nil
	}
	if v.Retry {
		flags = append(flags, "--retry")
	}
	if v.Memory != manifest.Memory {
		flags = append(flags, "--memory", memoryText(v.Memory))
	}
	return append(flags, "--timeout", roundsText(v.Timeouts...))
}

package main

import (
	"errors"
	"os"
	"runtime/pprof"

	"github.com/spf13/cobra"
)

func addProfileFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "cpuprofile", "", "write a CPU profile to `FILE`, for go tool pprof")
}

// withCPUProfile profiles a call, unless path is empty.
func withCPUProfile(path string, call func() error) error {
	if path == "" {
		return call()
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = pprof.StartCPUProfile(file); err == nil {
		err = call()
		pprof.StopCPUProfile()
	}
	return errors.Join(err, file.Close())
}

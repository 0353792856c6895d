//go:build !linux

package scaling

import "os/exec"

func allowedCPUs() (cpus []int, cores int) { return nil, 0 }

// startOnCPUs leaves the limit to GOMAXPROCS.
func startOnCPUs(cmd *exec.Cmd, _ int) error { return cmd.Start() }

package scaling

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"golang.org/x/sys/unix"
)

// allowedCPUs returns the CPUs that this process may use, or none if it cannot tell.
// The first, as many as cores, lie on different physical cores.
func allowedCPUs() (cpus []int, cores int) {
	var allowed unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil {
		return nil, 0
	}
	var siblings []int
	seen := map[string]bool{}
	for cpu := 0; len(cpus)+len(siblings) < allowed.Count(); cpu++ {
		if !allowed.IsSet(cpu) {
			continue
		}
		core, err := os.ReadFile(fmt.Sprintf("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu))
		if err == nil && seen[string(core)] {
			siblings = append(siblings, cpu)
		} else {
			cpus = append(cpus, cpu)
		}
		seen[string(core)] = true
	}
	return append(cpus, siblings...), len(cpus)
}

// startOnCPUs starts a process that is bound to at most count CPUs. A process inherits the affinity
// of the thread that starts it, so all its threads are bound from the first instruction.
func startOnCPUs(cmd *exec.Cmd, count int) error {
	cpus, _ := allowedCPUs()
	if len(cpus) <= count {
		return cmd.Start()
	}
	var all, chosen unix.CPUSet
	for i, cpu := range cpus {
		if all.Set(cpu); i < count {
			chosen.Set(cpu)
		}
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.SchedSetaffinity(0, &chosen); err != nil {
		return fmt.Errorf("cannot bind a process to %d of the CPUs: %w", count, err)
	}
	defer func() { _ = unix.SchedSetaffinity(0, &all) }() // the thread had these a moment ago
	return cmd.Start()
}

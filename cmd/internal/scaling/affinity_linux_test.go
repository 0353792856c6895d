package scaling

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestPointGetsOnlyItsCPUs(t *testing.T) {
	allowed, _ := allowedCPUs()
	for _, cpus := range []int{1, len(allowed), len(allowed) + 1} {
		point, err := startProcess(t.Context(), []string{"cat"}, cpus)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := point.ask(request{}); err != nil { // once it echoes, it has started
			t.Fatal(err)
		}
		var set unix.CPUSet
		if err := unix.SchedGetaffinity(point.cmd.Process.Pid, &set); err != nil || set.Count() != min(cpus, len(allowed)) {
			t.Errorf("asked for %d CPUs, got %d, %v", cpus, set.Count(), err)
		}
		environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", point.cmd.Process.Pid))
		if !slices.Contains(strings.Split(string(environment), "\x00"), fmt.Sprint("GOMAXPROCS=", cpus)) {
			t.Errorf("GOMAXPROCS is not %d (%v)", cpus, err)
		}
		if err := point.stop(); err != nil {
			t.Error(err)
		}
		if after, _ := allowedCPUs(); !slices.Equal(after, allowed) {
			t.Errorf("this process had the CPUs %v, and now has %v", allowed, after)
		}
	}
}

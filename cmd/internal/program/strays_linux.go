package program

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// strays are the processes that outlive a run by leaving its process group, as daemons do.
type strays struct {
	// inherited are the children that we had before any run, such as the tee of a shell's > >(tee log).
	inherited []int
}

// adoptStrays makes the orphans among our descendants our children, and not init's.
func adoptStrays() strays {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // where it is refused, strays escape as on other systems
	return strays{inherited: strays{}.children()}
}

// children lists the running programs and the adopted orphans, dead or alive.
func (s strays) children() []int {
	var pids []int
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		list, _ := os.ReadFile(filepath.Join("/proc/self/task", thread.Name(), "children"))
		for word := range strings.FieldsSeq(string(list)) {
			pid, err := strconv.Atoi(word)
			if err == nil && !slices.Contains(s.inherited, pid) {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

// kill ends every child, a generation at a time: their own children pass to us as they die. No run may be under way.
func (s strays) kill() {
	for killed := true; killed; {
		killed = false
		for _, pid := range s.children() {
			if syscall.Kill(pid, syscall.SIGKILL) == nil {
				_, _ = syscall.Wait4(pid, nil, 0, nil)
				killed = true
			}
		}
	}
}

// dieWithParent covers the ends that give us no time to clear up, such as SIGKILL.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

// wasSuspended reports whether a signal has stopped a child, even one that has gone on since.
func wasSuspended(pid int) bool {
	var change unix.Siginfo
	err := unix.Waitid(unix.P_PID, pid, &change, unix.WSTOPPED|unix.WCONTINUED|unix.WNOHANG, nil)
	return err == nil && change.Signo != 0
}

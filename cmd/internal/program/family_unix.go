//go:build unix

package program

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// startFamily starts the command in a session of its own, out of reach of the terminal's Ctrl-C.
// kill ends it and its descendants, but for strays: those that have left its process group.
func startFamily(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	group := -cmd.Process.Pid
	return func() { _ = syscall.Kill(group, syscall.SIGKILL) }, nil // it fails if all have ended
}

func peakBytes(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // it has 32 bits on some systems
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}

// drain takes what the pipe holds without waiting for its end, which a stray may put off for ever.
func (c *capture) drain() {
	_ = c.reader.SetReadDeadline(time.Now())
	<-c.done
	pipe, err := c.reader.SyscallConn()
	if err != nil {
		return
	}
	_ = pipe.Control(func(fd uintptr) {
		const largestPipe = 1 << 20
		var chunk [4096]byte
		for range largestPipe / len(chunk) {
			n, _ := syscall.Read(int(fd), chunk[:]) // os.Pipe made it non-blocking
			if n <= 0 {
				return
			}
			_, _ = c.tail.Write(chunk[:n])
		}
	})
}

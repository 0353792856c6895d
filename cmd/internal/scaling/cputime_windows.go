package scaling

import (
	"time"

	"golang.org/x/sys/windows"
)

// cpuTime returns the CPU time that this process has used.
func cpuTime() time.Duration {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) // it fails only on bad arguments
	const tick = 100 * time.Nanosecond
	return (time.Duration(kernel.HighDateTime+user.HighDateTime)<<32 + time.Duration(kernel.LowDateTime) + time.Duration(user.LowDateTime)) * tick
}

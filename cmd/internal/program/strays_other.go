//go:build !linux

package program

import "syscall"

// strays cannot leave a job on Windows, and cannot be found on the other systems.
type strays struct{}

func adoptStrays() strays      { return strays{} }
func (strays) children() []int { return nil }
func (strays) kill()           {}

func dieWithParent(*syscall.SysProcAttr) {}

func wasSuspended(int) bool { return false }

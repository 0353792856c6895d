package terminal

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes is needed because a Windows console prints escape sequences as text until it is told otherwise.
func enableEscapes(console *os.File) bool {
	handle := windows.Handle(console.Fd())
	var mode uint32
	if windows.GetConsoleMode(handle, &mode) != nil {
		return false
	}
	return windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}

package terminal

import (
	"os/exec"
	"runtime"
	"testing"
)

func TestSafeSpellsOutWhatCouldDriveATerminal(t *testing.T) {
	for text, want := range map[string]string{
		"plain \"한글\" \\ é\n\tnext": "plain \"한글\" \\ é\n\tnext",
		"a\x1b[2Jb\r\a":             `a\x1b[2Jb\r\a`,
		"\u009b31m \xff \u202e":     `\u009b31m \xff \u202e`,
	} {
		if got := Safe(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestACommandIsSafeAndCanBePasted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs a POSIX shell")
	}
	for _, name := range []string{"a\u200cb", "it's\x1b[2J", "\u202e", "\xff\t%s\\", "two\nlines\n", "\u00ad\ufeff$x"} {
		command := Command("printf", "%s", name)
		if got, err := exec.Command("sh", "-c", command).Output(); string(got) != name || Safe(command) != command {
			t.Errorf("%s gave %q, %v", command, got, err)
		}
	}
}

func TestWindowsCommandsUseDoubleQuotes(t *testing.T) {
	got := quoteForWindows([]string{"boardmill", `runs\a`, `my runs\`, "1s,30s", "10%", ""})
	if want := `boardmill runs\a "my runs\\" "1s,30s" 10% ""`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

package trial

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/boardmill/boardmill/cmd/internal/suite"
)

// inputEnding is how the name of an input file ends. Node programs often read dev/stdin, without its first slash.
const inputEnding = `(?:\.txt|\.in|/stdin)\b`

// fileInPlaceOfStdin wants more evidence than an unread stdin, which /dev/stdin and mmap leave too:
// that the program does the same on boards with nothing in common.
func (t *trial) fileInPlaceOfStdin(ctx context.Context) (string, error) {
	first := t.report.First
	if !first.Unread || first.TooSlow {
		return "", nil
	}
	same := true
	err := t.inOrder(ctx, like(first.Board, suite.Opposites(t.Puzzle)), func(a *Attempt) bool {
		same = a.Unread && a.Stdout == first.Stdout && a.Crash == first.Crash
		return same
	})
	if err != nil || !same {
		return "", err
	}
	command := t.CommandLine[slices.Index(t.CommandLine, "--")+1:]
	// A program that cannot start, or that overflows its stack, does the same on every board too. So a crash must name the file.
	switch missing := missingFile(first.Stderr.Text, command); {
	case first.Crash == "":
		return cmp.Or(missing, fileNamedBy(command), "input.txt"), nil
	case first.Stderr.Text == "":
		return fileNamedBy(command), nil
	default:
		return missing, nil
	}
}

// missingFile finds the name in a complaint such as Python's, Node's or Java's.
func missingFile(stderr string, command []string) string {
	complaint := regexp.MustCompile(`(?i).*(?:no such file|FileNotFound|NoSuchFile).*`)
	name := regexp.MustCompile(`'([^'\n]*` + inputEnding + `)'|(\S*` + inputEnding + `)`)
	match := name.FindStringSubmatch(strings.Join(complaint.FindAllString(stderr, -1), "\n"))
	if match == nil {
		return ""
	}
	file := match[1] + match[2]
	if slices.ContainsFunc(command, func(word string) bool { return filepath.Base(word) == filepath.Base(file) }) {
		return "" // the command itself is at fault
	}
	return file
}

// fileNamedBy finds a name among the strings of the script or the compiled program: the command's last file.
func fileNamedBy(command []string) string {
	const largestProgram = 16 << 20
	quoted := regexp.MustCompile(`["'\x00]([\pL\d_./-]+` + inputEnding + `)`)
	for _, word := range slices.Backward(command) {
		if info, err := os.Stat(word); err != nil || !info.Mode().IsRegular() || info.Size() > largestProgram {
			continue
		}
		text, _ := os.ReadFile(word) // what cannot be read names nothing
		for _, match := range quoted.FindAllSubmatch(text, -1) {
			if name := string(match[1]); filepath.IsLocal(name) && !strings.Contains(name, "out") {
				return name
			}
		}
		break
	}
	return ""
}

// stdinHint gives our own command line with the program wrapped in a shell that saves each board as that file.
func stdinHint(file string, commandLine []string) string {
	hint := fmt.Sprintf("The program seems not to read stdin, as the judge wants, but a file such as %s:\n"+
		"it did the same on other boards. If it takes a path, give it {} as an argument.", visible(file))
	dash := slices.Index(commandLine, "--")
	if _, err := exec.LookPath("sh"); err != nil || dash < 0 {
		return hint
	}
	script := "cat > " + shellescape.Quote(file) + ` && exec "$@"`
	if folder := filepath.Dir(file); folder != "." {
		script = "mkdir -p " + shellescape.Quote(folder) + " && " + script
	}
	wrapper := []string{"--workers", "1", "--", "sh", "-c", script, "sh"}
	wrapped := shellescape.QuoteCommand(slices.Concat(commandLine[:dash], wrapper, commandLine[dash+1:]))
	return hint + "\nThis tests it as it is, and overwrites that file with each board:\n\n  " + visible(wrapped)
}

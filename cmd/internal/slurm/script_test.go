//go:build unix

package slurm

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/boardmill/boardmill/solver"
)

// fakeProgram records its arguments, and on TERM saves until a file named saved appears.
const fakeProgram = `#!/bin/sh
printf '%s\n' "$GOMAXPROCS" "$@" >arguments
trap 'echo saving; until [ -e saved ]; do sleep 0.01; done; exit "$STATUS"' TERM
echo working
while [ -e arguments ]; do sleep 0.01; done
`

const fakeScontrol = `#!/bin/sh
echo "$@" >scontrol.called
`

// runTask runs task 2 of 4 in a new folder, sends it signals, and returns the folder and the exit code.
func runTask(t *testing.T, job Job, programStatus string, signals ...syscall.Signal) (dir string, code int) {
	t.Helper()
	if _, err := os.Stat("/bin/bash"); err != nil {
		t.Skip("the batch script needs bash")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir = t.TempDir()
	job.Program, job.Tasks = filepath.Join(dir, "it's \\ $a\n`program`"), 4
	script, err := job.Script()
	must(err)
	must(os.WriteFile(job.Program, []byte(fakeProgram), 0o777))
	must(os.WriteFile(filepath.Join(dir, "scontrol"), []byte(fakeScontrol), 0o777))
	task := exec.Command("/bin/bash", "-c", "sleep() { command sleep 0.01; }\n"+script)
	task.Dir = dir
	task.Env = []string{"PATH=" + dir + ":" + os.Getenv("PATH"), "STATUS=" + programStatus, "SLURM_ARRAY_JOB_ID=77", "SLURM_ARRAY_TASK_ID=2", "SLURM_CPUS_ON_NODE=6"}
	stdout, err := task.StdoutPipe()
	must(err)
	must(task.Start())
	lines := bufio.NewScanner(stdout)
	for i, signal := range signals {
		for awaited := []string{"working", "saving"}[i]; lines.Scan() && lines.Text() != awaited; {
		}
		must(task.Process.Signal(signal))
	}
	must(os.WriteFile(filepath.Join(dir, "saved"), nil, 0o666))
	_ = task.Wait() // the code tells
	return dir, task.ProcessState.ExitCode()
}

func TestScriptRequeuesOnlyAtTheTimeLimit(t *testing.T) {
	const warn, cancel = syscall.SIGUSR1, syscall.SIGTERM
	for name, c := range map[string]struct {
		signals  []syscall.Signal
		status   string
		code     int
		scontrol string
	}{
		"near the limit":          {[]syscall.Signal{warn}, "143", 143, "requeue 77_2\n"},
		"cancelled":               {[]syscall.Signal{cancel}, "143", 143, ""},
		"cancelled while saving":  {[]syscall.Signal{warn, cancel}, "143", 143, ""},
		"done as it is warned":    {[]syscall.Signal{warn}, "0", 0, ""},
		"stalled or cannot write": {[]syscall.Signal{warn}, "1", 1, ""},
	} {
		dir, code := runTask(t, Job{Dir: "/run"}, c.status, c.signals...)
		if called, _ := os.ReadFile(filepath.Join(dir, "scontrol.called")); code != c.code || string(called) != c.scontrol {
			t.Errorf("%s: exit %d and scontrol %q, want %d and %q", name, code, called, c.code, c.scontrol)
		}
	}
}

func TestScriptPassesTextAsText(t *testing.T) {
	const run = "/a b/it's \"$HOME\" `id`; 100%"
	for workers, want := range map[int]string{0: "6", 3: "3"} {
		dir, _ := runTask(t, Job{Dir: run, Workers: workers, ResumeFlags: []string{"--memory", "2 GiB"}}, "0", syscall.SIGTERM)
		got, err := os.ReadFile(filepath.Join(dir, "arguments"))
		if string(got) != "6\nresume\n"+run+"\n--memory\n2 GiB\n--shard\n2/4\n--workers\n"+want+"\n--slurm-task\n" {
			t.Errorf("got %q, %v", got, err)
		}
	}
	script, err := (&Job{Dir: run, Tasks: 1}).Script()
	if !strings.Contains(script, "\n#SBATCH --output=\"/a b/it's \\\"$HOME\\\" `id`; 100%%/logs/%A_%a.log\"\n") {
		t.Errorf("got %s, %v", script, err)
	}
}

func TestScriptRefusesWhatSlurmWouldMisread(t *testing.T) {
	for _, job := range []Job{
		{Dir: `/back\slash`}, {Dir: "/new\nline"}, {Tasks: maxTasks + 1},
		{SbatchArgs: []string{"other.sh"}}, {SbatchArgs: []string{"-c", "4", "other.sh"}}, {SbatchArgs: []string{"--time=5", "other.sh"}},
		{SbatchArgs: []string{"--wrap=true"}}, {SbatchArgs: []string{"--comment=two\nlines"}},
	} {
		if _, err := job.Script(); !errors.As(err, new(*solver.InputError)) {
			t.Errorf("%+v: got %v, want an input error", job, err)
		}
	}
}

// Package slurm runs a run as a Slurm job array, one shard a task.
package slurm

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"strings"
	"text/template"
	"unicode"

	"al.essio.dev/pkg/shellescape"
	"github.com/boardmill/boardmill/solver"
)

const (
	logsFolder = "logs"
	maxTasks   = 100_000 // the most shards that a run can have
)

//go:embed job.sh.tmpl
var scriptTemplate string

// Job is a job array that finishes a run.
type Job struct {
	Program     string   // boardmill's absolute path
	Dir         string   // the run's absolute path
	Tasks       int      // from 1
	Workers     int      // for each task; 0 for as many as it has CPUs
	ResumeFlags []string // further arguments of resume
	Retry       bool
	Retried     []int    // the shards that leave the retry out
	SbatchArgs  []string // these outrank the script's directives
}

// Logs returns the folder of the tasks' logs.
func (j *Job) Logs() string { return filepath.Join(j.Dir, logsFolder) }

// Script returns the batch script, or a *solver.InputError for a job that Slurm cannot take.
func (j *Job) Script() (string, error) {
	if err := j.check(); err != nil {
		return "", err
	}
	var script strings.Builder
	err := template.Must(template.New("job").Parse(scriptTemplate)).Execute(&script, map[string]any{
		"Tasks":    j.Tasks,
		"LastTask": j.Tasks - 1,
		"Workers":  j.Workers,
		"Retry":    j.Retry,
		"Retried":  j.Retried,
		// sbatch reads this line, not the shell: $ is plain, and % starts a pattern.
		"Log":    `"` + strings.NewReplacer(`"`, `\"`, "%", "%%").Replace(j.Logs()) + `/%A_%a.log"`,
		"Sbatch": shellescape.QuoteCommand(append([]string{"sbatch"}, j.SbatchArgs...)),
		"Resume": shellescape.QuoteCommand(append([]string{j.Program, "resume", j.Dir}, j.ResumeFlags...)),
	})
	return script.String(), err
}

func (j *Job) check() error {
	if j.Tasks > maxTasks {
		return &solver.InputError{Place: "--tasks", Cause: fmt.Sprintf("found %d, expected at most %d", j.Tasks, maxTasks)}
	}
	// A backslash turns Slurm's file name patterns off, and a directive is one line.
	if strings.Contains(j.Dir, `\`) || strings.ContainsFunc(j.Dir, unicode.IsControl) {
		return &solver.InputError{Place: "-o", Cause: fmt.Sprintf("found %q, but Slurm cannot keep logs under a path "+
			"with a backslash, a newline or another control character; choose another folder", j.Dir)}
	}
	_, err := j.shardsRun()
	return err
}

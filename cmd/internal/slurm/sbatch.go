package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// Detect returns an error unless this machine has an sbatch that belongs to a cluster.
func Detect(ctx context.Context) error {
	// Even --version needs a cluster's configuration.
	output, err := exec.CommandContext(ctx, "sbatch", "--version").CombinedOutput()
	switch {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("found no Slurm here: sbatch is not on the PATH")
	}
	if text := strings.TrimSpace(string(output)); text != "" {
		err = errors.New(text[strings.LastIndexByte(text, '\n')+1:])
	}
	return fmt.Errorf("found no working Slurm here: %w", err)
}

// Submit hands the job's script to sbatch, and passes on what that prints. The run must exist.
func (j *Job) Submit(ctx context.Context, script string, stdout, stderr io.Writer) (Receipt, error) {
	if err := os.MkdirAll(j.Logs(), 0o777); err != nil { // without it a task fails, and leaves no word
		return Receipt{}, err
	}
	var said strings.Builder
	sbatch := exec.CommandContext(ctx, "sbatch", j.SbatchArgs...)
	sbatch.Stdin, sbatch.Stdout, sbatch.Stderr = strings.NewReader(script), io.MultiWriter(&said, stdout), stderr
	if err := sbatch.Run(); err != nil {
		return Receipt{}, cmp.Or(ctx.Err(), fmt.Errorf("sbatch failed: %w", err))
	}
	return parseReceipt(said.String()), nil
}

// Receipt names a submitted job.
type Receipt struct {
	ID            string   // empty if sbatch names none, as with --test-only
	Queue, Cancel []string // the words of the commands that list its tasks, and end it
}

// parseReceipt reads "Submitted batch job 42 on cluster other", or under --parsable "42;other".
func parseReceipt(said string) Receipt {
	match := regexp.MustCompile(`(?m)^(?:Submitted batch job )?(\d+)(?:(?: on cluster |;)(\S+))?\s*$`).FindStringSubmatch(said)
	if match == nil {
		return Receipt{}
	}
	id, cluster := match[1], match[2]
	if cluster == "" {
		return Receipt{id, []string{"squeue", "-j", id}, []string{"scancel", id}}
	}
	return Receipt{id, []string{"squeue", "-M", cluster, "-j", id}, []string{"scancel", "-M", cluster, id}}
}

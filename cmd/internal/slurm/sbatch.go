package slurm

import (
	"bytes"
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

// Submit hands the job, whose run must exist, to sbatch and passes on what that prints.
// The id is empty if sbatch names none, as with --test-only.
func (j *Job) Submit(ctx context.Context, stdout, stderr io.Writer) (id string, err error) {
	script, err := j.Script()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(j.Logs(), 0o777); err != nil { // without it a task fails, and leaves no word
		return "", err
	}
	var said bytes.Buffer
	sbatch := exec.CommandContext(ctx, "sbatch", j.SbatchArgs...)
	sbatch.Stdin, sbatch.Stdout, sbatch.Stderr = strings.NewReader(script), io.MultiWriter(&said, stdout), stderr
	if err := sbatch.Run(); ctx.Err() != nil {
		return "", ctx.Err()
	} else if err != nil {
		return "", fmt.Errorf("sbatch failed: %w", err)
	}
	if match := regexp.MustCompile(`(?m)^(?:Submitted batch job )?(\d+)`).FindSubmatch(said.Bytes()); match != nil {
		id = string(match[1])
	}
	return id, nil
}

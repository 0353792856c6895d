// Package disk changes files so that at every instant, power cuts included, each is its old or its new self.
package disk

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Replace durably writes the file at path, by way of temp.
func Replace(path, temp string, write func(io.Writer) error) error {
	return steps{createFile, Rename, SyncFolder}.write(path, temp, write)
}

// Create is Replace for a file that must be new. Its error matches fs.ErrExist if the file is not.
func Create(path, temp string, write func(io.Writer) error) error {
	return steps{createFile, renameExclusively, SyncFolder}.write(path, temp, write)
}

// Draft writes a file, and its folder, where nobody looks yet. SyncTree makes it durable.
func Draft(path string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := errors.Join(write(&content), os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
		return err
	}
	return os.WriteFile(path, content.Bytes(), 0o666)
}

// steps are those of writing a file. Tests make each of them fail.
type steps struct {
	create     func(path string) (syncedFile, error)
	rename     func(from, to string) error
	syncFolder func(path string) error
}

type syncedFile interface {
	io.WriteCloser
	Sync() error
}

func createFile(path string) (syncedFile, error) { return os.Create(path) }

func (s steps) write(path, temp string, write func(io.Writer) error) error {
	file, err := s.create(temp)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = s.rename(temp, path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp))
	}
	return s.syncFolder(filepath.Dir(path))
}

// Rename is os.Rename, and waits for a reader that is in the way.
func Rename(from, to string) error {
	return RetryWhileBusy(func() error { return os.Rename(from, to) })
}

// renameExclusively asks for a link, which the file server itself refuses if the name is taken.
// A file system without links gets a look and a rename.
func renameExclusively(from, to string) error {
	linkErr := os.Link(from, to)
	if linkErr == nil {
		return os.Remove(from)
	}
	_, lookErr := os.Lstat(to)
	if lookErr == nil || errors.Is(linkErr, fs.ErrExist) {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}

// RetryWhileBusy repeats a call for some seconds, while it fails because a file is read and replaced at once.
func RetryWhileBusy(try func() error) error {
	for wait := time.Millisecond; ; wait *= 2 {
		err := try()
		if !isBusy(err) || wait > 5*time.Second {
			return err
		}
		time.Sleep(wait)
	}
}

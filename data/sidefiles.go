package data

// Saved searches, retries and the history are files beside the rows, in folders that a run has only once it needs them.

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// listNumbered returns the ids in the names of a folder's files, rising.
func (r *Run) listNumbered(folder, nameFormat string) (ids []int64, err error) {
	entries, err := r.listOptional(folder)
	for _, entry := range entries {
		var id int64
		_, scanErr := fmt.Sscanf(entry.Name(), nameFormat, &id)
		if scanErr == nil && entry.Name() == fmt.Sprintf(nameFormat, id) {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// listOptional finds nothing where the folder is missing, or a file of the user's has its name.
func (r *Run) listOptional(folder string) ([]fs.DirEntry, error) {
	path := filepath.Join(r.Dir, folder)
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) || isNoFolder(path) {
		return nil, nil
	}
	return entries, err
}

func (w *Writer) replaceBytes(name string, chunks ...[]byte) error {
	return w.replaceFile(name, func(file io.Writer) error {
		for _, chunk := range chunks {
			if _, err := file.Write(chunk); err != nil {
				return err
			}
		}
		return nil
	})
}

func (w *Writer) replaceJSON(name string, value any) error {
	return w.replaceFile(name, func(file io.Writer) error { return json.NewEncoder(file).Encode(value) })
}

// readJSON reports whether a file of the run is there, and fits value.
func (r *Run) readJSON(name string, value any) bool {
	text, err := readAll(filepath.Join(r.Dir, name), nil)
	return err == nil && json.Unmarshal(text, value) == nil
}

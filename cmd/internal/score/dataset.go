package score

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/solver"
	"github.com/parquet-go/parquet-go"
)

// Dataset holds what scoring needs of a dataset that was exported as prompts.
type Dataset struct {
	path      string
	by        []string
	questions map[string]question // by uid
}

type question struct {
	truth string
	key   []any // its values of the fields in by
}

// Open reads a dataset's folder, or one of its Parquet files, and groups its questions by the named fields.
// A question that stands in several rows takes the fields of the first.
func Open(ctx context.Context, path string, by []string) (*Dataset, error) {
	files, err := filesOf(path)
	if err != nil {
		return nil, err
	}
	d := &Dataset{path: path, by: by, questions: map[string]question{}}
	for _, file := range files {
		err := d.readFile(ctx, file)
		_, explained := errors.AsType[*solver.InputError](err)
		if err != nil && !explained && ctx.Err() == nil {
			cause := fmt.Sprintf("cannot be read as Parquet (%v), %s", err, expectedDataset)
			err = &solver.InputError{Place: file, Cause: cause}
		}
		if err != nil {
			return nil, err
		}
	}
	return d, nil
}

const expectedDataset = "expected a dataset from export --format prompts"

var neededColumns = []string{"uid", "ground_truth"}

func filesOf(path string) (files []string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, &solver.InputError{Place: path, Cause: "no such folder or file, " + expectedDataset}
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	for _, folder := range []string{filepath.Join(path, "data"), path} {
		entries, _ := os.ReadDir(folder) // a folder that is not there has no files
		for _, entry := range entries {
			if name := entry.Name(); strings.HasSuffix(name, ".parquet") && name[0] != '.' && !entry.IsDir() {
				files = append(files, filepath.Join(folder, name))
			}
		}
		if files != nil {
			return files, nil
		}
	}
	return nil, &solver.InputError{Place: path, Cause: "found no data/*.parquet, " + expectedDataset}
}

func (d *Dataset) readFile(ctx context.Context, path string) (err error) {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() {
		if cause := recover(); cause != nil { // parquet-go panics on some malformed files
			err = fmt.Errorf("%v", cause)
		}
		_ = file.Close() // it was only read
	}()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	content, err := parquet.OpenFile(file, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return err
	}
	t := &table{columns: singleColumns(content.Schema())}
	for _, name := range neededColumns {
		if !t.has(name) {
			return &solver.InputError{Place: path, Cause: fmt.Sprintf("found no column %s, %s", name, expectedDataset)}
		}
	}
	for _, rows := range content.RowGroups() {
		t.rows = rows
		if err := d.readRows(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

func (d *Dataset) readRows(ctx context.Context, t *table) error {
	columns, err := t.fields(ctx, slices.Concat(neededColumns, d.by)...)
	if err != nil {
		return err
	}
	for row, value := range columns["uid"] {
		uid := fmt.Sprint(value)
		if _, repeated := d.questions[uid]; repeated {
			continue
		}
		key := make([]any, len(d.by))
		for i, name := range d.by {
			key[i] = columns[name][row]
		}
		d.questions[uid] = question{truth: fmt.Sprint(columns["ground_truth"][row]), key: key}
	}
	return nil
}

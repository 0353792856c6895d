package data

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/data/internal/disk"
	"github.com/boardmill/boardmill/data/internal/litter"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// Run is a run folder, open for reading. It is safe for concurrent use, also while the run is being written.
type Run struct {
	Dir      string
	Manifest Manifest
	// FormatVersion is that of the folder. A princess run of version 1 stores no estimates; Merge gives one that does.
	FormatVersion int

	spans    []span
	identity string
	parts    []Part
	decoders sync.Pool
	typing   sync.Once
	typed    map[string][]gen.Value
	naming   sync.Once
	names    []string
	imported atomic.Pointer[importedFile] // the one opened last, which the next part is likely to be in
}

// DamageError names a file of a run that cannot be trusted.
type DamageError struct {
	Path  string
	Cause error
	Run   string // the run's folder, if the file is a part that a retry would rebuild
}

func (e *DamageError) Error() string { return fmt.Sprintf("%s is damaged: %v", e.Path, e.Cause) }

// Unwrap returns the cause.
func (e *DamageError) Unwrap() error { return e.Cause }

// Open reads a run's manifest and lists its parts. It takes no lock.
func Open(dir string) (*Run, error) {
	dir, err := resolve(dir)
	if err != nil {
		return nil, err
	}
	// Parts are listed first: a writer extends the manifest before it adds a part.
	entries, listErr := os.ReadDir(filepath.Join(dir, resultsFolder))
	manifest, err := readManifest(dir)
	if _, statErr := os.Stat(dir); errors.Is(statErr, fs.ErrNotExist) || isNoFolder(dir) {
		return nil, &solver.InputError{Place: dir, Cause: "no such folder"}
	}
	switch {
	case errors.Is(err, errNoManifest) && listErr != nil:
		return nil, &solver.InputError{Place: dir, Cause: "not a run folder: it has no " + manifestFile}
	case errors.Is(err, errNoManifest):
		return nil, lostManifest(dir)
	case err != nil:
		return nil, err
	case listErr != nil && !errors.Is(listErr, fs.ErrNotExist):
		return nil, listErr
	}
	run := newRun(dir, manifest)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || litter.Is(entry.Name()) {
			continue
		}
		first, ok := parsePartName(entry.Name())
		part, planned := run.PartOf(first)
		if !ok || !planned || part.First != first {
			return nil, strayFile(dir, entry.Name())
		}
		run.parts = append(run.parts, part)
	}
	run.parts = slices.Compact(run.parts) // a listing can show a file twice while it is replaced
	return run, nil
}

func newRun(dir string, manifest *storedManifest) *Run {
	return &Run{
		Dir: dir, Manifest: manifest.Manifest, FormatVersion: manifest.FormatVersion,
		spans: manifest.Spans, identity: manifest.identity(),
	}
}

// typedFlags returns, by flag, its value in each setting.
func (r *Run) typedFlags() map[string][]gen.Value {
	r.typing.Do(func() { r.typed = gen.Typed(r.Manifest.Flags, r.Manifest.Settings) })
	return r.typed
}

// settingNames returns each setting as text.
func (r *Run) settingNames() []string {
	r.naming.Do(func() {
		for i := range r.Manifest.Settings {
			r.names = append(r.names, r.Manifest.Settings[i].String())
		}
	})
	return r.names
}

// Parts returns the parts that had a file when the run was opened, in order. They may be incomplete.
func (r *Run) Parts() []Part { return slices.Clone(r.parts) }

// PartOf returns the part that an id belongs to, or false if the run has no such id.
func (r *Run) PartOf(id int64) (Part, bool) {
	if id < 0 || id >= r.Manifest.Planned() {
		return Part{}, false
	}
	return partOf(r.spans, id), true
}

// Path returns the path of a part's file.
func (r *Run) Path(part Part) string { return filepath.Join(r.Dir, resultsFolder, part.fileName()) }

func (r *Run) schema() []columnar.Field { return schemaOf(r.Manifest.Puzzle, r.FormatVersion) }

func (r *Run) label(part Part) string {
	label := fmt.Sprintf("%s %d-%d", r.identity, part.First, part.End)
	if r.FormatVersion > 1 {
		label += fmt.Sprintf(" format %d", r.FormatVersion)
	}
	return label
}

// Read passes a part's rows to visit, a batch at a time, in order of id. The rows, their Cells and
// their Facings are valid only during the call. A part without a file has no rows; a bad one gives a *DamageError.
func (r *Run) Read(part Part, detail Detail, visit func([]Row) error) error {
	path := r.Path(part)
	damaged := func(cause error) error { return &DamageError{Path: path, Cause: cause, Run: r.Dir} }
	d := r.decoder()
	defer r.decoders.Put(d)
	d.detail = detail
	var err error
	if d.content, err = readAll(path, d.content); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	file, err := columnar.Open(d.content, r.schema(), r.label(part))
	if err != nil {
		return damaged(err)
	}
	ids := part // that the next rows may have
	for group := range file.Groups() {
		if err := d.load(file, group); err != nil {
			return damaged(err)
		}
		for first := 0; first < file.Rows(group); first += cachedRows {
			rows, err := d.decode(first, min(first+cachedRows, file.Rows(group)), ids)
			if err != nil {
				return damaged(err)
			}
			ids.First = rows[len(rows)-1].ID + 1
			if err := visit(rows); err != nil {
				return err
			}
		}
	}
	return nil
}

// Rows yields every stored row in order of id, or an error and then no more. A row is valid until the next one.
func (r *Run) Rows() iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		stopped := errors.New("stopped")
		for _, part := range r.parts {
			err := r.Read(part, Everything, func(rows []Row) error {
				for i := range rows {
					if !yield(&rows[i], nil) {
						return stopped
					}
				}
				return nil
			})
			if err != nil {
				if !errors.Is(err, stopped) {
					yield(nil, err)
				}
				return
			}
		}
	}
}

// ErrNotStored is matched by the error of Row for a board that has no result yet.
var ErrNotStored = errors.New("not solved yet")

// Row returns the stored row with an id, for the caller to keep. An id that the run does not plan gives a *solver.InputError.
func (r *Run) Row(id int64) (*Row, error) {
	part, planned := r.PartOf(id)
	if !planned {
		return nil, &solver.InputError{Place: r.Dir, Cause: fmt.Sprintf(
			"found the id %d, expected 0 to %d", id, r.Manifest.Planned()-1)}
	}
	var kept *Row
	err := r.Read(part, Everything, func(rows []Row) error {
		for _, row := range rowsWithin(rows, Part{id, id + 1}) {
			kept = new(row.clone())
		}
		return nil
	})
	if err != nil {
		return nil, err
	} else if kept == nil {
		return nil, fmt.Errorf("board %d is %w", id, ErrNotStored)
	}
	return kept, nil
}

// Load returns a part's stored rows in order of id, for the caller to keep.
func (r *Run) Load(part Part) (kept []Row, err error) {
	err = r.Read(part, Everything, func(rows []Row) error {
		for i := range rows {
			kept = append(kept, rows[i].clone())
		}
		return nil
	})
	return kept, err
}

// clone returns a row that shares no memory with the decoder's.
func (r *Row) clone() Row {
	row, text := *r, slices.Concat(r.Cells, r.Facings)
	row.Cells, row.Facings = slices.Clip(text[:len(r.Cells)]), text[len(r.Cells):]
	return row
}

// readAll reads a file into buffer. A checkpoint that replaces the file meanwhile does no harm.
func readAll(path string, buffer []byte) ([]byte, error) {
	content := bytes.NewBuffer(buffer[:0])
	err := disk.RetryWhileBusy(func() error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		content.Reset()
		if info, err := file.Stat(); err == nil {
			content.Grow(int(info.Size()) + bytes.MinRead)
		}
		_, err = content.ReadFrom(file)
		return errors.Join(err, file.Close())
	})
	return content.Bytes(), err
}

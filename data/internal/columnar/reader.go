package columnar

import (
	"bytes"
	"fmt"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// maxGroupRows bounds the rows of a group, and with them what a forged footer can make a reader allocate.
const maxGroupRows = 1 << 20

// File is a file from WriteFile whose checksum, label and schema are right.
type File struct {
	content []byte
	groups  []format.RowGroup
}

// Open checks a file's content, which must not change while the File is in use.
func Open(content []byte, fields []Field, label string) (_ *File, err error) {
	defer recoverTo(&err)
	file, err := openChecked(content)
	if err != nil {
		return nil, err
	}
	if found, _ := file.Lookup(labelKey); found != label {
		return nil, fmt.Errorf("it belongs elsewhere: its label is %q, expected %q", found, label)
	}
	schema := file.Metadata().Schema[1:]
	if len(schema) != len(fields) {
		return nil, fmt.Errorf("it has %d columns, expected %d", len(schema), len(fields))
	}
	for i, field := range fields {
		if name, kind := schema[i].Name, schema[i].Type.V; name != field.Name || kind != field.Type {
			return nil, fmt.Errorf("column %d is %s %v, expected %s %v", i+1, name, kind, field.Name, field.Type)
		}
	}
	for _, group := range file.Metadata().RowGroups {
		if group.NumRows < 1 || group.NumRows > maxGroupRows {
			return nil, fmt.Errorf("it has a group of %d rows", group.NumRows)
		}
	}
	return &File{content, file.Metadata().RowGroups}, nil
}

// recoverTo turns a panic into an error. A file that is malformed, though its checksum is right, can cause one.
func recoverTo(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("it is malformed: %v", cause)
	}
}

// Groups returns the number of row groups.
func (f *File) Groups() int { return len(f.groups) }

// Rows returns the number of rows in a group.
func (f *File) Rows(group int) int { return int(f.groups[group].NumRows) }

// Read decodes a column of a group. A column past the file's last is null.
func (f *File) Read(group, column int, into *Column) (err error) {
	defer recoverTo(&err)
	if column >= len(f.groups[group].Columns) {
		into.fill(f.Rows(group), Null)
		return nil
	}
	if err := into.decode(f.content, &f.groups[group].Columns[column].MetaData, f.Rows(group)); err != nil {
		return fmt.Errorf("column %d cannot be read: %s", column+1, err.Error()) // not wrapped: it may be io.EOF
	}
	return nil
}

// Label returns the label of a file whose checksum is right, and its number of rows.
func Label(content []byte) (label string, rows int64, err error) {
	defer recoverTo(&err)
	file, err := openChecked(content)
	if err != nil {
		return "", 0, err
	}
	label, _ = file.Lookup(labelKey)
	return label, file.NumRows(), nil
}

// openChecked parses nothing before the checksum has passed.
func openChecked(content []byte) (*parquet.File, error) {
	if err := verifyChecksum(content); err != nil {
		return nil, err
	}
	size := int64(len(content))
	return parquet.OpenFile(bytes.NewReader(content), size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
}

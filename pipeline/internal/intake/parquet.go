package intake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/boardmill/boardmill/solver"
)

// readCopy reads Parquet from a temporary file that write fills.
func (in *intake) readCopy(name string, write func(io.Writer) error) error {
	file, err := os.CreateTemp("", "boardmill-*.parquet")
	if err != nil {
		return readError(name, err)
	}
	defer func() { _ = os.Remove(file.Name()) }()
	defer func() { _ = file.Close() }()
	if err := write(file); err != nil {
		return err
	}
	return in.readParquet(name, file)
}

func (in *intake) readParquet(name string, file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return readError(name, err)
	}
	t := &parquetTable{name: name, source: file, partition: in.partition}
	if err := t.guard(func() error { return t.open(info.Size()) }); err != nil {
		return err
	}
	if t.needsCopy() {
		return in.readCopy(name, func(file io.Writer) error {
			return t.guard(func() error { return t.writeUnpacked(in.ctx, file) })
		})
	}
	return in.emitInOrder(name, len(t.rowsBefore), func(ctx context.Context, group int, out *batcher) error {
		return t.guard(func() error { return t.readGroup(ctx, group, out) })
	})
}

type parquetTable struct {
	name      string
	source    io.ReaderAt
	partition record

	file         *parquet.File
	fields       [columnCount]*parquet.Column // those that hold the values; nil where absent
	rowsBefore   []int64                      // each row group
	longestValue int64                        // in bytes, that any of its boards needs
}

// guard turns the library's panics on a damaged file into errors.
func (t *parquetTable) guard(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = t.fault(fmt.Errorf("%v", cause))
		}
	}()
	return step()
}

// fault blames the file for an error in reading it.
func (t *parquetTable) fault(cause error) error {
	switch {
	case errors.Is(cause, context.Canceled), errors.Is(cause, context.DeadlineExceeded):
		return cause
	case errors.Is(cause, errLongValue):
		return fault(t.name, "%v", cause)
	}
	return fault(t.name, "found damage (%.200s), expected a whole Parquet file", cause.Error())
}

func (t *parquetTable) open(size int64) (err error) {
	if err := checkFooter(t.source, size); err != nil {
		return t.fault(err)
	}
	t.file, err = parquet.OpenFile(t.source, size, parquet.SkipBloomFilters(true), parquet.SkipPageIndex(true))
	if err != nil {
		return t.fault(err)
	}
	if err := t.findFields(); err != nil {
		return fault(t.name, "%v", err)
	}
	const bytesPerCell = 32 // with any separators and indents
	t.longestValue = min(maxRecord, bytesPerCell*t.greatestSide(heightColumn)*t.greatestSide(widthColumn))
	var rows int64
	for _, group := range t.file.Metadata().RowGroups {
		t.rowsBefore = append(t.rowsBefore, rows)
		rows += group.NumRows
		for _, field := range t.fields {
			if field == nil {
				continue
			}
			if err := t.checkChunk(&group.Columns[field.Index()].MetaData, field, group.NumRows, size); err != nil {
				return err
			}
		}
	}
	if rows != t.file.NumRows() {
		return t.fault(errors.New("row counts differ"))
	}
	return nil
}

func (t *parquetTable) checkChunk(chunk *format.ColumnMetaData, field *parquet.Column, rows, fileSize int64) error {
	const mostCells = solver.MaxSide * solver.MaxSide
	isList := field.MaxRepetitionLevel() > 0
	switch {
	case rows < 0, chunk.TotalCompressedSize > fileSize, chunk.NumValues < rows, chunk.NumValues > rows && !isList:
		return t.fault(errors.New("a column does not fit its rows"))
	case chunk.NumValues > rows*mostCells:
		return fault(t.name, "found a list of over %d cells, expected a board of at most that many", mostCells)
	case chunk.Codec == format.LZO:
		return fault(t.name, "found LZO compression, expected another, such as zstd")
	}
	return nil
}

func (t *parquetTable) findFields() error {
	fields := t.file.Root().Columns()
	headings := make([]string, len(fields))
	for i, field := range fields {
		headings[i] = field.Name()
	}
	positions, err := findColumns(headings, &t.partition)
	if err != nil {
		return err
	}
	for column, at := range positions {
		if at == absent {
			continue
		}
		field := fields[at]
		for len(field.Columns()) == 1 { // down through the levels of a list
			field = field.Columns()[0]
		}
		if !field.Leaf() || field.MaxRepetitionLevel() > 0 && column != boardColumn {
			return fmt.Errorf("found lists or records in column %s, expected one value in each row", columnNames[column])
		}
		t.fields[column] = field
	}
	return nil
}

// wantedChunks returns the chunks of some row groups that hold the fields.
func (t *parquetTable) wantedChunks(groups ...format.RowGroup) (chunks []*format.ColumnMetaData) {
	for _, group := range groups {
		for _, field := range t.fields {
			if field != nil {
				chunks = append(chunks, &group.Columns[field.Index()].MetaData)
			}
		}
	}
	return chunks
}

// readGroup reads the wanted columns of a row group side by side.
func (t *parquetTable) readGroup(ctx context.Context, index int, out *batcher) error {
	for _, chunk := range t.wantedChunks(t.file.Metadata().RowGroups[index]) {
		if err := t.checkPages(ctx, chunk); err != nil {
			return t.fault(err)
		}
	}
	group, row := t.file.RowGroups()[index], t.partition
	var columns []*parquetColumn
	for i, field := range t.fields {
		if field != nil {
			column := openColumn(ctx, i, field, group)
			defer column.close()
			columns, row[i] = append(columns, column), value{}
		}
	}
	for place := range group.NumRows() {
		for _, column := range columns {
			if err := column.read(&row[column.index]); err != nil {
				return t.fault(fmt.Errorf("column %s: %w", columnNames[column.index], err))
			}
		}
		if err := out.addRecord(t.rowsBefore[index]+place+1, &row); err != nil {
			return err
		}
	}
	for _, column := range columns {
		if !errors.Is(column.fill(), io.EOF) {
			return t.fault(cmp.Or(ctx.Err(), errors.New("more values than rows")))
		}
	}
	return nil
}

package intake

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/boardmill/boardmill/solver"
)

// This file finds what would make the Parquet library run out of memory, which cannot be recovered from.

// checkFooter skips through the footer, since the library allocates whatever length it or a list in it claims.
func checkFooter(file io.ReaderAt, size int64) error {
	var tail [8]byte
	end := size - int64(len(tail))
	_, err := file.ReadAt(tail[:], end)
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	if err != nil || length > end || string(tail[4:]) != parquetMagic {
		return errors.New("no footer")
	}
	footer := bufio.NewReader(io.NewSectionReader(file, end-length, length))
	return thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(footer)).Decode(&struct{}{})
}

// checkPages walks a column's pages, since the library trusts the sizes in their headers
// and answers a bad LZ4 block by doubling its buffer for ever.
func (t *parquetTable) checkPages(ctx context.Context, chunk *format.ColumnMetaData) error {
	var unpacked []byte
	return t.eachPage(ctx, chunk, func(header *format.PageHeader, content []byte) (err error) {
		if chunk.Codec == format.Lz4Raw {
			unpacked, err = unpackPage(unpacked, header, content, chunk.Codec)
		}
		return err
	})
}

type pageVisitor func(header *format.PageHeader, content []byte) error

// eachPage visits the pages of a column whose sizes are sound. Their content is valid during the call.
func (t *parquetTable) eachPage(ctx context.Context, chunk *format.ColumnMetaData, visit pageVisitor) error {
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		start = chunk.DictionaryPageOffset
	}
	pages := bufio.NewReader(io.NewSectionReader(t.source, start, chunk.TotalCompressedSize))
	decoder := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(pages))
	var content []byte
	for {
		if _, err := pages.Peek(1); errors.Is(err, io.EOF) {
			return nil
		}
		var header format.PageHeader
		if err := decoder.Decode(&header); err != nil {
			return err
		}
		if err := cmp.Or(ctx.Err(), t.checkSizes(&header, chunk)); err != nil {
			return err
		}
		content = slices.Grow(content[:0], int(header.CompressedPageSize))[:header.CompressedPageSize]
		if _, err := io.ReadFull(pages, content); err != nil {
			return err
		}
		if err := visit(&header, content); err != nil {
			return err
		}
	}
}

func (t *parquetTable) checkSizes(header *format.PageHeader, chunk *format.ColumnMetaData) error {
	const slack = 1 << 20 // some writers understate a column's size
	size, fullSize := int64(header.CompressedPageSize), int64(header.UncompressedPageSize)
	values := int64(max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues))
	entries := int64(header.DictionaryPageHeader.V.NumValues)
	switch {
	case size < 0, size > chunk.TotalCompressedSize,
		fullSize < 0, fullSize > max(chunk.TotalUncompressedSize, slack),
		values > chunk.NumValues, entries > fullSize:
		return errors.New("a page is larger than its column")
	case fullSize > max(maxRecord, max(values, entries)*t.longestValue): // known without unpacking it
		return errLongValue
	}
	return nil
}

// greatestSide returns the greatest height or width that the file's statistics allow.
func (t *parquetTable) greatestSide(column int) (side int64) {
	field := t.fields[column]
	if field == nil || !holdsIntegers(field) {
		return solver.MaxSide
	}
	for _, group := range t.file.RowGroups() {
		chunk, _ := group.ColumnChunks()[field.Index()].(*parquet.FileColumnChunk)
		_, greatest, known := chunk.Bounds()
		if !known {
			return solver.MaxSide
		}
		side = max(side, greatest.Int64())
	}
	return min(side, solver.MaxSide)
}

var errLongValue = fmt.Errorf("found a value of over %d bytes or far longer than its board, expected a shorter one", maxRecord)

package intake

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// This file finds the damage that would make the Parquet library run out of memory, which cannot be recovered from.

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
func checkPages(file io.ReaderAt, chunk *format.ColumnMetaData, isLZ4 bool) error {
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		start = chunk.DictionaryPageOffset
	}
	pages := bufio.NewReader(io.NewSectionReader(file, start, chunk.TotalCompressedSize))
	decoder := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(pages))
	var packed, unpacked []byte
	for {
		if _, err := pages.Peek(1); errors.Is(err, io.EOF) {
			return nil
		}
		var header format.PageHeader
		if err := decoder.Decode(&header); err != nil {
			return err
		}
		v1, v2 := header.DataPageHeader.V, header.DataPageHeaderV2.V
		size, fullSize := int(header.CompressedPageSize), int(header.UncompressedPageSize)
		if size < 0 || int64(size) > chunk.TotalCompressedSize || fullSize < 0 || int64(fullSize) > max(chunk.TotalUncompressedSize, 1<<20) ||
			int64(max(v1.NumValues, v2.NumValues)) > chunk.NumValues || int(header.DictionaryPageHeader.V.NumValues) > fullSize {
			return errors.New("a page is larger than its column")
		}
		if !isLZ4 || header.Type == format.DataPageV2 && v2.IsCompressed.Valid && !v2.IsCompressed.V {
			if _, err := pages.Discard(size); err != nil {
				return err
			}
			continue
		}
		packed, unpacked = slices.Grow(packed[:0], size)[:size], slices.Grow(unpacked[:0], fullSize)[:fullSize]
		if _, err := io.ReadFull(pages, packed); err != nil {
			return err
		}
		if header.Type == format.DataPageV2 { // its levels come first, uncompressed
			packed = packed[v2.RepetitionLevelsByteLength:][v2.DefinitionLevelsByteLength:]
		}
		if _, err := lz4.UncompressBlock(packed, unpacked); err != nil {
			return errors.New("a page does not decompress")
		}
	}
}

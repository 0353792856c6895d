package intake

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// Two kinds of file are read through a copy in which the wanted columns are unpacked. The Parquet library lacks
// the older codec LZ4, which Spark and fastparquet write. And fastparquet pads its pages, for each of which
// the library prints a warning that cannot be turned off.

func (t *parquetTable) needsCopy() bool {
	isOldLZ4 := func(chunk *format.ColumnMetaData) bool { return chunk.Codec == format.Lz4 }
	return t.isPadded() || slices.ContainsFunc(t.wantedChunks(t.file.Metadata().RowGroups...), isOldLZ4)
}

func (t *parquetTable) isPadded() bool {
	return strings.HasPrefix(t.file.Metadata().CreatedBy, "fastparquet")
}

var padding = make([]byte, 8)

// writeUnpacked writes the copy. It changes the table's metadata to that of the copy.
func (t *parquetTable) writeUnpacked(ctx context.Context, file io.Writer) error {
	out, protocol := bufio.NewWriter(file), new(thrift.CompactProtocol)
	var offset int64
	write := func(chunks ...[]byte) {
		for _, chunk := range chunks {
			_, _ = out.Write(chunk) // Flush reports a failure
			offset += int64(len(chunk))
		}
	}
	write([]byte(parquetMagic))
	var page []byte
	for _, chunk := range t.wantedChunks(t.file.Metadata().RowGroups...) {
		start := offset
		err := t.eachPage(ctx, chunk, func(header *format.PageHeader, content []byte) (err error) {
			if header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(content) {
				return errors.New("a page does not match its checksum")
			}
			if page, err = unpackPage(page, header, content, chunk.Codec); err != nil {
				return err
			}
			if t.isPadded() && holdsPlainText(chunk, header) {
				page = bytes.TrimSuffix(page, padding)
			}
			header.CompressedPageSize, header.UncompressedPageSize = int32(len(page)), int32(len(page))
			header.CRC = 0
			encoded, err := thrift.Marshal(protocol, header)
			write(encoded, page)
			return err
		})
		if err != nil {
			return t.fault(err)
		}
		chunk.Codec = format.Uncompressed
		chunk.DictionaryPageOffset = 0
		chunk.DataPageOffset, chunk.TotalCompressedSize = start, offset-start
	}
	t.file.Metadata().CreatedBy = ""
	footer, err := thrift.Marshal(protocol, t.file.Metadata())
	write(footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte(parquetMagic))
	return errors.Join(err, out.Flush())
}

func holdsPlainText(chunk *format.ColumnMetaData, header *format.PageHeader) bool {
	return chunk.Type == format.ByteArray && header.Type == format.DataPage && header.DataPageHeader.V.Encoding == format.Plain
}

// unpackPage returns a page's content unpacked, in buffer if that is large enough.
func unpackPage(buffer []byte, header *format.PageHeader, content []byte, codec format.CompressionCodec) ([]byte, error) {
	full, plain := slices.Grow(buffer[:0], int(header.UncompressedPageSize))[:header.UncompressedPageSize], 0
	if v2 := header.DataPageHeaderV2.V; header.Type == format.DataPageV2 { // its levels come first, as they are
		plain = int(v2.RepetitionLevelsByteLength + v2.DefinitionLevelsByteLength)
		if v2.IsCompressed.Valid && !v2.IsCompressed.V {
			plain = len(full)
		}
	}
	copy(full, content[:plain])
	if plain < len(full) && !unpack(full[plain:], content[plain:], codec) {
		return nil, errors.New("a page does not decompress")
	}
	return full, nil
}

// unpack reports whether packed filled full exactly.
func unpack(full, packed []byte, codec format.CompressionCodec) bool {
	switch codec {
	case format.Lz4: // Spark writes Hadoop's frames, and fastparquet a bare block; nothing in a file says which
		return unpackHadoopFrames(full, packed) || unpackLZ4Block(full, packed)
	case format.Lz4Raw:
		return unpackLZ4Block(full, packed)
	default:
		unpacked, err := parquet.LookupCompressionCodec(codec).Decode(full[:0], packed)
		copy(full, unpacked) // it may have moved
		return err == nil && len(unpacked) == len(full)
	}
}

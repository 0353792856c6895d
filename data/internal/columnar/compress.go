package columnar

import (
	"encoding/binary"
	"errors"

	"github.com/klauspost/compress/huff0"
	"github.com/klauspost/compress/zstd"
)

// compressor makes Zstandard frames (RFC 8878). Random letters hold no repeats worth finding,
// so their frames skip the match search and consist of Huffman-coded literals alone.
type compressor struct {
	general *zstd.Encoder
	huffman huff0.Scratch
}

const (
	rawBlock          = 0
	compressedBlock   = 2
	maxBlockSize      = 128 << 10
	minCompressedSize = 256
)

// compress appends one frame that holds head followed by letters.
func (c *compressor) compress(frame, head, letters []byte) (_ []byte, err error) {
	if len(letters) == 0 && len(head) >= minCompressedSize {
		if c.general == nil {
			c.general, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
				zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<18))
			if err != nil {
				return nil, err
			}
		}
		return c.general.EncodeAll(head, frame), nil
	}
	const magic, singleSegmentWithSize = 0xfd2fb528, 0xa0
	frame = append(binary.LittleEndian.AppendUint32(frame, magic), singleSegmentWithSize)
	frame = binary.LittleEndian.AppendUint32(frame, uint32(len(head)+len(letters)))
	for len(head) > 0 {
		size := min(len(head), maxBlockSize)
		frame = append(appendBlockHeader(frame, rawBlock, size, size == len(head) && len(letters) == 0), head[:size]...)
		head = head[size:]
	}
	for len(letters) > 0 && err == nil {
		size := min(len(letters), maxBlockSize)
		frame, err = c.appendLetters(frame, letters[:size], size == len(letters))
		letters = letters[size:]
	}
	return frame, err
}

func (c *compressor) appendLetters(frame, letters []byte, last bool) ([]byte, error) {
	const (
		runBlock         = 1
		fourCodedStreams = 2 | 3<<2 // with sizes of 18 bits
		literalsHeader   = 5
		noSequences      = 0
	)
	c.huffman.Reuse = huff0.ReusePolicyNone
	coded, _, err := huff0.Compress4X(letters, &c.huffman)
	switch {
	case errors.Is(err, huff0.ErrUseRLE):
		return append(appendBlockHeader(frame, runBlock, len(letters), last), letters[0]), nil
	case errors.Is(err, huff0.ErrIncompressible) || len(letters) < minCompressedSize || len(coded)+literalsHeader+1 >= len(letters):
		return append(appendBlockHeader(frame, rawBlock, len(letters), last), letters...), nil
	case err != nil:
		return nil, err
	}
	frame = appendBlockHeader(frame, compressedBlock, literalsHeader+len(coded)+1, last)
	header := fourCodedStreams | uint64(len(letters))<<4 | uint64(len(coded))<<22
	frame = binary.LittleEndian.AppendUint64(frame, header)[:len(frame)+literalsHeader]
	return append(append(frame, coded...), noSequences), nil
}

func appendBlockHeader(frame []byte, kind, size int, last bool) []byte {
	header := size<<3 | kind<<1
	if last {
		header |= 1
	}
	return append(frame, byte(header), byte(header>>8), byte(header>>16))
}

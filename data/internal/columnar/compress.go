package columnar

import (
	"encoding/binary"

	"github.com/klauspost/compress/zstd"
)

// compressor makes Zstandard frames (RFC 8878). Random letters hold no repeats worth finding,
// so their frames skip the match search and consist of Huffman-coded literals alone.
type compressor struct {
	general *zstd.Encoder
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
		frame = appendRawBlock(frame, head[:size], size == len(head) && len(letters) == 0)
		head = head[size:]
	}
	for len(letters) > 0 {
		size := min(len(letters), maxBlockSize)
		frame = appendLetters(frame, letters[:size], size == len(letters))
		letters = letters[size:]
	}
	return frame, nil
}

func appendRawBlock(frame, content []byte, last bool) []byte {
	return append(appendBlockHeader(frame, rawBlock, len(content), last), content...)
}

// appendLetters appends a block of literals in four Huffman streams, or a raw one if no alphabet has the letters.
func appendLetters(frame, letters []byte, last bool) []byte {
	const (
		blockHeader, literalsHeader, jumpTable = 3, 5, 6
		fourCodedStreams                       = 2 | 3<<2 // with sizes of 18 bits
		noSequences                            = 0
	)
	if len(letters) < minCompressedSize {
		return appendRawBlock(frame, letters, last)
	}
	code, start := codeFor(letters[0]), len(frame)
	frame = append(frame, make([]byte, blockHeader+literalsHeader)...)
	frame = append(frame, code.tree...)
	jumps := len(frame)
	frame = append(frame, make([]byte, jumpTable)...)
	quarter := (len(letters) + 3) / 4
	for i := range 4 {
		before, fits := len(frame), false
		if frame, fits = code.appendStream(frame, letters[i*quarter:min((i+1)*quarter, len(letters))]); !fits {
			return appendRawBlock(frame[:start], letters, last)
		}
		if i < 3 {
			binary.LittleEndian.PutUint16(frame[jumps+2*i:], uint16(len(frame)-before))
		}
	}
	coded := len(frame) - start - blockHeader - literalsHeader
	headers := appendBlockHeader(nil, compressedBlock, literalsHeader+coded+1, last)
	headers = binary.LittleEndian.AppendUint64(headers, fourCodedStreams|uint64(len(letters))<<4|uint64(coded)<<22)
	copy(frame[start:], headers[:blockHeader+literalsHeader])
	return append(frame, noSequences)
}

func appendBlockHeader(frame []byte, kind, size int, last bool) []byte {
	header := size<<3 | kind<<1
	if last {
		header |= 1
	}
	return append(frame, byte(header), byte(header>>8), byte(header>>16))
}

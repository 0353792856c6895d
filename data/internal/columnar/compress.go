package columnar

import (
	"encoding/binary"
	"slices"

	"github.com/klauspost/compress/huff0"
	"github.com/klauspost/compress/zstd"
)

// compressor makes Zstandard frames (RFC 8878). Random letters hold no repeats worth finding,
// so their frames skip the match search and consist of Huffman-coded literals alone.
type compressor struct {
	general *zstd.Encoder
	counted huff0.Scratch
}

// The format's numbers.
const (
	frameStart = "\x28\xb5\x2f\xfd\xa0" // the magic number; then: one segment, whose size follows in four bytes

	rawBlock        = 0
	compressedBlock = 2
	maxBlockSize    = 128 << 10

	blockHeaderSize    = 3
	literalsHeaderSize = 5
	jumpTableSize      = 6

	rawLiterals      = 0 | 3<<2 // with a size of 20 bits
	repeatedLiteral  = 1 | 3<<2 // likewise
	fourCodedStreams = 2 | 3<<2 // with two sizes of 18 bits
	noSequences      = 0

	lastBlock                = 1
	kindShift, sizeShift     = 1, 3      // in a block's header
	lettersShift, codedShift = 4, 4 + 18 // in that of its literals
	literalsMask             = 1<<18 - 1
)

// minCompressedSize is about where coding starts to pay for its headers.
const minCompressedSize = 256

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
	f := beginFrame(frame, len(head)+len(letters))
	f.addRaw(head)
	f.addLetters(letters)
	return f.bytes, nil
}

// compressMixture appends a frame for letters with a few other bytes among them, in a code that is made to fit.
func (c *compressor) compressMixture(frame, content []byte) []byte {
	f := beginFrame(frame, len(content))
	f.counted = &c.counted
	f.addLetters(content)
	return f.bytes
}

// frameWriter appends blocks to a frame whose size is known.
type frameWriter struct {
	bytes   []byte
	left    int            // of the content
	counted *huff0.Scratch // if set, literals of no known alphabet get a code that is made to fit
}

func beginFrame(frame []byte, size int) frameWriter {
	frame = append(frame, frameStart...)
	return frameWriter{bytes: binary.LittleEndian.AppendUint32(frame, uint32(size)), left: size}
}

func (f *frameWriter) beginBlock() (start int) {
	f.bytes = append(f.bytes, make([]byte, blockHeaderSize)...)
	return len(f.bytes) - blockHeaderSize
}

// endBlock fills in the header of a block that stands for so many bytes of content.
func (f *frameWriter) endBlock(start, kind, content int) {
	size := len(f.bytes) - start - blockHeaderSize
	header := size<<sizeShift | kind<<kindShift
	f.left -= content
	if f.left == 0 {
		header |= lastBlock
	}
	appendUint24(f.bytes[:start], header) // into the room that beginBlock left
}

func appendUint24(frame []byte, value int) []byte {
	return append(frame, byte(value), byte(value>>8), byte(value>>16))
}

func (f *frameWriter) addRaw(content []byte) {
	for chunk := range slices.Chunk(content, maxBlockSize) {
		block := f.beginBlock()
		f.bytes = append(f.bytes, chunk...)
		f.endBlock(block, rawBlock, len(chunk))
	}
}

// addLetters adds blocks of coded literals, or raw ones if no code has the letters.
func (f *frameWriter) addLetters(letters []byte) {
	for chunk := range slices.Chunk(letters, maxBlockSize) {
		block := f.beginBlock()
		if !f.addCodedLiterals(chunk) && !f.addCountedLiterals(chunk) {
			f.bytes = f.bytes[:block]
			f.addRaw(chunk)
			continue
		}
		f.bytes = append(f.bytes, noSequences)
		f.endBlock(block, compressedBlock, len(chunk))
	}
}

// addCodedLiterals adds a block's literals in four Huffman streams, if they are enough letters of one alphabet.
func (f *frameWriter) addCodedLiterals(letters []byte) bool {
	if len(letters) < minCompressedSize || !startsWithLetters(letters) {
		return false
	}
	code, start := codeFor(letters[0]), len(f.bytes)
	frame := append(f.bytes, make([]byte, literalsHeaderSize)...)
	frame = append(frame, code.tree...)
	jumps := len(frame)
	frame = append(frame, make([]byte, jumpTableSize)...)
	for i := range 4 {
		before, fits := len(frame), false
		frame, fits = code.appendStream(frame, quarter(letters, i))
		if !fits {
			return false
		}
		if i < 3 {
			binary.LittleEndian.PutUint16(frame[jumps+2*i:], uint16(len(frame)-before))
		}
	}
	copy(frame[start:], appendLiteralsHeader(nil, len(letters), len(frame)-start-literalsHeaderSize))
	f.bytes = frame
	return true
}

// addCountedLiterals adds a block's literals in a code of their own, if the frame allows that and it gains enough.
func (f *frameWriter) addCountedLiterals(literals []byte) bool {
	if f.counted == nil || len(literals) < minCompressedSize {
		return false
	}
	f.counted.Reuse = huff0.ReusePolicyNone
	coded, _, err := huff0.Compress4X(literals, f.counted)
	if err != nil || len(coded) > len(literals)*3/4 { // an error means that coding gains nothing
		return false
	}
	f.bytes = append(appendLiteralsHeader(f.bytes, len(literals), len(coded)), coded...)
	return true
}

// quarter returns the letters of one of the four streams.
func quarter(letters []byte, stream int) []byte {
	size := (len(letters) + 3) / 4
	return letters[stream*size : min((stream+1)*size, len(letters))]
}

func appendLiteralsHeader(frame []byte, letters, coded int) []byte {
	header := fourCodedStreams | uint64(letters)<<lettersShift | uint64(coded)<<codedShift
	return binary.LittleEndian.AppendUint64(frame, header)[:len(frame)+literalsHeaderSize]
}

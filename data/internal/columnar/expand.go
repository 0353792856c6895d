package columnar

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
)

var generalDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

// expand decodes a Zstandard frame into content, whose capacity bounds the result.
func expand(content, frame []byte) ([]byte, error) {
	if expandLetters(content, frame) {
		return content, nil
	}
	decoder, err := generalDecoder()
	if err != nil {
		return nil, err
	}
	return decoder.DecodeAll(frame, content[:0])
}

// expandLetters fills content from a frame of raw blocks and letters in a fixed code. It reports false for any other.
// It finds up to eight letters in a look-up, where a general decoder finds one.
func expandLetters(content, frame []byte) bool {
	frame, ours := bytes.CutPrefix(frame, beginFrame(nil, len(content)).bytes)
	for ours && len(frame) >= blockHeaderSize {
		header := int(frame[0]) | int(frame[1])<<8 | int(frame[2])<<16
		kind, size := header>>kindShift&3, header>>sizeShift
		frame = frame[blockHeaderSize:]
		if size > len(frame) {
			return false
		}
		filled := 0
		switch {
		case kind == rawBlock && size <= len(content):
			filled = copy(content, frame[:size])
		case kind == compressedBlock:
			filled, ours = expandBlock(content, frame[:size])
		default:
			return false
		}
		content, frame = content[filled:], frame[size:]
	}
	return ours && len(content) == 0 && len(frame) == 0
}

func expandBlock(content, block []byte) (filled int, ours bool) {
	if len(block) < 8 || block[0]&15 != fourCodedStreams || block[len(block)-1] != noSequences {
		return 0, false
	}
	header := binary.LittleEndian.Uint64(block)
	letters, coded := int(header>>lettersShift&literalsMask), block[literalsHeaderSize:len(block)-1]
	if int(header>>codedShift&literalsMask) != len(coded) || letters < minCompressedSize || letters > len(content) {
		return 0, false
	}
	for _, code := range allCodes {
		streams, matches := bytes.CutPrefix(coded, code().tree)
		if matches && len(streams) >= jumpTableSize {
			jumps, streams := streams[:jumpTableSize], streams[jumpTableSize:]
			return letters, code().decoder().readStreams(content[:letters], jumps, streams)
		}
	}
	return 0, false
}

// peekBits is how much of a stream a look-up sees. The tables fit the nearest cache.
const peekBits = 11

// huffmanDecoder has, for each start of a stream, the whole letters that it holds.
type huffmanDecoder struct {
	letters     [1 << peekBits]uint64
	count, used [1 << peekBits]uint8 // of the letters, and of their bits
	singles     *[256]codeword
}

func newHuffmanDecoder(code *huffmanCode, alphabet string) *huffmanDecoder {
	d := &huffmanDecoder{singles: &code.singles}
	// extend claims the starts that begin with some letters, then lets longer words claim their share.
	var extend func(letters uint64, count, prefix, used int)
	extend = func(letters uint64, count, prefix, used int) {
		for start := prefix << (peekBits - used); start < (prefix+1)<<(peekBits-used); start++ {
			d.letters[start] = letters
			d.count[start], d.used[start] = uint8(count), uint8(used)
		}
		for _, letter := range []byte(alphabet) {
			next := code.singles[letter]
			if count < 8 && used+int(next.length) <= peekBits {
				extend(letters|uint64(letter)<<(8*count), count+1, prefix<<next.length|int(next.bits), used+int(next.length))
			}
		}
	}
	extend(0, 0, 0, 0)
	return d
}

// stream is one of a block's four, which are read from their ends.
type stream struct {
	coded   []byte
	unread  int    // the bits left in coded
	letters []byte // the room left to fill
}

// A window is a load of eight bytes, which always serves five look-ups. Each of those writes eight bytes, at an offset
// that offsetMask leaves as it is, and shows the compiler to be within windowRoom.
const (
	offsetMask = 63
	windowRoom = offsetMask + 1 + 8
)

func (s *stream) hasWindow() bool { return s.unread >= 64 && len(s.letters) >= windowRoom }

// readStreams fills letters, and reports whether that took exactly all of coded.
func (d *huffmanDecoder) readStreams(letters, jumps, coded []byte) bool {
	var streams [4]stream
	for i := range streams {
		size := len(coded)
		if i < 3 {
			size = int(binary.LittleEndian.Uint16(jumps[2*i:]))
		}
		if size == 0 || size > len(coded) {
			return false
		}
		belowEndMark := 8*(size-1) + bits.Len8(coded[size-1]) - 1
		streams[i] = stream{coded[:size], belowEndMark, quarter(letters, i)}
		coded = coded[size:]
	}
	// Each look-up waits for the one before it. Taking the streams by turns lets the processor overlap those waits.
	for moved := true; moved; {
		moved = false
		for i := range streams {
			if streams[i].hasWindow() {
				d.readWindow(&streams[i])
				moved = true
			}
		}
	}
	return !slices.ContainsFunc(streams[:], func(s stream) bool { return !d.readRest(s) })
}

func (d *huffmanDecoder) readWindow(s *stream) {
	end := uint(s.unread+7) / 8
	window := binary.LittleEndian.Uint64(s.coded[end-8:end]) << (-s.unread & 7)
	room := (*[windowRoom]byte)(s.letters)
	var filled, used uint
	lookUp := func() {
		start := window >> (64 - peekBits)
		binary.LittleEndian.PutUint64(room[filled&offsetMask:], d.letters[start])
		filled += uint(d.count[start])
		used += uint(d.used[start])
		window <<= d.used[start] & 63
	}
	lookUp()
	lookUp()
	lookUp()
	lookUp()
	lookUp()
	s.unread -= int(used)
	s.letters = s.letters[filled:]
}

// readRest reads a letter at a time, and reports whether the bits and the room end together.
func (d *huffmanDecoder) readRest(s stream) bool {
	for i := range s.letters {
		if s.unread <= 0 {
			return false
		}
		var last [8]byte
		end := (s.unread + 7) / 8
		copy(last[max(0, 8-end):], s.coded[max(0, end-8):end])
		window := binary.LittleEndian.Uint64(last[:]) << (-s.unread & 7)
		s.letters[i] = byte(d.letters[window>>(64-peekBits)])
		s.unread -= int(d.singles[s.letters[i]].length)
	}
	return s.unread == 0
}

package columnar

// The plain encoding repeats itself at a fixed distance: boards of one size all follow the same four bytes of length,
// and close ids share their upper bytes. Zstandard's word for "take some literals, then copy from so far back" is a
// sequence. A block whose sequences are all alike states that once, so these repeats need no search and next to no room.
// The search would make an export take 1.5 times as long.

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"sort"
)

// maxFreshSize keeps several records in a block. In longer ones, the repeats are too few to matter.
const maxFreshSize = 4096

const maxTailSize = 4096

// addRecords adds records that each consist of the next size bytes of fresh, and then tail, of 3 to maxTailSize bytes.
func (f *frameWriter) addRecords(fresh []byte, size int, tail []byte) {
	if len(fresh) > 0 { // the first has nothing to copy from
		f.addRaw(fresh[:size])
		f.addRaw(tail)
		f.addCopies(fresh[size:], size, len(tail), size+len(tail))
	}
}

// addCopies adds records that each consist of the next size bytes of fresh, and then bytes copied from a distance back.
func (f *frameWriter) addCopies(fresh []byte, size, copied, distance int) {
	count, offset := 1, newDistance+distance // stating the distance takes bits, so only one record does
	for len(fresh) > 0 {
		f.addSequences(fresh[:count*size], size, copied, offset)
		fresh = fresh[count*size:]
		count, offset = min(len(fresh)/size, maxBlockSize/(size+copied)), sameDistance
	}
}

// The offset of a sequence is sameDistance, or newDistance plus a number of bytes.
const (
	sameDistance = 1
	newDistance  = 3
)

// addSequences adds a block in which each size literals are followed by a copy.
func (f *frameWriter) addSequences(literals []byte, size, copied, offset int) {
	const oneCodeEach = 1<<6 | 1<<4 | 1<<2 // the mode that the format calls RLE, for lengths, offsets and copies
	count, block := len(literals)/size, f.beginBlock()
	f.addLiterals(literals)
	sizeCode, sizeExtra := codeOf(size, literalsBases)
	copyCode, copyExtra := codeOf(copied, copyBases)
	offsetCode := bits.Len(uint(offset)) - 1
	offsetExtra := bitString{uint64(offset - 1<<offsetCode), offsetCode}
	f.bytes = appendSequenceCount(f.bytes, count)
	f.bytes = append(f.bytes, oneCodeEach, byte(sizeCode), byte(offsetCode), byte(copyCode))
	// What the codes leave open is in each sequence's extra bits.
	f.bytes = appendRepeatedBits(f.bytes, sizeExtra.then(copyExtra).then(offsetExtra), count)
	f.endBlock(block, compressedBlock, count*(size+copied))
}

// addLiterals adds a block's literals in the shortest form that they allow.
func (f *frameWriter) addLiterals(literals []byte) {
	header := rawLiterals | len(literals)<<lettersShift
	switch {
	case bytes.Equal(literals[1:], literals[:len(literals)-1]):
		header, literals = header|repeatedLiteral, literals[:1]
	case f.addCodedLiterals(literals), f.addCountedLiterals(literals):
		return
	}
	f.bytes = append(appendUint24(f.bytes, header), literals...)
}

type bitString struct {
	bits   uint64
	length int
}

func (s bitString) then(next bitString) bitString {
	return bitString{s.bits | next.bits<<s.length, s.length + next.length}
}

// The least number of literals, and of copied bytes, that each code stands for.
var (
	literalsBases = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
		16, 18, 20, 22, 24, 28, 32, 40, 48, 64, 128, 256, 512, 1024, 2048, 4096, 8192}
	copyBases = []int{3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
		27, 28, 29, 30, 31, 32, 33, 34, 35, 37, 39, 41, 43, 47, 51, 59, 67, 83, 99, 131, 259, 515, 1027, 2051, 4099}
)

func codeOf(length int, bases []int) (code int, extra bitString) {
	code = sort.SearchInts(bases, length+1) - 1
	span := bases[code+1] - bases[code]
	return code, bitString{uint64(length - bases[code]), bits.TrailingZeros(uint(span))}
}

func appendSequenceCount(frame []byte, count int) []byte {
	const twoBytes, threeBytes = 0x80, 0x7f00 // the least counts that need them
	switch {
	case count < twoBytes:
		return append(frame, byte(count))
	case count < threeBytes:
		return append(frame, byte(count>>8|twoBytes), byte(count))
	}
	return binary.LittleEndian.AppendUint16(append(frame, 0xff), uint16(count-threeBytes))
}

// appendRepeatedBits appends a bit stream that holds word count times.
func appendRepeatedBits(stream []byte, word bitString, count int) []byte {
	var pending bitString
	for ; count > 0 && word.length > 0; count-- {
		pending = pending.then(word)
		for pending.length >= 8 {
			stream = append(stream, byte(pending.bits))
			pending = bitString{pending.bits >> 8, pending.length - 8}
		}
	}
	return append(stream, byte(pending.bits|1<<pending.length)) // a one marks the end
}

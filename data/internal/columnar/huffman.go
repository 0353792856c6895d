package columnar

import (
	"encoding/binary"
	"slices"
	"sync"
)

// The alphabets are known, so each has a fixed Huffman code: there is no pass to count letters, and one
// look-up codes four, or a vector 32. A general Huffman coder would take longer than solving the boards does.
var (
	cctvCode     = lazyCode("2345160", []uint8{4, 4, 4, 4, 3, 3, 1}, 0)
	princessCode = lazyCode("SY", []uint8{1, 1}, 0)
	facingsCode  = lazyCode("DLRU", []uint8{2, 2, 2, 2}, 2)

	allCodes = []func() *huffmanCode{cctvCode, princessCode, facingsCode}
)

func codeFor(letter byte) *huffmanCode {
	switch {
	case letter <= '9':
		return cctvCode()
	case letter == 'S' || letter == 'Y':
		return princessCode()
	}
	return facingsCode()
}

// startsWithLetters reports whether the first few bytes of a text are of one alphabet.
func startsWithLetters(text []byte) bool {
	const sample = 16
	for _, letter := range text[:min(len(text), sample)] {
		if codeFor(text[0]).singles[letter].length == 0 {
			return false
		}
	}
	return len(text) > 0
}

type huffmanCode struct {
	decoder  func() *huffmanDecoder
	tree     []byte // as a Zstandard frame describes it
	keyShift uint   // the three bits of a letter from here on tell it from the others
	singles  [256]codeword
	quads    [1 << 12]codeword // by the keys of four letters
	nibbles  nibbleTables
}

// nibbleTables are what the vector code looks up by a letter's low four bits, which tell it from the others.
type nibbleTables struct {
	letters, bits, lengths [16]byte
	scales                 [16]byte // 2 to the power of the length
}

type codeword struct {
	letters uint32 // what it stands for, to catch a letter that is not in the alphabet
	bits    uint16
	length  uint8
}

// lazyCode takes the letters in Zstandard's canonical order: the longest codes first, then by value.
func lazyCode(letters string, lengths []uint8, keyShift uint) func() *huffmanCode {
	return sync.OnceValue(func() *huffmanCode {
		code := &huffmanCode{keyShift: keyShift}
		longest, highest := lengths[0], slices.Max([]byte(letters))
		weights := make([]byte, highest+2)
		var next uint16
		for i, letter := range []byte(letters) {
			spare := longest - lengths[i]
			code.singles[letter] = codeword{uint32(letter), next >> spare, lengths[i]}
			next += 1 << spare
			weights[letter] = spare + 1
		}
		weights[highest] = 0      // the last weight is implied
		const listedWeights = 127 // plus their number; they follow, two to a byte
		code.tree = []byte{listedWeights + highest}
		for letter := byte(0); letter < highest; letter += 2 {
			code.tree = append(code.tree, weights[letter]<<4|weights[letter+1])
		}
		code.quads[0].letters = 1<<32 - 1 // if no letters have this key, it must not pass for four NULs
		code.fillQuads(letters, codeword{}, 0)
		code.fillNibbles(letters)
		code.decoder = sync.OnceValue(func() *huffmanDecoder { return newHuffmanDecoder(code, letters) })
		return code
	})
}

func (c *huffmanCode) fillQuads(letters string, prefix codeword, count int) {
	if count == 4 {
		key, _ := keys(uint64(prefix.letters), c.keyShift)
		c.quads[key] = prefix
		return
	}
	for _, letter := range []byte(letters) {
		next := c.singles[letter]
		longer := codeword{
			letters: prefix.letters | next.letters<<(8*count),
			bits:    prefix.bits<<next.length | next.bits,
			length:  prefix.length + next.length,
		}
		c.fillQuads(letters, longer, count+1)
	}
}

func (c *huffmanCode) fillNibbles(letters string) {
	t := &c.nibbles
	t.letters[0] = 0xff // if no letter has this nibble, NUL must not pass for one
	for _, letter := range []byte(letters) {
		word, nibble := c.singles[letter], letter%16
		t.letters[nibble], t.bits[nibble] = letter, byte(word.bits)
		t.lengths[nibble], t.scales[nibble] = word.length, 1<<word.length
	}
}

// keys packs three bits from each of eight letters into the keys of the first four and the last four.
func keys(eight uint64, shift uint) (first, second uint64) {
	ones := eight >> (shift & 7) & 0x0707070707070707 // 3 bits in every 8
	twos := (ones | ones>>(8-3)) & 0x003f003f003f003f // 6 in every 16
	fours := twos | twos>>(16-6)                      // 12 in every 32, with litter above them
	return fours & 0xfff, fours >> 32 & 0xfff
}

// appendStream codes letters from the last to the first, as decoders read a stream from its end.
// It reports whether all of them are in the alphabet.
func (c *huffmanCode) appendStream(stream, letters []byte) ([]byte, bool) {
	const slack = 16 // for the end mark, and as bits are stored a word at a time
	start := len(stream)
	stream = slices.Grow(stream, len(letters)/2+slack)
	room := stream[start:cap(stream)]
	room[0] = 0
	left, written, tailFits := c.codeTail(room, letters)
	size, headFits := c.finishStream(room, written, left)
	return stream[:start+size], tailFits && headFits
}

// finishStream codes letters after so many written bits, marks the end, and returns the stream's size in bytes.
func (c *huffmanCode) finishStream(stream []byte, written int, letters []byte) (size int, fits bool) {
	end := written / 8
	pending, count := uint64(stream[end]), uint8(written%8) // the bits that are not yet a whole byte
	var strangers uint64
	for i, shift := len(letters), c.keyShift; i >= 8; i -= 8 {
		eight := binary.LittleEndian.Uint64(letters[i-8 : i])
		firstKey, secondKey := keys(eight, shift)
		first, second := &c.quads[firstKey], &c.quads[secondKey]
		strangers |= eight ^ (uint64(first.letters) | uint64(second.letters)<<32)
		// "&63" changes nothing, but spares each shift a test for range.
		pending |= (uint64(first.bits)<<(second.length&63) | uint64(second.bits)) << (count & 63)
		count += first.length + second.length
		binary.LittleEndian.PutUint64(stream[end:end+8], pending)
		end += int(count / 8)
		pending >>= count & (63 &^ 7) // the bits that are in whole bytes
		count %= 8
	}
	for _, letter := range slices.Backward(letters[:len(letters)%8]) {
		word := c.singles[letter]
		if word.length == 0 {
			return 0, false
		}
		pending |= uint64(word.bits) << count
		count += word.length
	}
	binary.LittleEndian.PutUint64(stream[end:], pending|1<<count) // a one marks the end
	return end + int(count/8) + 1, strangers == 0
}

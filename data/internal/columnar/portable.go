package columnar

// The Portable methods, like Choice, use only the plain and dictionary encodings, which every Parquet reader takes.

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/parquet-go/parquet-go/format"
)

// PortableNumbers adds a column of integers, or of the bits of doubles.
func (w *Writer) PortableNumbers(values []int64, present []byte) {
	column := w.beginColumn(format.Zstd)
	encoding := w.encodeNumbers(column, values)
	w.dataPage(column, encoding, len(values), present, nil)
}

// encodeNumbers leaves the values in w.values. If they lie close together, it makes their whole range the dictionary.
func (w *Writer) encodeNumbers(column *format.ColumnMetaData, values []int64) format.Encoding {
	least, most := span(values)
	if uint64(most-least) >= uint64(min(len(values)/2, 1<<16)) {
		w.values = appendNumbers(w.values[:0], column.Type, values)
		return format.Plain
	}
	w.numbers = w.numbers[:0]
	for step := range most - least + 1 {
		w.numbers = append(w.numbers, least+step)
	}
	w.values = appendNumbers(w.values[:0], column.Type, w.numbers)
	w.dictionaryPage(column, w.values, len(w.numbers))
	indices := Resize(w.indices, len(values))
	for i, value := range values {
		indices[i] = int32(value - least)
	}
	w.indices = indices
	w.encodeIndices(len(w.numbers))
	return format.RLEDictionary
}

func appendNumbers(plain []byte, kind format.Type, values []int64) []byte {
	for _, value := range values {
		if kind == Int32 {
			plain = binary.LittleEndian.AppendUint32(plain, uint32(value))
		} else {
			plain = binary.LittleEndian.AppendUint64(plain, uint64(value))
		}
	}
	return plain
}

// PortableIDs adds a column of rising 64-bit integers without nulls, whose range lets readers skip the group.
func (w *Writer) PortableIDs(ids []int64) {
	const lowBytes, lowBits = 2, 16
	if spread := ids[len(ids)-1]>>lowBits - ids[0]>>lowBits; int64(len(ids)) < minCompressedSize*(spread+1) {
		w.PortableNumbers(ids, nil)
		w.noteRange(ids)
		return
	}
	column := w.beginColumn(format.Zstd)
	w.beginPage(len(ids), nil)
	size := len(w.page) + 8*len(ids)
	frame := beginFrame(w.squeezed[:0], size)
	frame.addRaw(w.page)
	for rest := ids; len(rest) > 0; {
		high := rest[0] >> lowBits
		alike, _ := slices.BinarySearch(rest, (high+1)<<lowBits)
		w.values = Resize(w.values, lowBytes*alike)
		for i, id := range rest[:alike] {
			binary.LittleEndian.PutUint16(w.values[lowBytes*i:], uint16(id))
		}
		frame.addRecords(w.values, lowBytes, binary.LittleEndian.AppendUint64(nil, uint64(rest[0]))[lowBytes:])
		rest = rest[alike:]
	}
	w.squeezed = frame.bytes
	w.endPage(column, format.Plain, len(ids), size, w.squeezed)
	w.noteRange(ids)
}

// PortableText adds a column of strings.
func (w *Writer) PortableText(values Strings, present []byte) {
	column, count := w.beginColumn(format.Zstd), len(values.Lengths)
	w.beginPage(count, present)
	size := len(w.page) + 4*count + len(values.Text)
	letters := len(values.Text) >= minCompressedSize && startsWithLetters(values.Text)
	switch {
	case letters && values.Lengths[0] <= maxFreshSize && slices.Equal(values.Lengths[1:], values.Lengths[:count-1]):
		w.squeezeRecords(size, values.Text, int(values.Lengths[0]))
	case letters:
		w.page = appendStrings(w.page, values)
		w.squeezed = w.compressor.compressMixture(w.squeezed[:0], w.page)
	default:
		w.page = appendStrings(w.page, values)
		w.squeeze(column, w.page, nil)
	}
	w.endPage(column, format.Plain, count, size, w.squeezed)
}

// squeezeRecords leaves in w.squeezed a frame of w.page and strings of one length, each after that length.
func (w *Writer) squeezeRecords(size int, text []byte, length int) {
	prefix, last := binary.LittleEndian.AppendUint32(nil, uint32(length)), len(text)-length
	frame := beginFrame(w.squeezed[:0], size)
	frame.addRaw(w.page)
	frame.addRaw(prefix)
	frame.addRecords(text[:last], length, prefix)
	frame.addLetters(text[last:])
	w.squeezed = frame.bytes
}

func appendStrings(plain []byte, values Strings) []byte {
	text := values.Text
	for _, length := range values.Lengths {
		plain = append(binary.LittleEndian.AppendUint32(plain, uint32(length)), text[:length]...)
		text = text[length:]
	}
	return plain
}

// PortableLists adds a column of lists of integers. It takes their values back to back, and a length or Null for each row.
func (w *Writer) PortableLists(values []int64, lengths []int32) {
	const nullList, emptyList, element = 0, 1, 3 // the definition levels
	column := w.beginColumn(format.Zstd)
	encoding := w.encodeNumbers(column, values)
	var repetitions, definitions []byte
	for _, length := range lengths {
		repetitions = append(repetitions, startsRow)
		switch length {
		case Null:
			definitions = append(definitions, nullList)
		case 0:
			definitions = append(definitions, emptyList)
		default:
			repetitions = append(repetitions, bytes.Repeat([]byte{continuesList}, int(length)-1)...)
			definitions = append(definitions, bytes.Repeat([]byte{element}, int(length))...)
		}
	}
	column.NumValues = int64(len(definitions))
	w.page = w.page[:0]
	w.packLevels(repetitions, continuesList)
	w.packLevels(definitions, element)
	w.page = append(w.page, w.values...)
	w.endPage(column, encoding, len(values), len(w.page), w.squeeze(column, w.page, nil))
}

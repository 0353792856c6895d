package columnar

import (
	"bytes"
	"fmt"
	"strconv"
	"sync"

	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/format"
)

// Strings such as "boards.csv:7000", "boards.csv:7001" differ only in their last three digits, a thousand at a time.
// That makes them records, which are compressed without being written out. A search for their repeats would
// take as long as solving a board.
const (
	endingSize = 3
	endings    = 1000
)

// allEndings is "000001002" and so on.
var allEndings = sync.OnceValue(func() (text []byte) {
	for ending := range endings {
		text = fmt.Appendf(text, "%0*d", endingSize, ending)
	}
	return text
})

// CanNumber reports whether Numbered takes a prefix and a first number.
func CanNumber(prefix string, first int64) bool {
	const mostDigits = 19
	return first >= endings && len(prefix) >= len("a:") && len(prefix)+mostDigits <= maxTailSize
}

// thousand is consecutive strings that each consist of head and an ending.
type thousand struct{ head, endings []byte }

// Numbered is Text for a column in which row i is a prefix followed by the number first+i.
func (w *Writer) Numbered(prefix string, first int64) {
	var thousands []thousand
	rows, textSize := w.group.rows, 0
	w.indices = w.indices[:0] // the lengths
	for number, end := first, first+int64(rows); number < end; {
		head := strconv.AppendInt([]byte(prefix), number/endings, 10)
		count := min(end-number, endings-number%endings)
		thousands = append(thousands, thousand{head, allEndings()[number%endings*endingSize:][:count*endingSize]})
		for range count {
			w.indices = append(w.indices, int32(len(head)+endingSize))
		}
		textSize += int(count) * (len(head) + endingSize)
		number += count
	}
	column := w.beginColumn(format.Zstd)
	w.beginPage(rows, nil)
	w.values = w.checked(new(delta.BinaryPackedEncoding).EncodeInt32(w.values, w.indices))
	w.page = append(w.page, w.values...)

	size := len(w.page) + textSize
	frame := beginFrame(w.squeezed[:0], size)
	frame.counted = &w.compressor.counted
	frame.addLetters(w.page)
	var before thousand
	for _, t := range thousands {
		frame.addThousand(t, before)
		before = t
	}
	w.squeezed = frame.bytes
	w.endPage(column, format.DeltaLengthByteArray, rows, size, w.squeezed)
}

// addThousand adds strings as records that start at a string's last digits, and so end with the next one's head.
// The first head and the last ending are left over, and go in raw.
func (f *frameWriter) addThousand(t, before thousand) {
	last := len(t.endings) - endingSize
	stem, digit := t.head[:len(t.head)-1], t.head[len(t.head)-1:]
	f.addRaw(stem)
	if len(before.endings) == endings*endingSize && digit[0] != '0' {
		// Each string is the one a thousand before it, but for one digit.
		stride := len(t.head) + endingSize
		f.addCopies(bytes.Repeat(digit, last/endingSize), len(digit), stride-len(digit), endings*stride)
		f.addRaw(digit)
	} else {
		f.addRaw(digit)
		f.addRecords(t.endings[:last], endingSize, t.head)
	}
	f.addRaw(t.endings[last:])
}

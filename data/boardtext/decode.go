package boardtext

import (
	"bufio"
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// Decode returns the text of r without a byte order mark, and as UTF-8 if it was UTF-16 or UTF-32.
// Other encodings pass unchanged, since they write boards in ASCII. A Reader does this by itself.
func Decode(r io.Reader) io.Reader { return &decoder{source: r} }

// decoder puts off choosing the encoding until the first Read, because choosing may block.
type decoder struct {
	source io.Reader
	chosen bool
}

func (d *decoder) Read(p []byte) (int, error) {
	if !d.chosen {
		d.chosen = true
		head := make([]byte, 4)
		n, err := io.ReadFull(d.source, head)
		switch err {
		case nil:
			d.source = transcode(io.MultiReader(bytes.NewReader(head), d.source))
		case io.EOF, io.ErrUnexpectedEOF: // a terminal would wait again if it were read past its end
			d.source = transcode(bytes.NewReader(head[:n]))
		default:
			return 0, err
		}
	}
	return d.source.Read(p)
}

func transcode(r io.Reader) io.Reader {
	buffered := bufio.NewReaderSize(r, 16)
	head, _ := buffered.Peek(4) // already in memory
	starts := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }
	// Without a mark, UTF-16 shows in the zero half of an ASCII character.
	zeroAt := func(i int) bool { return head[i] == 0 && head[i^1] != 0 }
	switch {
	case starts("\xef\xbb\xbf"):
		_, _ = buffered.Discard(3)
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return transform.NewReader(buffered, utf32.UTF32(utf32.BigEndian, utf32.UseBOM).NewDecoder())
	case starts("\xff\xfe"), starts("\xfe\xff"), len(head) == 4 && zeroAt(0) && zeroAt(2):
		return transform.NewReader(buffered, unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder())
	case len(head) == 4 && zeroAt(1) && zeroAt(3):
		return transform.NewReader(buffered, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder())
	}
	return buffered
}

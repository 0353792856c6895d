package intake

import (
	"encoding/binary"

	"github.com/pierrec/lz4/v4"
)

func unpackLZ4Block(full, packed []byte) bool {
	n, err := lz4.UncompressBlock(packed, full)
	return err == nil && n == len(full)
}

// A frame is its unpacked length, then blocks, each after its own length. Lengths are 32-bit and big-endian.
func unpackHadoopFrames(full, packed []byte) bool {
	for owed := 0; len(packed) >= 4; {
		length := int(binary.BigEndian.Uint32(packed))
		packed = packed[4:]
		if owed == 0 {
			owed = length
			continue
		}
		if length > len(packed) || owed > len(full) {
			return false
		}
		n, err := lz4.UncompressBlock(packed[:length], full[:owed])
		if err != nil {
			return false
		}
		packed, full = packed[length:], full[n:]
		owed -= n
	}
	return len(packed) == 0 && len(full) == 0
}

package export

// --unique deals a record for each row into buckets by class, on disk. Rows of one class meet in one bucket,
// so finding the repeats needs only a bucket in memory at a time.
// Rows that pack go another way: see unique_packed.go.

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"math/bits"
	"os"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
)

const (
	bucketCount  = 256
	recordSize   = 24
	spillRecords = 1 << 16 // how many a reader holds back: few enough for its cache
)

// place locates a row by its part and its offset there. Earlier rows have lower places, and none has 0.
type place uint64

func placeOf(part, offset int) place { return place(part+1)<<32 | place(offset) }
func (p place) part() int            { return int(p>>32) - 1 }
func (p place) offset() int          { return int(uint32(p)) }

type record struct {
	key   class // mixed with the rule
	place place
}

func (r record) append(bytes []byte) []byte {
	bytes = slices.Grow(bytes, recordSize)[:len(bytes)+recordSize]
	room := (*[recordSize]byte)(bytes[len(bytes)-recordSize:])
	binary.LittleEndian.PutUint64(room[0:], r.key.high)
	binary.LittleEndian.PutUint64(room[8:], r.key.low)
	binary.LittleEndian.PutUint64(room[16:], uint64(r.place))
	return bytes
}

func readRecord(bytes *[recordSize]byte) record {
	key := class{high: binary.LittleEndian.Uint64(bytes[0:]), low: binary.LittleEndian.Uint64(bytes[8:])}
	return record{key, place(binary.LittleEndian.Uint64(bytes[16:]))}
}

// repeats finds the rows whose class and rule an earlier row has.
type repeats struct {
	file *os.File
	held []heldRecords // by reader
	seen seenBoards    // for the part whose turn it is

	mu     sync.Mutex
	writer *bufio.Writer
	size   int64
	spills [][bucketCount + 1]int64 // where each bucket of a spill starts in the file, and where the last one ends
}

type heldRecords struct {
	buckets [bucketCount][]byte
	count   int
}

func newRepeats(scratchPath string, readers int) (*repeats, error) {
	file, err := os.Create(scratchPath)
	return &repeats{file: file, held: make([]heldRecords, readers), writer: bufio.NewWriterSize(file, 1<<18)}, err
}

func (r *repeats) close() error { return errors.Join(r.file.Close(), os.Remove(r.file.Name())) }

// ruleOf tells apart the settings under which one board has different answers.
func ruleOf(s *gen.Setting) uint64 { return uint64(s.GroupSize)<<32 | uint64(s.MinS) }

// add takes a row of a part, and its class.
func (r *repeats) add(part *data.Piece, row *data.Row, key class) {
	held := &r.held[part.Reader]
	key.low ^= ruleOf(row.Setting)
	bucket := &held.buckets[key.high%bucketCount]
	*bucket = record{key, placeOf(part.Index, offsetIn(part, row))}.append(*bucket)
	held.count++
}

func (r *repeats) spillIfFull(reader int) error {
	held := &r.held[reader]
	if held.count < spillRecords {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var starts [bucketCount + 1]int64
	for i, bucket := range held.buckets {
		starts[i] = r.size
		r.size += int64(len(bucket))
		_, _ = r.writer.Write(bucket) // Flush reports it
		held.buckets[i] = bucket[:0]
	}
	held.count = 0
	starts[bucketCount] = r.size
	r.spills = append(r.spills, starts)
	return r.writer.Flush()
}

// find passes the repeats to found, some at a time and one call at a time.
func (r *repeats) find(ctx context.Context, found func([]place)) error {
	foundInTurn := func(repeats []place) {
		r.mu.Lock()
		defer r.mu.Unlock()
		found(repeats)
	}
	workers, ctx := errgroup.WithContext(ctx)
	for worker := range r.held {
		workers.Go(func() error {
			firsts := firstRecords{found: foundInTurn}
			for bucket := worker; bucket < bucketCount && ctx.Err() == nil; bucket += len(r.held) {
				if err := r.readBucket(bucket, &firsts); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return workers.Wait()
}

func (r *repeats) readBucket(bucket int, firsts *firstRecords) error {
	firsts.reset()
	var records []byte
	for i := range r.spills {
		start, end := r.spills[i][bucket], r.spills[i][bucket+1]
		records = slices.Grow(records[:0], int(end-start))[:end-start]
		if _, err := r.file.ReadAt(records, start); err != nil {
			return err
		}
		firsts.addAll(records)
	}
	for i := range r.held {
		firsts.addAll(r.held[i].buckets[bucket])
	}
	return nil
}

// firstRecords is a hash table of the earliest record of each key. The keys are hashes already,
// which makes it several times faster than a map.
type firstRecords struct {
	slots   []record // a power of two of them, at most half used
	used    int
	repeats []place
	found   func([]place)
}

func (f *firstRecords) reset() {
	clear(f.slots)
	f.used = 0
}

func (f *firstRecords) addAll(records []byte) {
	if needed := 2 * (f.used + len(records)/recordSize); needed > len(f.slots) {
		f.grow(needed)
	}
	for ; len(records) > 0; records = records[recordSize:] {
		f.add(readRecord((*[recordSize]byte)(records)))
	}
	f.found(f.repeats)
	f.repeats = f.repeats[:0]
}

func (f *firstRecords) grow(slots int) {
	old := f.slots
	f.slots, f.used = make([]record, 1<<bits.Len(uint(slots))), 0
	for _, r := range old {
		if r.place != 0 {
			f.add(r)
		}
	}
}

func (f *firstRecords) add(r record) {
	for i := r.key.low; ; i++ {
		switch slot := &f.slots[i&uint64(len(f.slots)-1)]; {
		case slot.place == 0:
			*slot = r
			f.used++
			return
		case slot.key == r.key:
			f.repeats = append(f.repeats, max(slot.place, r.place))
			slot.place = min(slot.place, r.place)
			return
		}
	}
}

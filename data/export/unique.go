package export

// --unique deals a record for each row into buckets by class, on disk. Rows of one class meet in one bucket,
// so finding the repeats needs only a bucket in memory at a time.
// Rows that pack go another way: see unique_packed.go.

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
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

// place locates a row by its part and its offset there. Earlier rows have lower places.
type place uint64

func placeOf(part, offset int) place { return place(part)<<32 | place(offset) }
func (p place) part() int            { return int(p >> 32) }
func (p place) offset() int          { return int(uint32(p)) }

type record struct {
	key   class // mixed with the rule
	place place
}

func (r record) append(bytes []byte) []byte {
	bytes = binary.LittleEndian.AppendUint64(bytes, r.key.high)
	bytes = binary.LittleEndian.AppendUint64(bytes, r.key.low)
	return binary.LittleEndian.AppendUint64(bytes, uint64(r.place))
}

func readRecord(bytes []byte) record {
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
			firsts := map[class]place{}
			for bucket := worker; bucket < bucketCount && ctx.Err() == nil; bucket += len(r.held) {
				if err := r.findIn(bucket, firsts, foundInTurn); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return workers.Wait()
}

// findIn takes a map only to reuse its memory.
func (r *repeats) findIn(bucket int, firsts map[class]place, found func([]place)) error {
	clear(firsts)
	var records []byte
	for i := range r.spills {
		start, end := r.spills[i][bucket], r.spills[i][bucket+1]
		records = slices.Grow(records[:0], int(end-start))[:end-start]
		if _, err := r.file.ReadAt(records, start); err != nil {
			return err
		}
		found(meet(firsts, records))
	}
	for i := range r.held {
		found(meet(firsts, r.held[i].buckets[bucket]))
	}
	return nil
}

// meet adds records to the earliest place of each key, and returns the later places.
func meet(firsts map[class]place, records []byte) (repeats []place) {
	for ; len(records) > 0; records = records[recordSize:] {
		r := readRecord(records)
		if other, isRepeat := firsts[r.key]; isRepeat {
			repeats = append(repeats, max(other, r.place))
			r.place = min(other, r.place)
		}
		firsts[r.key] = r.place
	}
	return repeats
}

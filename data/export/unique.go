package export

// Unique takes a reading of the run of its own. It deals a record for each solved row into buckets by class,
// on disk, and then needs only one bucket in memory at a time to mark the first row of each class.

import (
	"context"
	"encoding/binary"
	"errors"
	"os"

	"github.com/boardmill/boardmill/data"
)

const (
	bucketCount = 1024
	recordSize  = 24 // the class, then the place
	chunkSize   = 2048 * recordSize
)

// place locates a row by the index of its part and its offset there.
type place struct{ part, offset uint32 }

func (j *job) place(part int, row *data.Row) place {
	return place{uint32(part), uint32(row.ID - j.parts[part].First)}
}

// rowSet has a bit for each id of the parts that have a file.
type rowSet [][]uint64

func newRowSet(parts []data.Part) rowSet {
	set := make(rowSet, len(parts))
	for i, part := range parts {
		set[i] = make([]uint64, (part.End-part.First+63)/64)
	}
	return set
}

func (s rowSet) add(p place)      { s[p.part][p.offset/64] |= 1 << (p.offset % 64) }
func (s rowSet) has(p place) bool { return s[p.part][p.offset/64]>>(p.offset%64)&1 != 0 }

type record struct {
	class class
	place place
}

// findFirsts sets j.firsts to the lowest solved id of each class and rule.
func (j *job) findFirsts(ctx context.Context, scratchPath string) (err error) {
	file, err := os.Create(scratchPath)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close(), os.Remove(scratchPath)) }()
	spill := &spill{file: file}
	err = inOrder(ctx, len(j.parts), func(ctx context.Context, part int) (func() error, error) {
		var classes classifier
		records := make([]record, 0, j.parts[part].End-j.parts[part].First)
		statuses, err := j.readSolved(ctx, part, func(row *data.Row) error {
			key := classes.of(row.Grid())
			key[1] ^= uint64(row.Setting.GroupSize)<<32 | uint64(row.Setting.MinS)
			records = append(records, record{key, j.place(part, row)})
			return nil
		})
		return func() error {
			j.tally(statuses)
			j.advance(j.parts[part])
			return spill.add(records)
		}, err
	})
	if err != nil {
		return err
	}
	j.firsts = newRowSet(j.parts)
	return inOrder(ctx, bucketCount, func(_ context.Context, bucket int) (func() error, error) {
		firsts, records, err := spill.firsts(bucket)
		return func() error {
			for _, first := range firsts {
				j.firsts.add(first)
			}
			j.summary.Duplicates += int64(records - len(firsts))
			return nil
		}, err
	})
}

// spill keeps each bucket's records in the order they came: full chunks in one file, and the rest in memory.
type spill struct {
	file    *os.File
	size    int64
	buckets [bucketCount]struct {
		chunks []int64 // offsets in the file
		tail   []byte
	}
}

func (s *spill) add(records []record) error {
	for _, r := range records {
		bucket := &s.buckets[r.class[0]%bucketCount]
		for _, word := range [...]uint64{r.class[0], r.class[1], uint64(r.place.part)<<32 | uint64(r.place.offset)} {
			bucket.tail = binary.LittleEndian.AppendUint64(bucket.tail, word)
		}
		if len(bucket.tail) < chunkSize {
			continue
		}
		if _, err := s.file.Write(bucket.tail); err != nil {
			return err
		}
		bucket.chunks, bucket.tail = append(bucket.chunks, s.size), bucket.tail[:0]
		s.size += chunkSize
	}
	return nil
}

// firsts returns the place of the first record of each class in a bucket, and the number of its records.
func (s *spill) firsts(index int) (firsts []place, records int, err error) {
	bucket := &s.buckets[index]
	records = (len(bucket.chunks)*chunkSize + len(bucket.tail)) / recordSize
	seen := make(map[class]struct{}, min(records, 1<<20))
	scan := func(chunk []byte) {
		for ; len(chunk) > 0; chunk = chunk[recordSize:] {
			seen[class{binary.LittleEndian.Uint64(chunk), binary.LittleEndian.Uint64(chunk[8:])}] = struct{}{}
			if len(seen) > len(firsts) {
				where := binary.LittleEndian.Uint64(chunk[16:])
				firsts = append(firsts, place{uint32(where >> 32), uint32(where)})
			}
		}
	}
	chunk := make([]byte, min(len(bucket.chunks), 1)*chunkSize)
	for _, offset := range bucket.chunks {
		if _, err := s.file.ReadAt(chunk, offset); err != nil {
			return nil, 0, err
		}
		scan(chunk)
	}
	scan(bucket.tail)
	return firsts, records, nil
}

package export

import (
	"errors"
	"fmt"
	"os"

	"github.com/boardmill/boardmill/data/internal/columnar"
)

const (
	shardBytes  = 128 << 20
	shardGroups = 2000
)

// splitFiles writes the row groups of one split into shards, SPLIT-00000-of-0000N.parquet.
type splitFiles struct {
	stem, label string // the stem is a shard's path up to its number
	schema      []columnar.Field
	shardBytes  int64

	writer    *columnar.FileWriter // nil between shards
	checksums []uint32             // of the finished shards
}

// draftPath is a shard's path until the number of shards is known.
func (s *splitFiles) draftPath(shard int) string { return fmt.Sprintf("%s-%05d", s.stem, shard) }

// Write appends to the shard in hand. It gets a row group at a time, so no file need stay open.
func (s *splitFiles) Write(content []byte) (int, error) {
	file, err := os.OpenFile(s.draftPath(len(s.checksums)), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return 0, err
	}
	written, err := file.Write(content)
	return written, errors.Join(err, file.Close())
}

// shard begins one if none is in hand.
func (s *splitFiles) shard() *columnar.FileWriter {
	if s.writer == nil {
		s.writer = columnar.NewFileWriter(s, s.schema, s.label)
	}
	return s.writer
}

func (s *splitFiles) endShard() error {
	err := s.shard().Finish()
	s.checksums = append(s.checksums, s.writer.Checksum())
	s.writer = nil
	return err
}

func (s *splitFiles) add(encoded *columnar.Group) error {
	s.shard().Add(encoded)
	bytes, groups, err := s.writer.Size()
	if err == nil && (bytes >= s.shardBytes || groups >= shardGroups) {
		return s.endShard()
	}
	return err
}

func (s *splitFiles) finish() error {
	if s.writer != nil || s.checksums == nil { // an empty split has an empty file
		if err := s.endShard(); err != nil {
			return err
		}
	}
	for shard := range s.checksums {
		draft := s.draftPath(shard)
		if err := os.Rename(draft, fmt.Sprintf("%s-of-%05d.parquet", draft, len(s.checksums))); err != nil {
			return err
		}
	}
	return nil
}

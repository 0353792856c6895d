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

	file      *os.File
	writer    *columnar.FileWriter // nil between shards
	checksums []uint32             // of the finished shards
}

// draftPath is a shard's path until the number of shards is known.
func (s *splitFiles) draftPath(shard int) string { return fmt.Sprintf("%s-%05d", s.stem, shard) }

func (s *splitFiles) beginShard() (err error) {
	if s.file, err = os.Create(s.draftPath(len(s.checksums))); err == nil {
		s.writer = columnar.NewFileWriter(s.file, s.schema, s.label)
	}
	return err
}

func (s *splitFiles) endShard() error {
	err := s.writer.Finish()
	s.checksums = append(s.checksums, s.writer.Checksum())
	s.writer = nil
	return errors.Join(err, syncAndClose(s.file))
}

func (s *splitFiles) add(encoded *columnar.Group) error {
	if s.writer == nil {
		if err := s.beginShard(); err != nil {
			return err
		}
	}
	s.writer.Add(encoded)
	bytes, groups, err := s.writer.Size()
	if err == nil && (bytes >= s.shardBytes || groups >= shardGroups) {
		return s.endShard()
	}
	return err
}

func (s *splitFiles) finish() error {
	if s.file == nil { // an empty split has an empty file
		if err := s.beginShard(); err != nil {
			return err
		}
	}
	if s.writer != nil {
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

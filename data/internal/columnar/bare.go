package columnar

// A file with structs gets a footer without statistics. In such a file fastparquet takes a member's count of nulls
// from another column, and fails if that has none. parquet-go's types cannot leave the statistics out, so here are some that do.

import (
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

type bareFooter struct {
	Version   int32                  `thrift:"1,required"`
	Schema    []format.SchemaElement `thrift:"2,required"`
	Rows      int64                  `thrift:"3,required"`
	Groups    []bareGroup            `thrift:"4,required"`
	Values    []format.KeyValue      `thrift:"5,optional"`
	CreatedBy string                 `thrift:"6,optional"`
}

type bareGroup struct {
	Columns []bareChunk `thrift:"1,required"`
	Size    int64       `thrift:"2,required"`
	Rows    int64       `thrift:"3,required"`
}

type bareChunk struct {
	Offset int64      `thrift:"2,required"`
	Column bareColumn `thrift:"3,required"`
}

type bareColumn struct {
	Type             format.Type             `thrift:"1,required"`
	Encodings        []format.Encoding       `thrift:"2,required"`
	Path             []string                `thrift:"3,required"`
	Codec            format.CompressionCodec `thrift:"4,required"`
	Values           int64                   `thrift:"5,required"`
	Size             int64                   `thrift:"6,required"`
	StoredSize       int64                   `thrift:"7,required"`
	DataOffset       int64                   `thrift:"9,required"`
	DictionaryOffset int64                   `thrift:"11,optional"`
}

// withoutStatistics returns an encoded footer with only the members above.
func withoutStatistics(footer []byte) ([]byte, error) {
	bare := bareFooter{Groups: []bareGroup{}}
	if err := thrift.Unmarshal(new(thrift.CompactProtocol), footer, &bare); err != nil {
		return nil, err
	}
	return thrift.Marshal(new(thrift.CompactProtocol), &bare)
}

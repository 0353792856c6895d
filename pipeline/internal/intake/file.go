package intake

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/boardmill/boardmill/data/boardtext"
)

const (
	headSize     = 64 << 10 // of a file, from which its format is told
	magicSize    = 8
	parquetMagic = "PAR1"
)

// foreignFormats are files that people may well try, with what to do instead.
var foreignFormats = []struct{ magic, what, advice string }{
	{"PK\x03\x04", "a workbook or a zip archive", "save it as CSV, or unpack it"},
	{"\xd0\xcf\x11\xe0", "an Office file", "save it as CSV or plain text"},
	{"\x1f\x8b", "a gzip file", "unpack it into --from -"},
	{"\x28\xb5\x2f\xfd", "a zstd file", "unpack it into --from -"},
	{"ARROW1", "an Arrow file", "save it as Parquet"},
	{`{\rtf`, "rich text", "save it as plain text"},
}

var jsonStart = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"[^"]*"\s*:`)

// heads saves a folder of thousands of small files from making a large buffer for each.
var heads = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, headSize) }}

func (in *intake) readFile(path string) error {
	if info, err := os.Stat(path); path == stdinPath || err == nil && !info.Mode().IsRegular() {
		pipe := openPipe(in.ctx, path)
		defer func() { _ = pipe.Close() }()
		return in.readStream(path, pipe, nil)
	}
	file, err := os.Open(path)
	if err != nil {
		return openError(path, err)
	}
	defer func() { _ = file.Close() }()
	return in.readStream(path, file, file)
}

// openPipe reads stdin or a pipe in the background, so that a silent writer cannot hold up a cancellation.
func openPipe(ctx context.Context, path string) io.ReadCloser {
	reader, writer := io.Pipe()
	stop := context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	file := os.Stdin
	go func() {
		defer stop()
		var err error
		if path != stdinPath {
			if file, err = os.Open(path); err != nil {
				writer.CloseWithError(openError(path, err))
				return
			}
			defer func() { _ = file.Close() }()
		}
		_, err = io.Copy(writer, file)
		writer.CloseWithError(err)
	}()
	return reader
}

// stoppable ends with its context, so that a long text without boards cannot hold up a cancellation either.
type stoppable struct {
	ctx    context.Context
	source io.Reader
}

func (s stoppable) Read(buffer []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.source.Read(buffer)
}

// readStream tells a stream's format and reads it. If the stream is a plain file, that is given too.
func (in *intake) readStream(path string, stream io.Reader, file *os.File) error {
	name, extension := displayName(path), strings.ToLower(filepath.Ext(path))
	in.partition = partitionOf(path)
	magic, err := io.ReadAll(io.LimitReader(stream, magicSize))
	if err != nil {
		return readError(name, err)
	}
	stream = io.MultiReader(bytes.NewReader(magic), stream)
	for _, format := range foreignFormats {
		if bytes.HasPrefix(magic, []byte(format.magic)) {
			return fault(name, "found %s, expected board text, CSV, JSONL or Parquet: %s", format.what, format.advice)
		}
	}
	if bytes.HasPrefix(magic, []byte(parquetMagic)) || extension == ".parquet" {
		if file != nil {
			return in.readParquet(name, file)
		}
		return in.readCopy(name, func(file io.Writer) error { // since Parquet is read from its end
			_, err := io.Copy(file, stream)
			return err
		})
	}

	text, _ := heads.Get().(*bufio.Reader)
	defer heads.Put(text)
	text.Reset(boardtext.Decode(stoppable{in.ctx, stream}))
	head, err := text.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return readError(name, err)
	}
	out := &batcher{file: name, describer: in.describer, pass: in.emit}
	err = in.readAnyText(out, text, head, extension)
	return cmp.Or(out.flush(), err) // the boards before a fault are passed on too
}

func (in *intake) readAnyText(out *batcher, text *bufio.Reader, head []byte, extension string) error {
	emptyTask := extension == ".json" && len(head) == 0 // Spark writes one for a task with no rows
	if jsonStart.Match(head) || extension == ".jsonl" || extension == ".ndjson" || emptyTask {
		return in.readJSONL(out, text)
	}
	if header, found := findHeader(head, &in.partition, extension == ".csv" || extension == ".tsv"); found {
		return in.readCSV(out, text, header)
	}
	return in.readText(out, text)
}

func readError(name string, err error) error { return fmt.Errorf("reading %s: %w", name, err) }

func (in *intake) readText(out *batcher, text io.Reader) error {
	reader := boardtext.NewReader(text, out.file, in.describer.puzzle.name)
	for {
		board, err := reader.Next()
		if errors.Is(err, io.EOF) {
			in.noteSkipped(reader.Note())
			return nil
		}
		if err != nil {
			return err
		}
		if err := out.add(int64(board.Line), out.describer.Describe(board.Grid), board.Cells); err != nil {
			return err
		}
	}
}

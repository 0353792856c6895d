package pipeline

import (
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/boardtext"
	"github.com/boardmill/boardmill/pipeline/internal/intake"
	"github.com/boardmill/boardmill/solver"
)

// Workers run ahead of a slow board by at most this much, which keeps memory flat.
const (
	aheadBytes   = 64 << 20
	aheadBatches = 1 << 14
	batchRows    = 512
	bytesPerRow  = 200 // besides its cells
)

// batch is some judge-size boards, or one other board.
type batch struct {
	rows   []data.Row
	text   []byte
	weight int64
	ended  chan struct{} // gets a value when its rows have a Status
}

// stream reads board text into batches, and delivers them in order once they are solved.
type stream struct {
	config            SolveConfig // with its defaults filled in
	describer         *intake.Describer
	unsolved, inOrder chan *batch
	room              *semaphore.Weighted
	spare             sync.Pool

	// These belong to the reader.
	filling *batch
	nextID  int64
	large   int // the boards above judge size so far
	warned  bool
}

// recycle makes room for the reader, once a batch has been delivered.
func (s *stream) recycle(b *batch) {
	s.room.Release(b.weight)
	b.rows, b.text = b.rows[:0], b.text[:0]
	s.spare.Put(b)
}

func (s *stream) read(ctx context.Context) error {
	for _, name := range s.config.Files {
		if err := errors.Join(s.readFile(ctx, name), s.dispatch(ctx)); err != nil {
			return err
		}
	}
	return nil
}

func (s *stream) readFile(ctx context.Context, name string) (err error) {
	input := s.config.Stdin
	if name == "-" {
		name = "stdin"
	} else {
		file, err := openBoards(name)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }() // it was only read
		input = file
	}
	name = strings.ToValidUTF8(name, "?")
	// A read may wait for a person, who should first get the answers so far.
	reader := boardtext.NewReader(readFunc(func(buffer []byte) (int, error) {
		if err := s.dispatch(ctx); err != nil {
			return 0, err
		}
		return input.Read(buffer)
	}), name, s.config.Puzzle)
	source := []byte(name + ":")
	for {
		board, err := reader.Next()
		if errors.Is(err, io.EOF) {
			if note := reader.Note(); note != "" {
				s.config.Note(note)
			}
			return nil
		} else if err != nil {
			return err
		}
		source = strconv.AppendInt(source[:len(name)+1], int64(board.Line), 10)
		if err := s.add(ctx, board.Grid, string(source)); err != nil {
			return err
		}
	}
}

func openBoards(name string) (*os.File, error) {
	if info, err := os.Stat(name); errors.Is(err, os.ErrNotExist) {
		return nil, &solver.InputError{Place: name, Cause: "no such file"}
	} else if err == nil && info.IsDir() {
		return nil, &solver.InputError{Place: name, Cause: "found a folder, expected a file; name its files, or use run --from"}
	}
	return os.Open(name)
}

type readFunc func([]byte) (int, error)

func (f readFunc) Read(buffer []byte) (int, error) { return f(buffer) }

func (s *stream) add(ctx context.Context, board solver.Grid, source string) error {
	setting := s.describer.Describe(board)
	mayBeSlow := !setting.JudgeSize()
	if mayBeSlow {
		s.countLarge()
		if err := s.dispatch(ctx); err != nil {
			return err
		}
	}
	if s.filling == nil {
		s.filling = s.spare.Get().(*batch)
	}
	b := s.filling
	start := len(b.text)
	facings := start + len(board.Cells)
	b.text = append(append(b.text, board.Cells...), make([]byte, setting.Cameras)...)
	b.rows = append(b.rows, data.Row{
		ID: s.nextID, Setting: setting, Source: source,
		Cells: b.text[start:facings:facings], Facings: b.text[facings:facings:len(b.text)],
	})
	s.nextID++
	if mayBeSlow || len(b.rows) == batchRows {
		return s.dispatch(ctx)
	}
	return nil
}

// countLarge warns once there are enough large boards for the workers' memory to matter.
func (s *stream) countLarge() {
	s.large++
	if !s.warned && s.large <= s.config.Workers {
		s.warned = warnOfMemory(s.large, s.config.Memory, s.config.Note)
	}
}

// dispatch sends off the batch that is being filled, if any.
func (s *stream) dispatch(ctx context.Context) error {
	b := s.filling
	if b == nil {
		return nil
	}
	s.filling, b.weight = nil, int64(cap(b.text)+cap(b.rows)*bytesPerRow)
	if err := s.room.Acquire(ctx, b.weight); err != nil {
		return err
	}
	if err := send(ctx, s.inOrder, b); err != nil {
		return err
	}
	return send(ctx, s.unsolved, b)
}

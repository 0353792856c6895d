package pipeline

import (
	"bytes"
	"sync"
	"sync/atomic"

	"github.com/boardmill/boardmill/data"
)

const (
	savedBytes     = 4 << 30 // for all shards together
	leastFileBytes = 4 << 10 // what a disk sets aside for the smallest file
)

// saver keeps the progress of unsolved boards on disk, beside the workers, which thus never wait for a flush.
type saver struct {
	writer *data.Writer
	note   func(string)
	sizes  map[int64]int64 // by id, of the files that were there at the start; never changed
	room   atomic.Int64    // bytes
	saves  atomic.Int64

	// A board always uses the same queue, so an older state never replaces a newer one.
	queues []chan func() error

	mu       sync.Mutex
	released []int64 // boards whose files are of no more use
	err      error   // the first of the writes
}

func newSaver(writer *data.Writer, queues int, shard data.Shard, note func(string)) (*saver, error) {
	s := &saver{writer: writer, note: note, sizes: map[int64]int64{}}
	sizes, err := writer.SearchSizes()
	var taken int64
	for id, size := range sizes {
		s.sizes[id] = max(size, leastFileBytes)
		taken += s.sizes[id]
	}
	s.room.Store(roomForSearches(taken, freeBytes(writer.Dir), int64(max(1, shard.Count))))
	for range queues {
		s.queues = append(s.queues, make(chan func() error, 4))
	}
	return s, err
}

// roomForSearches returns how many more bytes a shard's saved searches may take. Past that, a board that times out
// keeps only its row. They leave half of the free disk to the rows, which matter more.
func roomForSearches(taken, free, shards int64) int64 {
	halfTheDisk := free/shards/2 + taken/2
	return min(savedBytes/shards, halfTheDisk) - taken
}

// start returns a function that waits for the writes, and ends the saver.
func (s *saver) start() (stop func() error) {
	var writers sync.WaitGroup
	for _, queue := range s.queues {
		writers.Go(func() {
			for write := range queue {
				err := doWithout(write(), s.note)
				s.mu.Lock()
				s.err = worse(s.err, err)
				s.mu.Unlock()
			}
		})
	}
	return func() error {
		for _, queue := range s.queues {
			close(queue)
		}
		writers.Wait()
		return s.failure()
	}
}

func (s *saver) failure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

func (s *saver) enqueue(id int64, write func() error) { s.queues[id%int64(len(s.queues))] <- write }

// load returns a board's search, or nil, and the size of its file, which may be there and yet of no use.
func (s *saver) load(id int64) (saved *search, size int64) {
	if size = s.sizes[id]; size > 0 {
		if row, state := s.writer.LoadSearch(id); row != nil {
			saved = &search{*row, state}
		}
	}
	return saved, size
}

// save replaces a board's file, which had oldSize bytes, and returns about the size of the new one.
func (s *saver) save(row *data.Row, state []byte, oldSize int64) int64 {
	reached := *row
	reached.Facings = bytes.Clone(row.Facings) // the search goes on
	size := max(int64(len(row.Facings)+len(state)), leastFileBytes)
	s.room.Add(oldSize - size)
	s.enqueue(row.ID, func() error {
		err := s.writer.SaveSearch(&reached, state)
		if err == nil {
			s.saves.Add(1)
		}
		return err
	})
	return size
}

// flush waits for the writes so far.
func (s *saver) flush() {
	var flushed sync.WaitGroup
	flushed.Add(len(s.queues))
	for queue := range s.queues {
		s.enqueue(int64(queue), func() error { flushed.Done(); return nil })
	}
	flushed.Wait()
}

// hasRoom tells the user when there is none.
func (s *saver) hasRoom() bool {
	full := s.room.Load() <= 0
	if full {
		s.note("Saved progress has used up its share of the disk, so some boards that time out keep only their rows")
	}
	return !full
}

// release gives up a board's file, once the row that takes its place is published or stored.
func (s *saver) release(id, size int64) {
	s.room.Add(size)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.released = append(s.released, id)
}

func (s *saver) takeReleased() []int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	released := s.released
	s.released = nil
	return released
}

func (s *saver) remove(ids []int64) {
	for _, id := range ids {
		s.enqueue(id, func() error { return s.writer.RemoveSearch(id) })
	}
}

// Package shared lets the workers of a run build each table once, when it has become worth building.
//
// Nobody waits for the table of a Slot. Until one is ready, boards are solved without it, and what they cost is paid
// into its slot. The worker whose payment reaches the price builds it, so a job of any length spends
// at most about twice what the better choice would have.
package shared

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// slotBytes is what an empty slot and its key are charged.
const slotBytes = 200

// patience is the nanoseconds that workers lose during a build before they start to give way to the builder,
// who would otherwise seldom get a turn if they outnumber the CPUs.
const patience = 10e6

// Store holds slots, and keeps their tables within a budget.
type Store struct {
	room  atomic.Int64
	slots sync.Map
}

// NewStore returns a store that holds at most that many bytes.
func NewStore(bytes int64) *Store {
	store := new(Store)
	store.room.Store(bytes)
	return store
}

// reserve takes bytes from the budget, and reports whether they were there.
func (s *Store) reserve(bytes int64) bool {
	for {
		room := s.room.Load()
		if room < bytes {
			return false
		}
		if s.room.CompareAndSwap(room, room-bytes) {
			return true
		}
	}
}

// release returns bytes to the budget.
func (s *Store) release(bytes int64) { s.room.Add(bytes) }

// Slot is the place of one table. A nil slot never has one.
type Slot[T any] struct {
	table atomic.Pointer[T]
	store *Store
	price int64
	owed  atomic.Int64
	taken atomic.Bool // by a builder, or for good once the table is ready or has been refused

	building atomic.Bool
}

// Find returns the slot for a key, or nil if there is no room for a new one. The price is that of building, in nanoseconds.
// Keys of tables of different types must differ.
func Find[T any](store *Store, key any, price float64) *Slot[T] {
	found, known := store.slots.Load(key)
	if !known {
		if !store.reserve(slotBytes) {
			return nil
		}
		slot := &Slot[T]{store: store, price: nanoseconds(price)}
		slot.owed.Store(slot.price)
		found, known = store.slots.LoadOrStore(key, slot)
		if known {
			store.release(slotBytes)
		}
	}
	slot, _ := found.(*Slot[T])
	return slot
}

// nanoseconds cuts an estimate down to where sums of it cannot overflow.
func nanoseconds(estimate float64) int64 { return int64(min(estimate, 1<<50)) }

// Table returns the table, or nil if it is not ready.
func (s *Slot[T]) Table() *T {
	if s == nil {
		return nil
	}
	return s.table.Load()
}

// Pay records the nanoseconds that the table would have saved, and reports whether the caller must now build it.
// The caller then calls Build, Postpone, or neither to refuse the table for good.
func (s *Slot[T]) Pay(saving float64) bool {
	if s == nil {
		return false
	}
	if s.building.Load() {
		lost := -s.owed.Add(-nanoseconds(saving))
		if lost > patience {
			runtime.Gosched()
		}
	}
	if s.taken.Load() {
		return false
	}
	owed := s.owed.Add(-nanoseconds(saving))
	return owed <= 0 && s.taken.CompareAndSwap(false, true)
}

// Build publishes a table of that many bytes, or refuses it for good if they are not left in the budget.
// If build is interrupted it returns nil, which postpones the table.
func (s *Slot[T]) Build(bytes int64, build func() *T) {
	if !s.store.reserve(bytes) {
		return
	}
	s.building.Store(true)
	defer s.building.Store(false)
	table := build()
	if table != nil {
		s.table.Store(table)
		return
	}
	s.store.release(bytes)
	s.Postpone()
}

// Postpone frees the slot for another try at twice the price, so that deadlines
// too short for the table waste an ever smaller share of the run.
func (s *Slot[T]) Postpone() {
	s.price = nanoseconds(2 * float64(s.price))
	s.owed.Store(s.price)
	s.taken.Store(false)
}

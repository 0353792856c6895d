package shared

import (
	"sync"
	"weak"
)

// Growing is the place of a table that its users build as they need it, and count against their own memory.
// All who use it at one time have the same one. Between users it lives on if the store has room. The zero value is ready.
type Growing[T any] struct {
	mutex   sync.Mutex
	table   weak.Pointer[T]
	kept    *T
	charged int64
}

// Peek returns the table, or nil if there is none.
func (g *Growing[T]) Peek() *T {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.table.Value()
}

// Get returns the table, and begins one if there is none.
func (g *Growing[T]) Get(begin func() *T) *T {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	table := g.table.Value()
	if table == nil {
		table = begin()
		g.table = weak.Make(table)
	}
	return table
}

// Keep charges the table's present size to a store, or leaves the table to its users if that has no room.
func (g *Growing[T]) Keep(store *Store, bytes int64) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	store.release(g.charged)
	g.kept, g.charged = nil, 0
	if store.reserve(bytes) {
		g.kept, g.charged = g.table.Value(), bytes
	}
}

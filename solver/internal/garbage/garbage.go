// Package garbage keeps the buffers of one board from counting against the memory limit of the next.
package garbage

import "runtime"

// leastBytes is garbage that takes longer to make than to collect.
const leastBytes = 8 << 20

// Collect frees the bytes that a solver has dropped, if they are a large part of its limit.
// Left alone, the collector would wait until the next board had doubled the heap.
func Collect(dropped, limit int64) {
	if dropped > max(limit/4, leastBytes) {
		runtime.GC()
	}
}

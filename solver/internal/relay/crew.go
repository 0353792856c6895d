package relay

import (
	"context"
	"slices"
	"sync"
)

// Crew joins queues with the goroutines that would help them. The zero value is ready.
type Crew struct {
	mutex  sync.Mutex
	queues []*Queue      // replaced, never changed, so that helpers can range over it
	news   chan struct{} // closed when there may be new work; nil if no helper has asked since
	turn   int
}

// Help runs the jobs of the crew's queues, in turn, until the context ends.
func (c *Crew) Help(ctx context.Context) {
	for ctx.Err() == nil {
		queues, turn, news := c.look()
		helped := false
		for i := 0; i < len(queues) && !helped; i++ {
			helped = queues[(turn+i)%len(queues)].help(ctx)
		}
		if !helped {
			select {
			case <-news:
			case <-ctx.Done():
			}
		}
	}
	// This helper may have left a job and a seat to another.
	c.wake()
}

func (c *Crew) look() (queues []*Queue, turn int, news <-chan struct{}) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.news == nil {
		c.news = make(chan struct{})
	}
	c.turn++
	return c.queues, c.turn, c.news
}

func (c *Crew) wake() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.news != nil {
		close(c.news)
		c.news = nil
	}
}

func (c *Crew) add(q *Queue) {
	c.mutex.Lock()
	c.queues = append(slices.Clip(c.queues), q)
	c.mutex.Unlock()
	c.wake()
}

func (c *Crew) remove(q *Queue) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.queues = slices.DeleteFunc(slices.Clone(c.queues), func(other *Queue) bool { return other == q })
}

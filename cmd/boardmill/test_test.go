package main

import (
	"testing"
	"time"
)

func TestALongSuiteIsForeseen(t *testing.T) {
	for _, c := range []struct {
		elapsed     time.Duration
		done, total int64
		want        bool
	}{{4 * time.Second, 8, 500, true}, {time.Second, 1, 500, false}, {4 * time.Second, 100, 500, false}, {time.Minute, 1, 50, false}} {
		if takesMinutes(c.elapsed, c.done, c.total) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

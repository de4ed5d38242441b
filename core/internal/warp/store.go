// Package warp keeps results between calls, so that a later query can skip to
// what an earlier one worked out.
//
// A key is a digest of everything that its value depends on. Changed input
// therefore asks for another key, and the stale value ages out unread.
package warp

import (
	"container/list"
	"sync"
)

// Value is something that a Store keeps. It must not change once stored.
type Value interface {
	// Bytes estimates the memory that the value holds on to.
	Bytes() int64
}

// entryBytes is what the store itself spends on a value.
const entryBytes = 160

type entry struct {
	key   Key
	value Value
	bytes int64
}

// Store holds values up to a byte budget, evicting the least recently used.
// It is safe for concurrent use. A nil Store holds nothing.
type Store struct {
	mutex        sync.Mutex
	budget, used int64
	entries      map[Key]*list.Element
	recent       list.List
}

// NewStore returns an empty store.
func NewStore(budget int64) *Store { return &Store{budget: budget, entries: map[Key]*list.Element{}} }

// Get returns the value under a key, if the store has one of that type.
func Get[T Value](s *Store, key Key) (value T, found bool) {
	if s == nil {
		return value, false
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if element := s.entries[key]; element != nil {
		s.recent.MoveToFront(element)
		value, found = element.Value.(entry).value.(T)
	}
	return value, found
}

// Put stores a value in place of any other under its key, unless it alone exceeds the budget.
func (s *Store) Put(key Key, value Value) {
	if s == nil {
		return
	}
	added := entry{key, value, value.Bytes() + entryBytes}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if old := s.entries[key]; old != nil {
		s.remove(old)
	}
	if added.bytes > s.budget {
		return
	}
	for s.used+added.bytes > s.budget {
		s.remove(s.recent.Back())
	}
	s.entries[key] = s.recent.PushFront(added)
	s.used += added.bytes
}

func (s *Store) remove(element *list.Element) {
	removed := s.recent.Remove(element).(entry)
	delete(s.entries, removed.key)
	s.used -= removed.bytes
}

// Budget returns the most memory that the store may use.
func (s *Store) Budget() int64 { return s.budget }

// Room returns the size at which a value that a call builds up bit by bit should
// stop growing, so as to leave space for the call's other values.
func (s *Store) Room() int64 { return s.budget / 4 }

// Bytes returns the memory in use.
func (s *Store) Bytes() int64 {
	if s == nil {
		return 0
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.used
}

package draft

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A new format takes new keys, and every release must read the older ones.
const (
	// StorageKey names a tab's own draft.
	StorageKey = "planfront.draft.v1"
	// savedPrefix, before a time in milliseconds, names a draft that all tabs see.
	savedPrefix = "planfront.saved.v1."
)

// MostSaved drafts are kept. Past that, the oldest goes.
const MostSaved = 20

// Storage is one of the browser's. One that the browser forbids is empty and full.
type Storage interface {
	// Get returns nothing for an unknown key.
	Get(key string) string
	Set(key, text string) error
	Remove(key string)
	Keys() []string
}

// Stored returns the draft as the text that storage keeps.
func (d *Draft) Stored() string {
	data, _ := json.Marshal(d) // strings and booleans always encode
	return string(data)
}

// Restore reads what Stored wrote, and reports whether it could.
func Restore(stored string) (d Draft, ok bool) {
	err := json.Unmarshal([]byte(stored), &d)
	return d, err == nil && len(d.Objectives) > 0
}

// Store saves a tab's drafts. A save replaces only the very version that the tab
// went on from, so two tabs that edit the same draft end with one each.
type Store struct {
	// Tab is the tab's own storage, and Shared that of all tabs.
	Tab, Shared Storage
	// base is the key of the saved version that the tab's draft grew from.
	base string
}

// Saved is a draft in the store.
type Saved struct {
	Draft
	At  time.Time
	key string
}

// Resume returns the tab's draft or, in a new tab, the latest of any.
func (s *Store) Resume() (Draft, bool) {
	own := s.Tab.Get(StorageKey)
	d, hasOwn := Restore(own)
	for _, key := range s.keys() {
		if text := s.Shared.Get(key); !hasOwn || text == own {
			if saved, ok := Restore(text); ok {
				s.base = key
				return saved, true
			}
		}
	}
	return d, hasOwn
}

// Save keeps a draft. After an error, the version before it is still in the store.
func (s *Store) Save(d Draft, now time.Time) error {
	text, keys := d.Stored(), s.keys()
	if s.Tab.Set(StorageKey, text) != nil {
		s.Tab.Remove(StorageKey) // an older draft must not hide a newer saved one
	}
	at := now.UnixMilli()
	if len(keys) > 0 {
		at = max(at, savedAt(keys[0])+1) // the clock may stand still or go back
	}
	key := savedPrefix + strconv.FormatInt(at, 10)
	if err := s.Shared.Set(key, text); err != nil {
		// There may be room for one copy, if not for two. A failed write changes nothing.
		if !slices.Contains(keys, s.base) || s.Shared.Set(s.base, text) != nil {
			return err
		}
		return nil
	}
	kept := 1
	for _, older := range keys {
		if older == s.base || kept == MostSaved || s.Shared.Get(older) == text {
			s.Shared.Remove(older)
		} else {
			kept++
		}
	}
	s.base = key
	return nil
}

// StartAnew leaves the last saved draft in the store, whatever is saved next.
func (s *Store) StartAnew() { s.base = "" }

// List returns the saved drafts, the latest first.
func (s *Store) List() (all []Saved) {
	for _, key := range s.keys() {
		if d, ok := Restore(s.Shared.Get(key)); ok {
			all = append(all, Saved{d, time.UnixMilli(savedAt(key)), key})
		}
	}
	return all
}

// Continue makes the next save replace a saved draft.
func (s *Store) Continue(saved Saved) { s.base = saved.key }

// Forget takes a draft out of the shared storage, and out of the tab's storage.
func (s *Store) Forget(saved Saved) {
	s.Shared.Remove(saved.key)
	if saved.key == s.base {
		s.Tab.Remove(StorageKey)
	}
}

// keys lists the saved drafts, the latest first.
func (s *Store) keys() []string {
	keys := slices.DeleteFunc(s.Shared.Keys(), func(key string) bool { return !strings.HasPrefix(key, savedPrefix) })
	slices.SortFunc(keys, func(a, b string) int { return cmp.Compare(savedAt(b), savedAt(a)) })
	return keys
}

func savedAt(key string) int64 {
	at, _ := strconv.ParseInt(strings.TrimPrefix(key, savedPrefix), 10, 64) // zero sorts last
	return at
}

package core

import "github.com/planfront/planfront/core/internal/warp"

// Store keeps the work of earlier calls for later ones, within a byte budget.
// Calls may share one concurrently. Whatever it holds is keyed by all that it
// depends on, so it needs no clearing when statistics or sites change.
type Store struct{ values *warp.Store }

// NewStore returns an empty store that holds at most about so many bytes.
func NewStore(bytes int64) *Store { return &Store{warp.NewStore(bytes)} }

// Bytes returns the memory in use.
func (s *Store) Bytes() int64 { return s.shared().Bytes() }

// shared returns nil, which holds nothing, where the caller gave no store.
func (s *Store) shared() *warp.Store {
	if s == nil {
		return nil
	}
	return s.values
}

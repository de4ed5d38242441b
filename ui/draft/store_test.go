package draft

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/planfront/planfront/core/api"
)

// memory is a Storage with a quota in bytes.
type memory struct {
	texts map[string]string
	quota int
}

func newMemory(quota int) *memory { return &memory{map[string]string{}, quota} }

func (m *memory) Get(key string) string { return m.texts[key] }
func (m *memory) Remove(key string)     { delete(m.texts, key) }
func (m *memory) Keys() []string        { return slices.Collect(maps.Keys(m.texts)) }

func (m *memory) Set(key, text string) error {
	if len(strings.Join(slices.Collect(maps.Values(m.texts)), ""))-len(m.texts[key])+len(text) > m.quota {
		return errors.New("full")
	}
	m.texts[key] = text
	return nil
}

const plenty = 1 << 20

// openTab opens a tab, or with an earlier tab's storage reloads it, and returns the query that it resumes.
func openTab(own, shared Storage) (*Store, string) {
	store := &Store{Tab: own, Shared: shared}
	d, _ := store.Resume()
	return store, d.SQL
}

func (s *Store) saveQuery(sql string) error {
	return s.Save(From(api.Scenario{SQL: sql}), time.UnixMilli(1))
}

func (s *Store) mustSave(t *testing.T, queries ...string) {
	t.Helper()
	for _, sql := range queries {
		if err := s.saveQuery(sql); err != nil {
			t.Fatal(err)
		}
	}
}

func (s *Store) mustHold(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, saved := range s.List() {
		got = append(got, saved.SQL)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the store holds %q, want %q", got, want)
	}
}

func TestTwoTabsKeepADraftEach(t *testing.T) {
	shared := newMemory(plenty)
	first, _ := openTab(newMemory(plenty), shared)
	first.mustSave(t, "a", "ab")
	second, resumed := openTab(newMemory(plenty), shared)
	if resumed != "ab" {
		t.Errorf("a second tab opens on %q", resumed)
	}
	first.mustSave(t, "ab1")
	second.mustSave(t, "ab2", "ab22")
	first, resumed = openTab(first.Tab, shared)
	if resumed != "ab1" {
		t.Errorf("the first tab reloads to %q", resumed)
	}
	first.mustSave(t, "ab11")
	first.mustHold(t, "ab11", "ab22")
}

func TestOnlyTheOldestDraftsGo(t *testing.T) {
	shared := newMemory(plenty)
	shared.texts["another program's"] = "kept"
	store, _ := openTab(newMemory(plenty), shared)
	var want []string
	for i := range MostSaved + 2 {
		store.StartAnew()
		store.mustSave(t, fmt.Sprint(i))
		want = slices.Insert(want, 0, fmt.Sprint(i))
	}
	store.mustHold(t, want[:MostSaved]...)
	if shared.Get("another program's") == "" {
		t.Error("a foreign key was removed")
	}
}

func TestFullStorageLosesNoEarlierVersion(t *testing.T) {
	const quota = 1000
	store, _ := openTab(newMemory(quota), newMemory(quota))
	half := strings.Repeat("x", quota/2)
	store.mustSave(t, half, half+"y")
	if store.saveQuery(half+half) == nil {
		t.Error("a draft past the quota was reported saved")
	}
	if _, resumed := openTab(store.Tab, store.Shared); resumed != half+"y" {
		t.Errorf("a reload gives %d bytes", len(resumed))
	}
}

func TestDamagedDraftsAreNotRestored(t *testing.T) {
	for _, stored := range []string{"", "null", "{}", `{"sql": 1}`} {
		if _, ok := Restore(stored); ok {
			t.Errorf("%q was restored", stored)
		}
	}
}

package kit

import (
	"errors"
	"testing"

	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/protocol"
)

// storage holds texts of up to so many bytes each.
type storage struct {
	draft.Storage
	texts   map[string]string
	longest int
}

func newStorage(longest int) *storage { return &storage{texts: map[string]string{}, longest: longest} }

func (s *storage) Get(key string) string { return s.texts[key] }
func (s *storage) Remove(key string)     { delete(s.texts, key) }

func (s *storage) Set(key, text string) error {
	if len(text) > s.longest {
		return errors.New("full")
	}
	s.texts[key] = text
	return nil
}

type browserTab struct {
	Host
	own, shared *storage
}

func (b browserTab) Storages() (tab, shared draft.Storage) { return b.own, b.shared }

type settings struct {
	Name string `json:"name"`
}

// open starts a view whose default name is "default", and counts its runs.
func (b browserTab) open() (in *Inputs[settings], runs *int) {
	runs = new(int)
	in = &Inputs[settings]{
		Frame: &Frame{Host: b, operation: protocol.Skyline}, Value: &settings{"default"},
		Run: func() { *runs++ }, Usable: func(s settings) bool { return s.Name != "" },
	}
	in.Restore()
	return in, runs
}

func (b browserTab) rename(name string) {
	in, _ := b.open()
	in.Value.Name = name
	in.Commit()
}

func (b browserTab) mustOpenOn(t *testing.T, want string) {
	t.Helper()
	if in, _ := b.open(); in.Value.Name != want {
		t.Errorf("the view opens on %q, want %q", in.Value.Name, want)
	}
}

const roomy = 1 << 10

func TestCommitKeepsTheReleasedFormatAndRuns(t *testing.T) {
	tab := browserTab{own: newStorage(roomy), shared: newStorage(roomy)}
	in, runs := tab.open()
	in.Commit()
	if got := tab.shared.Get("planfront.skyline.v1"); got != `{"name":"default"}` || *runs != 1 {
		t.Errorf("kept %q and ran %d times", got, *runs)
	}
}

func TestATabKeepsItsOwnInputsAndANewOneTakesTheLatest(t *testing.T) {
	shared := newStorage(roomy)
	first, second := browserTab{own: newStorage(roomy), shared: shared}, browserTab{own: newStorage(roomy), shared: shared}
	first.rename("first")
	second.mustOpenOn(t, "first")
	second.rename("second")
	first.mustOpenOn(t, "first")
	browserTab{own: newStorage(roomy), shared: shared}.mustOpenOn(t, "second")
}

func TestOlderInputsOfAFullTabDoNotHideNewerOnes(t *testing.T) {
	tab := browserTab{own: newStorage(len(`{"name":"old"}`)), shared: newStorage(roomy)}
	tab.rename("old")
	tab.rename("newer")
	tab.mustOpenOn(t, "newer")
}

func TestDamagedInputsLeaveTheDefault(t *testing.T) {
	for _, kept := range []string{`{"name":"cut`, `{"name":1}`, `{}`} {
		tab := browserTab{own: newStorage(roomy), shared: newStorage(roomy)}
		tab.own.texts["planfront.skyline.v1"] = kept
		tab.mustOpenOn(t, "default")
	}
}

func TestTransientInputsDropTheKeptOnes(t *testing.T) {
	tab := browserTab{own: newStorage(roomy), shared: newStorage(roomy)}
	tab.rename("own")
	in, _ := tab.open()
	in.Transient = func() bool { return true }
	in.Commit()
	tab.mustOpenOn(t, "default")
}

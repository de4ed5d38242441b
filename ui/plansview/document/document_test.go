package document

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/kit"
)

type storage map[string]string

func (s storage) Get(key string) string      { return s[key] }
func (s storage) Set(key, text string) error { s[key] = text; return nil }
func (s storage) Remove(key string)          { delete(s, key) }
func (s storage) Keys() []string             { return slices.Collect(maps.Keys(s)) }

// page is as much of a full page as a document uses.
type page struct {
	kit.Host
	kit.Page
	tab, shared storage
	// opened holds what each change has reported.
	opened []bool
}

func (p *page) Storages() (tab, shared draft.Storage) { return p.tab, p.shared }
func (p *page) Later(func())                          {}
func (p *page) Embedded() bool                        { return false }
func (p *page) ResetAddress()                         {}

// start loads the page, or reloads it.
func (p *page) start() *Document {
	examples := []api.Scenario{{Title: "First", SQL: "select 1"}, {Title: "Second", SQL: "select 2"}}
	d := New(&kit.Frame{Host: p, Page: p}, examples, func(opened bool) { p.opened = append(p.opened, opened) })
	d.Resume()
	return d
}

func newPage() *page { return &page{tab: storage{}, shared: storage{}} }

func (d *Document) write(sql string) { d.Change(func(edited *draft.Draft) { edited.SQL = sql }) }

func (d *Document) mustShow(t *testing.T, example int, title, sql string) {
	t.Helper()
	if d.Example != example || d.Scenario.Title != title || d.Scenario.SQL != sql {
		t.Errorf("example %d, %q, %q is on show; want %d, %q, %q", d.Example, d.Scenario.Title, d.Scenario.SQL, example, title, sql)
	}
}

func TestOnlyAnEditMakesAnExampleTheUsersOwn(t *testing.T) {
	p := newPage()
	d := p.start()
	d.Tune(func(edited *draft.Draft) { edited.ToggleObjective(api.Money) })
	if d.Try(func(edited *draft.Draft) error { edited.SQL = "lost"; return errors.New("refused") }) == nil {
		t.Error("the edit's error was dropped")
	}
	d.mustShow(t, 0, "First", "select 1")
	if saved := d.Saved(); len(saved) > 0 {
		t.Errorf("an example was saved: %v", saved)
	}

	d.write("select 3")
	d.Choose(1)
	d.Choose(Own)
	d.mustShow(t, Own, "", "select 3")
	p.start().mustShow(t, Own, "", "select 3")
}

func TestUndoTellsAnEditFromAnotherScenario(t *testing.T) {
	p := newPage()
	d := p.start()
	d.write("select 3")
	d.Choose(1)
	p.opened = nil
	for range 3 {
		d.Move(-1)
	}
	d.mustShow(t, 0, "First", "select 1")
	if want := []bool{true, false}; !slices.Equal(p.opened, want) {
		t.Errorf("undoing reported %v, want %v", p.opened, want)
	}
	d.write("select 4")
	if d.CanMove(1) {
		t.Error("an edit left something to redo")
	}
}

func TestAnInvalidDraftKeepsItsLastScenario(t *testing.T) {
	d := newPage().start()
	d.Change(func(edited *draft.Draft) { edited.SQL, edited.Setup = "select 3", "{" })
	if d.Err == nil || d.Scenario.SQL != "select 1" {
		t.Errorf("the error is %v, and the query %q", d.Err, d.Scenario.SQL)
	}
	d.Change(func(edited *draft.Draft) { edited.Setup = "{}" })
	d.mustShow(t, Own, "", "select 3")
}

func TestALinkIsSavedOnlyOnceItIsEdited(t *testing.T) {
	d := newPage().start()
	d.write("select 3")
	d.Load(draft.From(api.Scenario{SQL: "select 4"}))
	before := len(d.Saved())
	d.write("select 5")
	if after := len(d.Saved()); before != 1 || after != 2 {
		t.Errorf("%d scenarios were saved before the edit and %d after, want 1 and 2", before, after)
	}
}

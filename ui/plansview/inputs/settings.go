package inputs

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/kit"
	"github.com/planfront/planfront/ui/plansview/document"
	"github.com/planfront/planfront/ui/plansview/session"
)

// Settings chooses the search's method and its parameters.
type Settings struct {
	frame *kit.Frame
	doc   *document.Document
}

func (c *Settings) search() api.Search { return c.doc.Scenario.Search }

func (c *Settings) edit(change func(*api.Search)) {
	c.frame.Later(c.frame.ResetFields)
	if c.doc.Check() {
		c.doc.Tune(func(d *draft.Draft) { d.ChangeSearch(change) })
	}
}

func (c *Settings) choose(id api.Method) {
	if id == api.Auto {
		id = ""
	}
	c.edit(func(s *api.Search) {
		// A parameter that the form no longer shows must not go on raising its error.
		for _, old := range session.Parameters(*s) {
			if !slices.ContainsFunc(session.Parameters(api.Search{Method: id}), func(p session.Parameter) bool { return p.Name == old.Name }) {
				_ = old.Set(s, "") // the default is always valid
			}
		}
		s.Method = id
	})
}

func (c *Settings) set(p session.Parameter, text string) {
	search := c.search()
	if err := p.Set(&search, strings.TrimSpace(text)); err != nil {
		c.frame.Notify(p.Name + ": " + err.Error())
		c.frame.Later(c.frame.ResetFields)
		return
	}
	c.edit(func(s *api.Search) { *s = search })
}

func (c *Settings) toggleLeftDeep() { c.edit(func(s *api.Search) { s.LeftDeep = !s.LeftDeep }) }

func (c *Settings) toggleReadOnly() { c.edit(func(s *api.Search) { s.ReadOnly = !s.ReadOnly }) }

func (c *Settings) toggleReducers() {
	c.edit(func(s *api.Search) {
		if session.Reduces(*s) {
			s.Reducers = new(false)
		} else {
			s.Reducers = nil
		}
	})
}

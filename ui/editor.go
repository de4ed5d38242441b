package ui

import (
	"strconv"

	"github.com/planfront/planfront/ui/draft"
)

// Editor is the text box for one part of the draft. Its text is never bound,
// as vugu panics on a long value: Host.SetText and App.Edit carry it instead.
type Editor struct {
	*App
	Part   draft.Part
	Hidden bool
}

func (a *App) faulty(part draft.Part) bool { return a.problem != nil && a.problem.part == part }

// fault is the offset that the editor underlines, or empty.
func (c *Editor) fault() string {
	if !c.faulty(c.Part) || !c.problem.exact {
		return ""
	}
	return strconv.Itoa(c.problem.caret)
}

func (c *Editor) language() string {
	if c.Part == draft.Setup {
		return "json"
	}
	return "sql"
}

func (c *Editor) placeholder() string {
	switch c.Part {
	case draft.SQL:
		return "select … from …"
	case draft.Schema:
		return "create table …, or a whole pg_dump. With no schema and no tables, both are guessed from the query."
	}
	return `{"sites": [{"name": "eu"}], "tables": […]}`
}

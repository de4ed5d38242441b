package ui

import (
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/kit"
)

// editorOf returns the text box for one part of the draft.
func (a *App) editorOf(part draft.Part) *kit.Editor {
	editor := &kit.Editor{
		Host: a.host, Name: string(part), Label: part.Title(), Language: "sql",
		Text: *a.draft.Text(part), Change: func(text string) { a.edit(part, text) },
		Problem: a.problem, Hidden: part != draft.SQL && part != a.editor, ReadOnly: a.readOnly,
	}
	switch part {
	case draft.SQL:
		editor.Placeholder, editor.Catalog = "select … from …", a.catalogJSON
	case draft.Schema:
		editor.Placeholder = "create table …, or a whole pg_dump. With no schema and no tables, both are guessed from the query."
	case draft.Setup:
		editor.Language, editor.Placeholder = "json", `{"sites": [{"name": "eu"}], "tables": […]}`
	}
	return editor
}

func (a *App) edit(part draft.Part, text string) {
	a.adopt()
	*a.draft.Text(part) = text
	a.plan()
	a.store()
}

package document

import (
	"strings"

	"github.com/planfront/planfront/ui/draft"
)

// Open reads all of the files into the draft or, after a refusal, none.
func (d *Document) Open(files []draft.File) *draft.Refusal {
	next := d.ownCopy()
	bringTables := len(draft.WithRole(files, draft.AsQuery)) < len(files)
	if bringTables && d.HasExampleTables() {
		next.ForgetTables()
		if d.Example != Own {
			next.SQL = ""
		}
	}
	warnings, refusal := next.Open(files...)
	if refusal != nil {
		return refusal
	}
	d.Load(next)
	if len(draft.WithRole(files, draft.AsSite)) > 0 {
		d.ImportWarnings = warnings
	}
	d.Save()
	return nil
}

// importKey is what an import's questions follow from.
type importKey struct{ outputs, sites string }

// Questions are those of the draft's import that still bear on its tables.
func (d *Document) Questions() []draft.Question {
	i := d.Draft.Import
	return i.Relevant(d.questions.Get(importKey{i.Outputs, strings.Join(i.Sites, "\x00")}, i.Questions), d.Scenario)
}

// Download saves the scenario as a file or, while that is not valid, its texts as they are.
func (d *Document) Download() {
	if d.Err == nil {
		d.frame.Download("scenario.json", "application/json", draft.Format(d.Scenario))
		return
	}
	d.frame.Download("unfinished-scenario.txt", "text/plain", d.Draft.SQL+"\n\n"+d.Draft.Schema+"\n\n"+d.Draft.Setup)
	d.frame.Notify("“" + draft.Setup.Title() + "” has an error, so the texts were saved as they are")
}

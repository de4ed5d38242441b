package ui

import (
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/kit"
)

// draftProblem finds an error's place among the draft's editors.
func draftProblem(d *draft.Draft, err error) *kit.Problem {
	failure, part := kit.AsAPIError(err), draft.Setup
	switch {
	case failure.Source == api.InSQL || failure.Source == "" && failure.Path == "sql":
		part = draft.SQL
	case failure.Source == api.InSchema || failure.Source == "" && failure.Path == "schema":
		part = draft.Schema
	case failure.Source == api.InCSV:
		return kit.ProblemIn("", "Sample data in "+failure.Path, "", failure)
	default:
		if failure.Locate([]byte(d.Setup)); failure.Line == 0 {
			return kit.NewProblem(err)
		}
	}
	return kit.ProblemIn(string(part), part.Title(), *d.Text(part), failure)
}

func (a *App) faulty(part draft.Part) bool {
	return a.problem != nil && a.problem.Editor == string(part)
}

func (a *App) showEditor(name string) {
	if part := draft.Part(name); part != draft.SQL {
		a.editor = part
	}
}

// remedies are the ways out of the current problem.
func (a *App) remedies() (actions []kit.Action) {
	code := a.problem.Code
	canGuess := code == api.UnknownTable && a.faulty(draft.SQL) && !a.draft.Guess && !a.readOnly
	if canGuess {
		guess := func() { a.change(func(d *draft.Draft) { d.Guess = true }) }
		actions = append(actions, kit.Action{Label: "Plan with guessed tables", Primary: true, Do: guess})
	}
	// The user's own tables may only share their names with the example's.
	if a.exampleTables() && (code == api.UnknownTable || code == api.UnknownColumn) {
		actions = append(actions, kit.Action{Label: "Drop the example’s tables", Do: func() { a.change((*draft.Draft).ForgetTables) }})
	}
	if code == api.AmbiguousTable && !a.embedded {
		actions = append(actions, a.wayToQuestion())
	}
	if canGuess && !a.embedded {
		actions = append(actions, kit.Action{Label: "Open a schema…", Do: a.host.ChooseFiles})
	}
	return actions
}

// dismisser is nil in an embed, which would have nothing left to show.
func (a *App) dismisser() func() {
	if a.embedded {
		return nil
	}
	return a.dismiss
}

// dismiss clears a message about a file or a link, which planning alone does not.
func (a *App) dismiss() {
	if a.problem != nil && a.problem.Lasting {
		a.problem = nil
	}
}

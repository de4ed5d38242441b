package session

import (
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/kit"
)

// locate finds an error's place among the draft's editors.
func locate(d *draft.Draft, failure api.Error) *kit.Problem {
	part := draft.Setup
	switch {
	case failure.Source == api.InSQL || failure.Source == "" && failure.Path == "sql":
		part = draft.SQL
	case failure.Source == api.InSchema || failure.Source == "" && failure.Path == "schema":
		part = draft.Schema
	case failure.Source == api.InCSV:
		return kit.ProblemIn("", "Sample data in "+failure.Path, "", failure)
	default:
		failure.Locate([]byte(d.Setup))
		if failure.Line == 0 {
			return kit.NewProblem(&failure)
		}
	}
	return kit.ProblemIn(string(part), part.Title(), *d.Text(part), failure)
}

// ambiguityAdvice says how to make several sites' tables one.
func ambiguityAdvice(questions []draft.Question) string {
	if len(questions) > 0 {
		return ", or say whether they are copies or parts of one table."
	}
	return ". If they are copies or parts of one table, whoever imported them can say so and share the scenario again. " +
		"Or import the sites yourself, which replaces all tables, sites and links."
}

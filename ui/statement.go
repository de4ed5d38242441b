package ui

import "github.com/planfront/planfront/core/script"

// Statement shows the selected plan as SQL.
type Statement struct{ *App }

// script returns the selected plan as a psql script, or a comment on why there is none.
func (a *App) script() string {
	text, err := script.PSQL(a.view.plan, a.result())
	if err != nil {
		return "-- This plan has no script: " + err.Error() + "\n"
	}
	return text
}

func (c *Statement) text() string {
	if c.view.asScript {
		return c.script()
	}
	return c.view.plan.SQL
}

func (c *Statement) about() string {
	if c.view.asScript {
		return "Runs the plan across your PostgreSQL servers with postgres_fdw, then cleans up."
	}
	return "The plan in its join order, for one database that holds every table."
}

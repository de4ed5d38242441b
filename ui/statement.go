package ui

import (
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/core/script"
)

// Statement shows the selected plan as SQL.
type Statement struct{ *App }

const noScript = "This plan has no script: "

func (c *Statement) text() string {
	if !c.view.asScript {
		return c.view.plan.SQL
	}
	text, err := script.PSQL(c.view.plan, c.result())
	if err != nil {
		return "-- " + noScript + draw.Printable(err.Error())
	}
	return text
}

func (c *Statement) about() string {
	if c.view.asScript {
		return "Runs the plan across your PostgreSQL servers with postgres_fdw, then cleans up."
	}
	return "The plan in its join order, for one database that holds every table."
}

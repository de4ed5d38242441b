package results

import (
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/core/script"
)

// Statement shows the selected plan as SQL.
type Statement struct{ *Results }

const noScript = "This plan has no script: "

func (c *Statement) text() string {
	if !c.asScript {
		return c.plan.SQL
	}
	text, err := script.PSQL(c.plan.Plan, c.Result())
	if err != nil {
		return "-- " + noScript + draw.Printable(err.Error())
	}
	return text
}

func (c *Statement) about() string {
	if c.asScript {
		return "Runs the plan across your PostgreSQL servers with postgres_fdw, then cleans up."
	}
	return "The plan in its join order, for one database that holds every table."
}

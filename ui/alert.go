package ui

import (
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
)

// Alert shows the current problem with the ways out of it.
type Alert struct{ *App }

func (c *Alert) message() string { return draw.Capitalized(draw.Printable(c.problem.message)) }

func (c *Alert) goToFault() {
	p := c.problem
	if p.part != draft.SQL {
		c.editor = p.part
	}
	c.later(func() { c.host.MoveCaret(p.part, p.caret) })
}

func (c *Alert) canGuess() bool {
	return c.problem.code == api.UnknownTable && c.problem.part == draft.SQL && !c.draft.Guess && !c.readOnly
}

func (c *Alert) guess() { c.change(func(d *draft.Draft) { d.Guess = true }) }

// canForget holds when the user's own tables may only share their names with the example's.
func (c *Alert) canForget() bool {
	return c.exampleTables() && (c.problem.code == api.UnknownTable || c.problem.code == api.UnknownColumn)
}

func (c *Alert) forget() { c.change((*draft.Draft).ForgetTables) }

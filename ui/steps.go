package ui

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/draw"
)

// Steps walks from the query as written, through each rewrite, to the plan.
type Steps struct{ *App }

type figure struct {
	caption string
	picture draw.Picture
}

func (c *Steps) count() int { return len(c.result().Rewrites) + 2 }

func (c *Steps) title(step int) string {
	switch step {
	case 0:
		return "As written"
	case c.count() - 1:
		return "The plan"
	}
	return ruleTitle(c.result().Rewrites[step-1].Rule)
}

// ruleTitle turns "or-to-in" into "OR to IN".
func ruleTitle(rule string) string {
	words := strings.Split(rule, "-")
	for i, word := range words {
		if slices.Contains([]string{"or", "in", "not", "exists", "any", "all"}, word) {
			words[i] = strings.ToUpper(word)
		}
	}
	return draw.Capitalized(strings.Join(words, " "))
}

func (c *Steps) reason() string {
	switch step := c.view.step; {
	case step == 0 && c.count() == 2:
		return "The query’s operators, in the order written. No rewrite applies."
	case step == 0:
		return "The query’s operators, in the order written. Each rewrite that follows keeps its answer."
	case step == c.count()-1:
		return c.searchReason()
	}
	return draw.Capitalized(draw.Printable(c.view.rewrite.Reason))
}

func (c *Steps) searchReason() string {
	reason := "The search chose the join order, and a method and a site for every operator."
	if reducers := c.view.plan.Reducers; len(reducers) > 0 {
		reason += " This plan also uses: " + strings.ReplaceAll(strings.Join(reducers, ", "), "-", " ") + "."
	}
	return reason
}

func (c *Steps) figures() []figure {
	switch c.view.step {
	case 0:
		return []figure{{"Query", draw.Step(c.result().Query, 2*nodesInStep)}}
	case c.count() - 1:
		tree := draw.Tree(c.view.plan, c.result(), draw.TreeView{Selected: -1, Limit: nodesInTree, Flags: c.view.reading.Flags()})
		return []figure{{draw.Printable(c.planName()), tree}}
	}
	return []figure{
		{"Before", draw.Step(c.view.rewrite.Before, nodesInStep)},
		{"After", draw.Step(c.view.rewrite.After, nodesInStep)},
	}
}

func (c *Steps) goTo(step int) {
	c.showStep(step)
	c.host.Later(func() {
		c.host.Reveal(".steps figure:first-of-type .marked")
		c.host.Reveal(".steps figure:last-of-type .marked")
	})
}

package ui

import (
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// CostTable lists plans with their costs. A click on a row selects its plan.
type CostTable struct {
	*App
	Plans      []int
	Objectives []api.Objective
	// Summaries adds each plan's sentence.
	Summaries bool
}

type costRow struct {
	index                 int
	letter, name, summary string
	costs                 []string
}

func (c *CostTable) rows() []costRow {
	plans, rows := draw.Choices(c.result()), make([]costRow, len(c.Plans))
	for i, index := range c.Plans {
		row := costRow{index: index, name: draw.Printable(draw.PlanName(c.result(), index)), summary: draw.Printable(plans[index].Summary)}
		if baseline := index - len(c.result().Plans); baseline >= 0 {
			row.letter = draw.BaselineLetter(baseline)
		}
		for _, objective := range c.Objectives {
			row.costs = append(row.costs, draw.Quantity(objective, plans[index].Cost.Of(objective)))
		}
		rows[i] = row
	}
	return rows
}

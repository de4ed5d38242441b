package ui

import (
	"cmp"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// CostTable lists plans with their costs. A click on a row selects its plan.
type CostTable struct {
	*App
	Plans      []int
	Objectives []api.Objective
	// Summaries adds each plan's robustness and sentence.
	Summaries bool
}

const robustnessMeaning = "How far the plan falls behind when estimates are off: nine times in ten, " +
	"no other plan beats it on every objective by more than this factor. 1× is best."

type costRow struct {
	index                 int
	letter, name, summary string
	robustness            string
	costs                 []string
}

func (c *CostTable) rows() []costRow {
	plans, rows := draw.Choices(c.result()), make([]costRow, len(c.Plans))
	for i, index := range c.Plans {
		row := costRow{index: index, name: draw.Printable(draw.PlanName(c.result(), index)), summary: draw.Printable(plans[index].Summary)}
		row.robustness = cmp.Or(draw.Robustness(plans[index]), "–")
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

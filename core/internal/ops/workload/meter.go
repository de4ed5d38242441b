package workload

import (
	"context"

	"github.com/planfront/planfront/core/api"
)

// meter counts a workload's steps. Each phase may spend a share of what the earlier ones have left.
type meter struct {
	ctx      context.Context
	progress func(api.Progress)
	method   api.Method
	// limit ends the current phase, and reported is the steps at the last report.
	steps, budget, limit, reported int64
}

// reportSteps is a few milliseconds of work.
const reportSteps = 200_000

// allow starts a phase that may spend one part in so many of the remaining budget.
func (m *meter) allow(parts int64) { m.limit = m.steps + (m.budget-m.steps)/parts }

func (m *meter) spend(steps int64) {
	m.steps += steps
	if m.steps-m.reported >= reportSteps {
		m.report(nil)
	}
}

func (m *meter) report(generation *api.WorkloadProgress) {
	m.reported = m.steps
	if m.progress != nil {
		report := api.Progress{Method: m.method, Steps: m.steps, Budget: max(m.budget, m.steps), Workload: generation}
		if generation != nil {
			report.Generation = generation.Generation
		}
		m.progress(report)
	}
}

// exhausted reports whether the phase must settle for what it has.
func (m *meter) exhausted() bool { return m.steps >= m.limit || m.ctx.Err() != nil }

package workload

import (
	"math/rand/v2"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/evolve"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

const (
	// longestHistory bounds the generations that a result lists.
	longestHistory = 200
	// geneSteps prices the breeding and costing of one gene.
	geneSteps = 2
)

// genes returns the choice as a problem for the GA: gene i picks the plan of query i.
func (c *choice) genes(m *meter) evolve.Choices {
	problem := evolve.Choices{
		Start: make([]int, len(c.options)),
		Cost: func(picks []int) (float64, error) {
			m.spend(int64(geneSteps*len(picks) + len(c.tasks)/8))
			if m.exhausted() {
				return 0, errExhausted
			}
			return c.cost(picks), nil
		},
		Improve: func(random *rand.Rand, picks []int) { c.improve(picks, random.Perm(len(c.tasks)), m) },
	}
	for _, options := range c.options {
		problem.Options = append(problem.Options, len(options))
	}
	return problem
}

// evolve returns the best pick that the GA finds within the budget, which costs no more than the queries apart.
func (c *choice) evolve(settings evolve.Settings, m *meter) (best []int, history []api.WorkloadProgress) {
	problem, stride := c.genes(m), (settings.Generations-1)/longestHistory+1
	problem.Observe = func(generation int, least, mean float64) {
		if generation > 0 && (generation-1)%stride != 0 {
			history = history[:len(history)-1]
		}
		latest := api.WorkloadProgress{Generation: generation, Best: least, Mean: mean}
		history = append(history, latest)
		m.report(&latest)
	}
	best, _, _ = evolve.Roulette(problem, settings) // the only error is the end of the budget
	return best, history
}

// improve makes the moves that take several genes at once, which mutation rarely finds. The first task of
// the order is paid for on trial. Every query then uses the tasks that are paid for anyway, and from the last
// to the first, each task is given up if it saves its readers less than it costs.
func (c *choice) improve(picks, order []int, m *meter) {
	m.spend(int64(geneSteps * c.plans()))
	paid := make([]bool, len(c.tasks))
	for task, count := range c.needs(picks) {
		paid[task] = count > 0 || task == order[0]
	}
	trial := make([]int, len(picks))
	for q := range trial {
		trial[q] = c.cheapest(q, paid)
	}
	without := make([]int, len(picks))
	for _, task := range slices.Backward(order) {
		if !paid[task] {
			continue
		}
		m.spend(int64(len(picks)))
		copy(without, trial)
		paid[task] = false
		loss := 0.0
		for q, pick := range trial {
			if slices.Contains(c.options[q][pick].tasks, task) {
				without[q] = c.cheapest(q, paid)
				loss += c.options[q][without[q]].cost - c.options[q][pick].cost
			}
		}
		paid[task] = pareto.Less(c.tasks[task], loss)
		if !paid[task] {
			trial, without = without, trial
		}
	}
	if pareto.Less(c.cost(trial), c.cost(picks)) {
		copy(picks, trial)
	}
}

// cheapest returns a query's best plan among those whose tasks are all paid for.
func (c *choice) cheapest(q int, paid []bool) (best int) {
	for pick, o := range c.options[q] {
		if pareto.Less(o.cost, c.options[q][best].cost) && all(o.tasks, func(task int) bool { return paid[task] }) {
			best = pick
		}
	}
	return best
}

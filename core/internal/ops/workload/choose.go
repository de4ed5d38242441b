package workload

import (
	"errors"
	"math"
	"slices"

	"github.com/planfront/planfront/core/internal/opt/pareto"
)

// choice is the problem of picking one plan for each query. A pick costs its plans, and each task that any of them needs, once.
type choice struct {
	tasks []float64
	// options is indexed by query. The first of each needs no task.
	options [][]option
}

type option struct {
	cost  float64
	tasks []int
}

var errExhausted = errors.New("the budget is spent")

// needs counts the picked plans that need each task.
func (c *choice) needs(picks []int) []int {
	needs := make([]int, len(c.tasks))
	for q, pick := range picks {
		for _, task := range c.options[q][pick].tasks {
			needs[task]++
		}
	}
	return needs
}

func (c *choice) cost(picks []int) (total float64) {
	for q, pick := range picks {
		total += c.options[q][pick].cost
	}
	for task, count := range c.needs(picks) {
		if count > 0 {
			total += c.tasks[task]
		}
	}
	return total
}

func (c *choice) plans() (count int) {
	for _, options := range c.options {
		count += len(options)
	}
	return count
}

// combinations counts the picks that there are.
func (c *choice) combinations() float64 {
	count := 1.0
	for _, options := range c.options {
		count *= float64(len(options))
	}
	return count
}

// exhaust returns the best pick. It skips only those that cannot beat the best so far.
func (c *choice) exhaust(m *meter) ([]int, error) {
	// floors holds the least that the queries from each one on can cost.
	floors := make([]float64, len(c.options)+1)
	for q, options := range slices.Backward(c.options) {
		floors[q] = math.Inf(1)
		for _, o := range options {
			floors[q] = min(floors[q], floors[q+1]+o.cost)
		}
	}
	picks, best, needs := make([]int, len(c.options)), make([]int, len(c.options)), make([]int, len(c.tasks))
	least := c.cost(best)
	var visit func(q int, sofar float64) bool
	visit = func(q int, sofar float64) bool {
		if !pareto.Less(sofar+floors[q], least) {
			return true
		} else if q == len(picks) {
			least = sofar
			copy(best, picks)
			return true
		}
		m.spend(int64(len(c.options[q])))
		for pick, o := range c.options[q] {
			added := o.cost
			for _, task := range o.tasks {
				needs[task]++
				if needs[task] == 1 {
					added += c.tasks[task]
				}
			}
			picks[q] = pick
			if !visit(q+1, sofar+added) {
				return false
			}
			for _, task := range o.tasks {
				needs[task]--
			}
		}
		return !m.exhausted()
	}
	if !visit(0, 0) {
		return nil, errExhausted
	}
	return best, nil
}

// Package pick reads which plan of a result a user wants, as --pick says it, and ranks the plans by that.
package pick

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// Pick is one plan by its Label, or the best by some weighted objectives. The zero Pick takes the plans in their order.
type Pick struct {
	label   string
	weights []weight
}

type weight struct {
	objective api.Objective
	value     float64
}

// Error says that a pick names no plan.
type Error string

func (e Error) Error() string { return string(e) }

// Parse reads a label, or weights such as latency=2,money=1. An objective alone has weight 1.
func Parse(text string) (Pick, error) {
	if _, err := strconv.Atoi(text); err == nil || len(text) == 1 {
		return Pick{label: text}, nil
	}
	var p Pick
	for part := range strings.SplitSeq(text, ",") {
		w, err := parseWeight(part)
		if err != nil {
			return Pick{}, err
		}
		p.weights = append(p.weights, w)
	}
	return p, nil
}

func parseWeight(text string) (weight, error) {
	name, number, weighted := strings.Cut(text, "=")
	objective := api.Objective(strings.TrimSpace(name))
	if !slices.Contains(api.Objectives(), objective) {
		return weight{}, Error(fmt.Sprintf("--pick takes a plan's number, a baseline's letter, or latency, work, network, money or rows, not %q", name))
	}
	if !weighted {
		return weight{objective, 1}, nil
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !(value > 0) || math.IsInf(value, 1) {
		return weight{}, Error(fmt.Sprintf("in --pick, the weight of %s must be a number above zero, not %q", objective, number))
	}
	return weight{objective, value}, nil
}

// Exact reports whether the pick is of one plan, for which no other may stand in.
func (p Pick) Exact() bool { return p.label != "" }

// Heaviest returns the objective with the most weight, or "" if the pick has none.
func (p Pick) Heaviest() api.Objective {
	if len(p.weights) == 0 {
		return ""
	}
	return slices.MaxFunc(p.weights, func(a, b weight) int { return cmp.Compare(a.value, b.value) }).objective
}

// Objectives adds the pick's objectives to a scenario's, so that the front holds the best plan for it.
func (p Pick) Objectives(objectives []api.Objective) []api.Objective {
	for _, w := range p.weights {
		spanned := objectives
		if len(spanned) == 0 {
			spanned = []api.Objective{api.Latency, api.Work, api.Network}
		}
		if !slices.Contains(spanned, w.objective) {
			objectives = slices.Concat(spanned, []api.Objective{w.objective})
		}
	}
	return objectives
}

// Decisive returns the objectives that decide the pick: those that it weighs, or else the first of a scenario's, which orders the plans.
func (p Pick) Decisive(objectives []api.Objective) (decisive []api.Objective) {
	for _, w := range p.weights {
		decisive = append(decisive, w.objective)
	}
	if decisive == nil {
		return slices.Concat(objectives, []api.Objective{api.Latency})[:1]
	}
	return decisive
}

// Label is the number of a plan, or the letter of a baseline, by its index in draw.Choices.
func Label(result *api.Result, index int) string {
	if index < len(result.Plans) {
		return strconv.Itoa(index + 1)
	}
	return draw.BaselineLetter(index - len(result.Plans))
}

// Rank returns every index of draw.Choices: the picked plan's, then the rest of the front from the best, then the baselines.
func (p Pick) Rank(result *api.Result) ([]int, error) {
	order := make([]int, len(result.Plans)+len(result.Baselines))
	for i := range order {
		order[i] = i
	}
	if !p.Exact() {
		scores := p.scores(result.Plans)
		slices.SortStableFunc(order[:len(scores)], func(a, b int) int { return cmp.Compare(scores[a], scores[b]) })
		return order, nil
	}
	i := slices.IndexFunc(order, func(i int) bool { return strings.EqualFold(Label(result, i), p.label) })
	if i < 0 {
		return nil, Error(fmt.Sprintf("there is no plan %q; the front has %s", p.label, draw.Counted(float64(len(result.Plans)), "plan")))
	}
	return slices.Concat([]int{i}, order[:i], order[i+1:]), nil
}

// scores scales each objective from 0 at the front's best to 1 at its worst, since their units differ.
func (p Pick) scores(plans []api.Plan) []float64 {
	scores := make([]float64, len(plans))
	for _, w := range p.weights {
		costs := make([]float64, len(plans))
		for i, plan := range plans {
			costs[i] = plan.Cost.Of(w.objective)
		}
		best, worst := slices.Min(costs), slices.Max(costs)
		for i, cost := range costs {
			scores[i] += w.value * (cost - best) / cmp.Or(worst-best, 1)
		}
	}
	return scores
}

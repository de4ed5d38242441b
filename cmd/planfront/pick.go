package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

const pickUsage = "`plan` by its number, a baseline's letter, the objective it is best at, or weights such as latency=2,money=1"

// amount is a number given for an objective on the command line.
type amount struct {
	objective api.Objective
	value     float64
}

// weightsOf returns nil if the choice is a plan's label. An objective alone has weight 1.
func weightsOf(choice string) ([]amount, error) {
	if _, err := strconv.Atoi(choice); err == nil || len(choice) == 1 {
		return nil, nil
	}
	var weights []amount
	for part := range strings.SplitSeq(choice, ",") {
		name, text, weighted := strings.Cut(part, "=")
		weight := amount{objective: api.Objective(strings.TrimSpace(name)), value: 1}
		if !slices.Contains(api.Objectives(), weight.objective) {
			return nil, usageError(fmt.Sprintf(
				"--pick takes a plan's number, a baseline's letter, or latency, work, network, money or rows, not %q", name))
		}
		if weighted {
			if weight.value = number(text); !(weight.value > 0) {
				return nil, usageError(fmt.Sprintf("in --pick, the weight of %s must be a number above zero, not %q", weight.objective, text))
			}
		}
		weights = append(weights, weight)
	}
	return weights, nil
}

// number returns NaN unless text is a finite number.
func number(text string) float64 {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsInf(value, 0) {
		return math.NaN()
	}
	return value
}

// checkChoice refuses, before any search, what can name no plan.
func checkChoice(choice string) error {
	_, err := weightsOf(choice)
	return err
}

// aimedAt adds a valid choice's objectives to a scenario's, so that the front holds the best plan for it.
func aimedAt(objectives []api.Objective, choice string) []api.Objective {
	weights, _ := weightsOf(choice)
	for _, weight := range weights {
		spanned := objectives
		if len(spanned) == 0 {
			spanned = []api.Objective{api.Latency, api.Work, api.Network}
		}
		if !slices.Contains(spanned, weight.objective) {
			objectives = slices.Concat(spanned, []api.Objective{weight.objective})
		}
	}
	return objectives
}

// label is a plan's number or a baseline's letter.
func label(result *api.Result, index int) string {
	if index < len(result.Plans) {
		return strconv.Itoa(index + 1)
	}
	return draw.BaselineLetter(index - len(result.Plans))
}

// pick returns the index in draw.Choices of the plan with a label, or of the front's best under some weights.
func pick(result *api.Result, choice string) (int, error) {
	order, err := ranking(result, choice)
	if err != nil {
		return 0, err
	}
	return order[0], nil
}

// ranking returns every index of draw.Choices: the picked plan's, then the rest of the front from the best, then the baselines.
func ranking(result *api.Result, choice string) ([]int, error) {
	weights, err := weightsOf(choice)
	if err != nil {
		return nil, err
	}
	order := make([]int, len(result.Plans)+len(result.Baselines))
	for i := range order {
		order[i] = i
	}
	if weights != nil {
		scores := weighed(result.Plans, weights)
		slices.SortStableFunc(order[:len(scores)], func(a, b int) int { return cmp.Compare(scores[a], scores[b]) })
		return order, nil
	}
	i := slices.IndexFunc(order, func(i int) bool { return strings.EqualFold(label(result, i), choice) })
	if i < 0 {
		return nil, usageError(fmt.Sprintf("there is no plan %q; the front has %s", choice, draw.Counted(float64(len(result.Plans)), "plan")))
	}
	return slices.Concat([]int{i}, order[:i], order[i+1:]), nil
}

// weighed scales each objective from 0 at the front's best to 1 at its worst, since their units differ.
func weighed(plans []api.Plan, weights []amount) []float64 {
	scores := make([]float64, len(plans))
	for _, weight := range weights {
		costs := make([]float64, len(plans))
		for i, plan := range plans {
			costs[i] = plan.Cost.Of(weight.objective)
		}
		best, worst := slices.Min(costs), slices.Max(costs)
		for i, cost := range costs {
			scores[i] += weight.value * (cost - best) / cmp.Or(worst-best, 1)
		}
	}
	return scores
}

// setMax applies a value of --max, such as latency=500ms, and returns the path of the field that it sets.
func setMax(limits *api.Max, text string) (string, error) {
	name, quantity, _ := strings.Cut(text, "=")
	objective := api.Objective(strings.TrimSpace(name))
	field := map[api.Objective]**float64{
		api.Latency: &limits.Latency, api.Work: &limits.Work, api.Network: &limits.Network, api.Money: &limits.Money, api.Rows: &limits.Rows,
	}[objective]
	value := inBaseUnit(objective, strings.ReplaceAll(quantity, " ", ""))
	if field == nil || math.IsNaN(value) {
		return "", usageError(fmt.Sprintf("--max takes limits such as latency=2s, work=500ms, network=10MB, money=0.05 or rows=1e6, not %q", text))
	}
	*field = &value
	return "max." + string(objective), nil
}

// inBaseUnit reads the units that the table of the front prints, and returns NaN for anything else.
func inBaseUnit(objective api.Objective, text string) float64 {
	switch objective {
	case api.Latency, api.Work:
		if duration, err := time.ParseDuration(strings.Replace(text, "min", "m", 1)); err == nil {
			return duration.Seconds()
		}
	case api.Network:
		for i, unit := range []string{"TB", "GB", "MB", "KB", "B"} {
			if rest, ok := strings.CutSuffix(strings.ToUpper(text), unit); ok {
				return number(rest) * math.Pow10(12-3*i)
			}
		}
	case api.Money:
		text = strings.TrimPrefix(text, "$")
	}
	return number(text)
}

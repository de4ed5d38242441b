package reading

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// amount writes how far two costs lie apart: as a factor if that is large, else as a share of the first.
// It is empty if either is zero.
func amount(before, after float64) string {
	if before == 0 || after == 0 {
		return ""
	}
	switch factor := max(before/after, after/before); {
	case factor >= 9.95:
		return draw.Count(factor) + "× "
	case factor >= 1.95:
		return strings.TrimSuffix(strconv.FormatFloat(factor, 'f', 1, 64), ".0") + "× "
	}
	return share(max(before-after, after-before), before) + " "
}

// Same is the Change between costs that are level.
const Same = "same"

// Change reads like "14% less" or "3× more".
func Change(before, after float64) string {
	switch {
	case level(before, after):
		return Same
	case after < before:
		return amount(before, after) + "less"
	}
	return amount(before, after) + "more"
}

// Verdict completes a sentence about the plan with the later cost: "is 11% slower and sends 12% less".
func Verdict(before, after api.Cost, objectives []api.Objective) string {
	var phrases []string
	for _, objective := range objectives {
		if from, to := before.Of(objective), after.Of(objective); !level(from, to) {
			phrases = append(phrases, verdictOn(objective, from, to))
		}
	}
	if len(phrases) == 0 {
		return "is level on every objective"
	}
	return listed(phrases, len(phrases))
}

func verdictOn(objective api.Objective, before, after float64) string {
	change := Change(before, after)
	switch objective {
	case api.Latency:
		return "is " + strings.NewReplacer("less", "faster", "more", "slower").Replace(change)
	case api.Work:
		return "does " + change + " work"
	case api.Network:
		return "sends " + change
	case api.Money:
		return "costs " + change
	}
	return "joins " + strings.Replace(change, "less", "fewer", 1) + " rows"
}

// listed writes "a, b and c", with a count in place of the items past most.
func listed(items []string, most int) string {
	if len(items) > most {
		return strings.Join(items[:most], ", ") + " and " + strconv.Itoa(len(items)-most) + " more"
	}
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// Bests tells how the best cost on each of the later front's objectives has changed.
func Bests(before, after *api.Result) []string {
	var lines []string
	if len(before.Plans) != len(after.Plans) {
		lines = append(lines, draw.Counted(float64(len(after.Plans)), "plan")+" instead of "+strconv.Itoa(len(before.Plans))+".")
	}
	for _, objective := range after.Objectives {
		best := func(result *api.Result) float64 {
			least := math.Inf(1)
			for _, plan := range result.Plans {
				least = min(least, plan.Cost.Of(objective))
			}
			return least
		}
		if from, to := best(before), best(after); !level(from, to) && slices.Contains(before.Objectives, objective) {
			lines = append(lines, "Best "+string(objective)+": "+draw.Quantity(objective, to)+", which is "+Change(from, to)+".")
		}
	}
	if len(lines) == 0 {
		return []string{"As many plans, with the same best costs."}
	}
	return lines
}

// Covered counts the costs that one of by matches or beats on every objective.
func Covered(costs, by []api.Cost, objectives []api.Objective) (count int) {
	// Every pair may be compared, so the figures are laid out flat.
	others := make([]float64, 0, len(by)*len(objectives))
	for _, cost := range by {
		for _, objective := range objectives {
			others = append(others, cost.Of(objective))
		}
	}
	own := make([]float64, len(objectives))
	for _, cost := range costs {
		for k, objective := range objectives {
			own[k] = cost.Of(objective) * (1 + rounding)
		}
		for at := 0; at < len(others); at += len(own) {
			k := 0
			for k < len(own) && others[at+k] <= own[k] {
				k++
			}
			if k == len(own) {
				count++
				break
			}
		}
	}
	return count
}

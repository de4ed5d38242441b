package ui

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// searches remembers the fronts that different settings found for one scenario.
type searches struct {
	// question is that scenario, without its settings.
	question api.Scenario
	// fronts has the latest last.
	fronts []namedFront
	// current names the search whose result is on view, and chosen the one to overlay.
	current, chosen string
	// hidden holds once the user has asked for no overlay.
	hidden bool
}

type namedFront struct {
	name  string
	costs []api.Cost
}

const mostFronts = 8

// ask forgets the fronts, unless only the search's settings have changed.
func (s *searches) ask(scenario api.Scenario) {
	scenario.Search = api.Search{}
	if !reflect.DeepEqual(scenario, s.question) {
		*s = searches{question: scenario}
	}
}

// finished keeps the current search's front, in place of any that the same settings gave before.
func (s *searches) finished(result *api.Result) {
	s.fronts = append(s.besides(s.current), namedFront{s.current, draw.Costs(result.Plans)})
	s.fronts = s.fronts[max(0, len(s.fronts)-mostFronts):]
	s.chosen = s.rivalOf(s.current).name
}

func (s *searches) besides(name string) []namedFront {
	return slices.DeleteFunc(slices.Clone(s.fronts), func(f namedFront) bool { return f.name == name })
}

// rivalOf returns the front to show beside a search's: the chosen one, or else the latest other.
func (s *searches) rivalOf(name string) namedFront {
	others := s.besides(name)
	if s.hidden || len(others) == 0 {
		return namedFront{}
	}
	if i := slices.IndexFunc(others, func(f namedFront) bool { return f.name == s.chosen }); i >= 0 {
		return others[i]
	}
	return others[len(others)-1]
}

// Comparison chooses the front to overlay, and says how the two compare.
type Comparison struct{ *App }

func (c *Comparison) others() []namedFront { return c.searches.besides(c.searches.current) }

func (a *App) rival() namedFront { return a.searches.rivalOf(a.searches.current) }

func (c *Comparison) choose(name string) { c.searches.chosen, c.searches.hidden = name, name == "" }

func (c *Comparison) verdict() string {
	own, other := draw.Costs(c.result().Plans), c.rival().costs
	if len(other) == 0 {
		return ""
	}
	theirs, ours := covered(other, own, c.result().Objectives), covered(own, other, c.result().Objectives)
	if theirs == len(other) && ours == len(own) {
		return "Both searches found the same front."
	}
	of := func(part, whole int) string { return strconv.Itoa(part) + " of " + strconv.Itoa(whole) }
	return "The dots match or beat " + of(theirs, len(other)) + " squares. The squares match or beat " + of(ours, len(own)) + " dots."
}

// covered counts the costs that one of by matches or beats on every objective.
func covered(costs, by []api.Cost, objectives []api.Objective) (count int) {
	const rounding = 1 + 1e-9
	for _, cost := range costs {
		if slices.ContainsFunc(by, func(other api.Cost) bool {
			return !slices.ContainsFunc(objectives, func(o api.Objective) bool { return other.Of(o) > cost.Of(o)*rounding })
		}) {
			count++
		}
	}
	return count
}

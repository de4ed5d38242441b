package ui

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/reading"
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

// identity tells the front from any other, even of the same name.
func (f namedFront) identity() *api.Cost {
	if len(f.costs) == 0 {
		return nil
	}
	return &f.costs[0]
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
type Comparison struct {
	*App
	made memo[verdictKey, string]
}

type verdictKey struct {
	own   *api.Result
	other *api.Cost
}

func (c *Comparison) others() []namedFront { return c.searches.besides(c.searches.current) }

func (a *App) rival() namedFront { return a.searches.rivalOf(a.searches.current) }

// overlay returns the front to draw behind the result's: the one before a what-if, or else another search's.
func (a *App) overlay() namedFront {
	if a.view.whatIf() {
		return namedFront{"Before the edit", a.view.pin.front}
	}
	return a.rival()
}

func (c *Comparison) name() string {
	if c.view.whatIf() {
		return "Now"
	}
	return c.searches.current
}

func (c *Comparison) choose(name string) { c.searches.chosen, c.searches.hidden = name, name == "" }

func (c *Comparison) verdict() string {
	return c.made.get(verdictKey{c.result(), c.overlay().identity()}, c.judge)
}

func (c *Comparison) judge() string {
	own, other := draw.Costs(c.result().Plans), c.overlay().costs
	if len(other) == 0 {
		return ""
	}
	theirs, ours := reading.Covered(other, own, c.result().Objectives), reading.Covered(own, other, c.result().Objectives)
	if theirs == len(other) && ours == len(own) {
		return "Both are the same front."
	}
	of := func(part, whole int) string { return strconv.Itoa(part) + " of " + strconv.Itoa(whole) }
	return "The dots match or beat " + of(theirs, len(other)) + " squares. The squares match or beat " + of(ours, len(own)) + " dots."
}

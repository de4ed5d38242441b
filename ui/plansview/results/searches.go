package results

import (
	"reflect"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// searches remembers the fronts that different settings found for one scenario.
type searches struct {
	// question is that scenario, without its settings.
	question api.Scenario
	// fronts has the latest last.
	fronts []namedFront
	// running names the latest search, current the one whose result is on view, and chosen the one to overlay.
	running, current, chosen string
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

// start forgets the fronts, unless only the search's settings have changed.
func (s *searches) start(name string, scenario api.Scenario) {
	scenario.Search = api.Search{}
	if !reflect.DeepEqual(scenario, s.question) {
		*s = searches{question: scenario}
	}
	s.running = name
}

// answered keeps the running search's final front, in place of any that the same settings gave before.
func (s *searches) answered(result *api.Result, final bool) {
	s.current = s.running
	if !final {
		return
	}
	s.fronts = append(s.besides(s.current), namedFront{s.current, draw.Costs(result.Plans)})
	s.fronts = s.fronts[max(0, len(s.fronts)-mostFronts):]
	s.chosen = s.compared().name
}

func (s *searches) besides(name string) []namedFront {
	return slices.DeleteFunc(slices.Clone(s.fronts), func(f namedFront) bool { return f.name == name })
}

func (s *searches) compared() namedFront { return s.comparedWith(s.current) }

// comparedWith returns the front to show beside a search's: the chosen one, or else the latest other.
func (s *searches) comparedWith(name string) namedFront {
	others := s.besides(name)
	if s.hidden || len(others) == 0 {
		return namedFront{}
	}
	if i := slices.IndexFunc(others, func(f namedFront) bool { return f.name == s.chosen }); i >= 0 {
		return others[i]
	}
	return others[len(others)-1]
}

package ui

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
)

// Settings chooses the search's method and its parameters.
type Settings struct{ *App }

type method struct {
	id          api.Method
	name, about string
}

func methods() []method {
	return []method{
		{api.Auto, "Auto", "The strongest method that fits the budget."},
		{api.Exact, "Exact", "The whole front, or an error if the budget runs out."},
		{api.Approximate, "Approximate", "A front within a guaranteed factor of the exact one."},
		{api.Linearized, "Linearized", "The best trees over a few good table orders. For large queries."},
		{api.Greedy, "Greedy", "A few greedily built join orders. Fast, with no guarantee."},
		{api.NSGA2, "NSGA-II", "Evolves random plans, one generation at a time. No guarantee."},
	}
}

func methodOf(id api.Method) method {
	all, id := methods(), cmp.Or(id, api.Auto)
	if i := slices.IndexFunc(all, func(m method) bool { return m.id == id }); i >= 0 {
		return all[i]
	}
	return method{id: id, name: draw.Printable(string(id))}
}

// parameter is a number among the settings. An empty text is its default.
type parameter struct {
	name, about, text, byDefault string
	set                          func(search *api.Search, text string) error
}

// parameters lists those that the search's method uses.
func parameters(s api.Search) []parameter {
	var own []parameter
	if s.Method == api.Approximate {
		own = []parameter{{"Bound", "The factor to guarantee, from 1", unlessZero(s.Bound), "1.05", func(s *api.Search, text string) error {
			bound, err := parseNumber(text, 1, 1e6)
			s.Bound = *cmp.Or(bound, new(0.0))
			return err
		}}}
	}
	if s.Method == api.NSGA2 {
		own = []parameter{
			{"Population", "The plans in each generation", unlessZero(s.Population), unlessZero(api.DefaultPopulation),
				func(s *api.Search, text string) error { return parseWhole(text, &s.Population) }},
			{"Generations", "How often the plans breed", unlessZero(s.Generations), unlessZero(api.DefaultGenerations),
				func(s *api.Search, text string) error { return parseWhole(text, &s.Generations) }},
			{"Crossover", "The probability that two parents exchange genes", unlessNil(s.Crossover), unlessZero(api.DefaultCrossover),
				func(s *api.Search, text string) (err error) { s.Crossover, err = parseNumber(text, 0, 1); return err }},
			{"Mutation", "The probability that a gene changes", unlessNil(s.Mutation), "1/genes",
				func(s *api.Search, text string) (err error) { s.Mutation, err = parseNumber(text, 0, 1); return err }},
		}
	}
	return append(own,
		parameter{"Seed", "Fixes the random choices, and the errors that robustness samples", unlessZero(s.Seed), "0",
			func(s *api.Search, text string) error { return parseWhole(text, &s.Seed) }},
		parameter{"Budget", "The most steps to take; 50M is about a second", unlessZero(s.Budget), "default",
			func(s *api.Search, text string) error { return parseWhole(text, &s.Budget) }})
}

func unlessZero[Number int | int64 | float64](value Number) string {
	if value == 0 {
		return ""
	}
	return unlessNil(new(float64(value)))
}

func unlessNil(value *float64) string {
	if value == nil {
		return ""
	}
	return strconv.FormatFloat(*value, 'f', -1, 64)
}

// parseNumber returns nil for an empty text.
func parseNumber(text string, least, most float64) (*float64, error) {
	if text == "" {
		return nil, nil
	}
	if value, err := strconv.ParseFloat(text, 64); err == nil && value >= least && value <= most {
		return &value, nil
	}
	return nil, errors.New("write a number from " + unlessNil(&least) + " to " + unlessNil(&most) + ", with a point for decimals")
}

func parseWhole[Whole int | int64](text string, into *Whole) error {
	const largestExact = 1 << 53
	value, err := draft.ParseRows(cmp.Or(text, "0"))
	if err != nil || value != math.Trunc(value) || value > largestExact {
		return errors.New("write a whole number, such as 200 or 50M")
	}
	*into = Whole(value)
	return nil
}

func (c *Settings) search() api.Search { return c.scenario.Search }

// edit changes the question and not the scenario, so an example stays one.
func (c *Settings) edit(change func(*api.Search)) {
	c.host.Later(c.host.ResetFields)
	if _, ok := c.Scenario(); ok {
		d := c.draft
		d.ChangeSearch(change)
		c.replace(d)
		c.store()
	}
}

func (c *Settings) choose(id api.Method) {
	if id == api.Auto {
		id = ""
	}
	c.edit(func(s *api.Search) {
		// A parameter that the form no longer shows must not go on raising its error.
		for _, old := range parameters(*s) {
			if !slices.ContainsFunc(parameters(api.Search{Method: id}), func(p parameter) bool { return p.name == old.name }) {
				_ = old.set(s, "") // the default is always valid
			}
		}
		s.Method = id
	})
}

func (c *Settings) set(p parameter, text string) {
	search := c.search()
	if err := p.set(&search, strings.TrimSpace(text)); err != nil {
		c.Notify(p.name + ": " + err.Error())
		c.host.Later(c.host.ResetFields)
		return
	}
	c.edit(func(s *api.Search) { *s = search })
}

func reduces(s api.Search) bool { return s.Reducers == nil || *s.Reducers }

func (c *Settings) toggleLeftDeep() { c.edit(func(s *api.Search) { s.LeftDeep = !s.LeftDeep }) }

func (c *Settings) toggleReadOnly() { c.edit(func(s *api.Search) { s.ReadOnly = !s.ReadOnly }) }

func (c *Settings) toggleReducers() {
	c.edit(func(s *api.Search) {
		if reduces(*s) {
			s.Reducers = new(false)
		} else {
			s.Reducers = nil
		}
	})
}

// searchName tells searches apart, as in "NSGA-II, seed 3, left-deep".
func searchName(s api.Search) string {
	parts := []string{methodOf(s.Method).name}
	for _, p := range parameters(s) {
		if p.text != "" {
			parts = append(parts, strings.ToLower(p.name)+" "+p.text)
		}
	}
	if s.LeftDeep {
		parts = append(parts, "left-deep")
	}
	if !reduces(s) {
		parts = append(parts, "no reducers")
	}
	if s.ReadOnly {
		parts = append(parts, "read-only")
	}
	return strings.Join(parts, ", ")
}

// Package scenario validates a request and turns it into a catalog: it merges
// the schema, the tables and their sample data, fills in defaults, and routes
// between the sites.
package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/suggest"
	"github.com/planfront/planfront/core/internal/base/textutil"
)

// The ranges are far wider than anything real, yet keep every cost finite.
const (
	mostRows      = 1e18
	mostJoinRows  = 1e100
	smallestRate  = 1e-6
	largestAmount = 1e12
)

// Sorting a population into fronts takes time that grows with its square.
const (
	mostPopulation  = 2000
	mostGenerations = 100_000
	mostTop         = 1000
)

// mostSearched caps a search path, for each of whose schemas a name is compared with every table.
const mostSearched = 100

// Check reports the first fault that can be found without reading any SQL or CSV.
func Check(s api.Scenario, limits api.Limits) error {
	return check(s, limits, api.Objectives(), []api.Method{api.Auto, api.Exact, api.Approximate, api.Linearized, api.Greedy, api.NSGA2})
}

// CheckDQPG is Check for the dqpg operation. It lets the objectives of optimize
// pass, so that one scenario can serve both, but not a promise that dqpg would break.
func CheckDQPG(s api.Scenario, limits api.Limits) error {
	err := check(s, limits, append(api.Objectives(), api.TCC, api.TPC), []api.Method{api.NSGA2, api.GA, api.Exact, api.Auto})
	switch {
	case err != nil:
		return err
	case s.Max != api.Max{}:
		return &api.Error{Code: api.Unsupported, Path: "max", Message: "dqpg cannot keep to max; optimize can"}
	case s.Search.ReadOnly:
		return &api.Error{Code: api.Unsupported, Path: "search.read_only", Message: "dqpg passes rows from site to site, which read_only forbids"}
	}
	return nil
}

func check(s api.Scenario, limits api.Limits, objectives []api.Objective, methods []api.Method) error {
	limits = limits.OrDefault()
	c := &checker{}
	c.version(s.Version)
	if strings.TrimSpace(s.SQL) == "" {
		c.fail(api.InvalidValue, "sql", "there is no query to plan")
	}
	c.network(s, limits)
	c.tables(s.Tables, limits)
	c.searchPath(s.SearchPath)
	c.joinIndexes(s.JoinIndexes, limits)
	c.knownRows(s.KnownRows)
	c.objectives(s.Objectives, objectives)
	for _, objective := range api.Objectives() {
		c.within("max", string(objective), s.Max.Of(objective), 0, mostJoinRows)
	}
	c.search(s.Search, methods, limits)
	if c.err != nil {
		return c.err
	}
	return nil
}

// checker keeps the first fault, so that the checks read as a plain list.
type checker struct {
	err       *api.Error
	siteNames []string
}

func (c *checker) fail(code api.Code, path, message string) {
	c.err = cmp.Or(c.err, &api.Error{Code: code, Path: path, Message: message})
}

func (c *checker) invalid(path, message string) { c.fail(api.InvalidValue, path, message) }

// within checks an optional number. NaN is outside every range.
func (c *checker) within(parent, field string, value *float64, least, most float64) {
	if value == nil || least <= *value && *value <= most {
		return
	}
	rule := fmt.Sprintf("must be between %g and %g", least, most)
	switch {
	case least == 0 && *value < 0 && most > 1:
		rule = "cannot be negative"
	case least == smallestRate && *value <= 0:
		rule = "must be greater than zero"
	}
	c.invalid(parent+"."+field, fmt.Sprintf("%s %s, but is %g", field, rule, *value))
}

// newName checks that a name is present, printable as text and not yet in seen.
func (c *checker) newName(path, what, name string, seen map[string]bool) {
	switch {
	case strings.TrimSpace(name) == "":
		c.invalid(path, "the "+what+" has no name")
	case textutil.FirstNonText(name) >= 0:
		c.invalid(path, "a name must be UTF-8 text without a NUL character")
	case seen[name]:
		c.invalid(path, fmt.Sprintf("%s %q is listed twice", what, name))
	}
	seen[name] = true
}

// oneOf checks a name against a short list of choices.
func (c *checker) oneOf(code api.Code, path, what, name string, choices []string) {
	if c.err != nil || slices.Contains(choices, name) {
		return
	}
	const mostShown = 12
	c.err = suggest.Unknown(code, what, name, choices)
	c.err.Path = path
	if c.err.Suggestion == "" && len(choices) <= mostShown {
		c.err.Message += fmt.Sprintf("; the %ss are %s", what, strings.Join(choices, ", "))
	}
}

func (c *checker) version(version int) {
	if version < 0 || version > api.ScenarioVersion {
		c.fail(api.Unsupported, "version",
			fmt.Sprintf("this release reads scenario version %d, not version %d", api.ScenarioVersion, version))
	}
}

func (c *checker) network(s api.Scenario, limits api.Limits) {
	sites := sitesOf(s)
	if len(sites) > limits.Sites {
		c.fail(api.LimitExceeded, "sites", fmt.Sprintf("the scenario has %d sites; the limit sites is %d", len(sites), limits.Sites))
		return
	}
	seen := map[string]bool{}
	for i, site := range sites {
		path := element("sites", i)
		c.newName(path+".name", "site", site.Name, seen)
		c.within(path, "speed", site.Speed, smallestRate, largestAmount)
		c.within(path, "memory_mb", site.MemoryMB, smallestRate, largestAmount)
		c.within(path, "disk_mb_per_s", site.DiskMBPerS, smallestRate, largestAmount)
		c.within(path, "usd_per_hour", site.USDPerHour, 0, largestAmount)
		c.within(path, "cost_per_byte", site.CostPerByte, 0, largestAmount)
		c.siteNames = append(c.siteNames, site.Name)
	}
	if s.Client != "" {
		c.site("client", s.Client)
	}
	c.linkQuality("default_link", s.DefaultLink.LinkQuality)
	c.links(s.Links)
}

func (c *checker) site(path, name string) { c.oneOf(api.UnknownSite, path, "site", name, c.siteNames) }

func (c *checker) links(links []api.Link) {
	seen := map[[2]string]bool{}
	for i, link := range links {
		path, ends := element("links", i), [2]string{link.From, link.To}
		c.site(path+".from", link.From)
		c.site(path+".to", link.To)
		c.linkQuality(path, link.LinkQuality)
		if link.From == link.To {
			c.invalid(path+".to", fmt.Sprintf("the link joins site %q to itself", link.From))
		} else if seen[ends] {
			c.invalid(path, fmt.Sprintf("the link from %q to %q is listed twice", link.From, link.To))
		}
		seen[ends] = true
	}
}

func (c *checker) linkQuality(path string, quality api.LinkQuality) {
	c.within(path, "mbps", quality.Mbps, smallestRate, largestAmount)
	c.within(path, "latency_ms", quality.LatencyMS, 0, largestAmount)
	c.within(path, "usd_per_gb", quality.USDPerGB, 0, largestAmount)
	c.within(path, "cost_per_byte", quality.CostPerByte, 0, largestAmount)
}

func (c *checker) searchPath(schemas []string) {
	if len(schemas) > mostSearched {
		c.fail(api.LimitExceeded, "search_path", fmt.Sprintf("the search path has %d schemas; the limit is %d", len(schemas), mostSearched))
		return
	}
	seen := map[string]bool{}
	for i, schema := range schemas {
		c.newName(element("search_path", i), "schema", schema, seen)
		if schema == "$user" {
			c.invalid(element("search_path", i), `a scenario has no user; write the name of the schema in place of "$user"`)
		}
	}
}

func (c *checker) knownRows(known []api.KnownRows) {
	for i := range known {
		path := element("known_rows", i)
		if len(known[i].Tables) == 0 {
			c.invalid(path+".tables", "the list of aliases is empty")
		}
		c.within(path, "rows", &known[i].Rows, 0, mostJoinRows)
	}
}

func (c *checker) objectives(objectives, known []api.Objective) {
	seen := map[string]bool{}
	for i, objective := range objectives {
		path := element("objectives", i)
		c.oneOf(api.InvalidValue, path, "objective", string(objective), names(known))
		c.newName(path, "objective", string(objective), seen)
	}
}

func (c *checker) search(search api.Search, methods []api.Method, limits api.Limits) {
	c.oneOf(api.InvalidValue, "search.method", "method", string(cmp.Or(search.Method, methods[0])), names(methods))
	c.count("population", search.Population, 2, mostPopulation)
	c.count("generations", search.Generations, 1, mostGenerations)
	c.count("top", search.Top, 1, mostTop)
	c.within("search", "crossover", search.Crossover, 0, 1)
	c.within("search", "mutation", search.Mutation, 0, 1)
	if search.Bound != 0 {
		c.within("search", "bound", &search.Bound, 1, largestAmount)
	}
	if search.Budget < 0 {
		c.invalid("search.budget", fmt.Sprintf("budget cannot be negative, but is %d", search.Budget))
	} else if search.Budget > limits.Budget {
		c.fail(api.LimitExceeded, "search.budget", fmt.Sprintf("the budget is %d steps; the limit budget is %d", search.Budget, limits.Budget))
	}
}

// count checks a whole number among the search's settings, where zero asks for the default.
func (c *checker) count(field string, value, least, most int) {
	if value != 0 && (value < least || value > most) {
		c.invalid("search."+field, fmt.Sprintf("%s must be between %d and %d, but is %d", field, least, most, value))
	}
}

func names[Name ~string](choices []Name) []string {
	texts := make([]string, len(choices))
	for i, choice := range choices {
		texts[i] = string(choice)
	}
	return texts
}

// element returns the path of a list's element.
func element(list string, index int) string { return fmt.Sprintf("%s[%d]", list, index) }

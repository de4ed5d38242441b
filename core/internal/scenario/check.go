// Package scenario reads a request. It checks it, builds a catalog from its schema, tables and
// samples, with defaults filled in and routes between the sites, and binds its queries against that.
package scenario

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/textutil"
)

// Sorting a population into fronts takes time that grows with its square.
const (
	mostPopulation  = 2000
	mostGenerations = 100_000
	mostTop         = 1000
)

// mostParameters leaves room for a stage's inputs among the 65,535 that PostgreSQL's protocol can bind.
const mostParameters = 32_767

// mostSearched caps a search path, for each of whose schemas a name is compared with every table.
const mostSearched = 100

// Check reports the first fault that can be found without reading any SQL or CSV.
func Check(s api.Scenario, limits api.Limits) error {
	return CheckWith(s, limits, api.Objectives(), []api.Method{api.Auto, api.Exact, api.Approximate, api.Linearized, api.Greedy, api.NSGA2})
}

// CheckWith is Check for an operation with other objectives and methods.
func CheckWith(s api.Scenario, limits api.Limits, objectives []api.Objective, methods []api.Method) error {
	limits = limits.OrDefault()
	c := &Checker{}
	c.version(s.Version)
	if strings.TrimSpace(s.SQL) == "" {
		c.Fail(api.InvalidValue, "sql", "there is no query to plan")
	}
	c.parameters(s.Parameters)
	c.network(s, limits)
	c.tables(s.Tables, limits)
	c.searchPath(s.SearchPath)
	c.joinIndexes(s.JoinIndexes, limits)
	c.knownRows(s.KnownRows)
	c.objectives(s.Objectives, objectives)
	for _, objective := range api.Objectives() {
		c.Within("max", string(objective), s.Max.Of(objective), 0, mostJoinRows)
	}
	c.search(s.Search, methods, limits)
	return c.Err()
}

func (c *Checker) version(version int) {
	if version < 0 || version > api.ScenarioVersion {
		c.Fail(api.Unsupported, "version",
			fmt.Sprintf("this release reads scenario version %d, not version %d", api.ScenarioVersion, version))
	}
}

func (c *Checker) parameters(values []*api.Value) {
	if len(values) > mostParameters {
		c.Fail(api.LimitExceeded, "parameters", fmt.Sprintf("there are %d parameters; the limit is %d", len(values), mostParameters))
	}
	for i, value := range values {
		if value != nil && textutil.FirstNonText(string(*value)) >= 0 {
			c.Invalid(Element("parameters", i), fmt.Sprintf(`the value of $%d is not UTF-8 text, or holds a NUL character; write a bytea in hex, as in \x00ff`, i+1))
		}
	}
}

func (c *Checker) network(s api.Scenario, limits api.Limits) {
	sites := Sites(s)
	if len(sites) > limits.Sites {
		c.Fail(api.LimitExceeded, "sites", fmt.Sprintf("the scenario has %d sites; the limit sites is %d", len(sites), limits.Sites))
		return
	}
	seen := map[string]bool{}
	for i, site := range sites {
		path := Element("sites", i)
		c.NewName(path+".name", "site", site.Name, seen)
		c.Within(path, "speed", site.Speed, SmallestRate, LargestAmount)
		c.Within(path, "memory_mb", site.MemoryMB, SmallestRate, LargestAmount)
		c.Within(path, "disk_mb_per_s", site.DiskMBPerS, SmallestRate, LargestAmount)
		c.Within(path, "usd_per_hour", site.USDPerHour, 0, LargestAmount)
		c.Within(path, "cost_per_byte", site.CostPerByte, 0, LargestAmount)
		c.siteNames = append(c.siteNames, site.Name)
	}
	if s.Client != "" {
		c.site("client", s.Client)
	}
	c.OneOf(api.InvalidValue, "via", "transport", string(cmp.Or(s.Via, api.ViaFDW)), Names([]api.Transport{api.ViaClient, api.ViaFDW}))
	c.linkQuality("default_link", s.DefaultLink.LinkQuality)
	c.links(s.Links)
	c.objects(s.Objects)
}

func (c *Checker) objects(objects []api.Object) {
	kinds := Names([]api.ObjectKind{api.TypeObject, api.FunctionObject, api.OperatorObject, api.CollationObject})
	for i, o := range objects {
		path := Element("objects", i)
		c.OneOf(api.InvalidValue, path+".kind", "kind", string(o.Kind), kinds)
		c.NewName(path+".name", string(o.Kind), o.Name, map[string]bool{})
		c.NewName(path+".schema", "schema", cmp.Or(o.Schema, "public"), map[string]bool{})
		if len(o.Sites) == 0 {
			c.Invalid(path+".sites", "the list of sites is empty")
		}
		for j, site := range o.Sites {
			c.site(Element(path+".sites", j), site)
		}
	}
}

func (c *Checker) site(path, name string) { c.OneOf(api.UnknownSite, path, "site", name, c.siteNames) }

func (c *Checker) links(links []api.Link) {
	seen := map[[2]string]bool{}
	for i, link := range links {
		path, ends := Element("links", i), [2]string{link.From, link.To}
		c.site(path+".from", link.From)
		c.site(path+".to", link.To)
		c.linkQuality(path, link.LinkQuality)
		if link.From == link.To {
			c.Invalid(path+".to", fmt.Sprintf("the link joins site %q to itself", link.From))
		} else if seen[ends] {
			c.Invalid(path, fmt.Sprintf("the link from %q to %q is listed twice", link.From, link.To))
		}
		seen[ends] = true
	}
}

func (c *Checker) linkQuality(path string, quality api.LinkQuality) {
	c.Within(path, "mbps", quality.Mbps, SmallestRate, LargestAmount)
	c.Within(path, "latency_ms", quality.LatencyMS, 0, LargestAmount)
	c.Within(path, "usd_per_gb", quality.USDPerGB, 0, LargestAmount)
	c.Within(path, "cost_per_byte", quality.CostPerByte, 0, LargestAmount)
}

func (c *Checker) searchPath(schemas []string) {
	if len(schemas) > mostSearched {
		c.Fail(api.LimitExceeded, "search_path", fmt.Sprintf("the search path has %d schemas; the limit is %d", len(schemas), mostSearched))
		return
	}
	seen := map[string]bool{}
	for i, schema := range schemas {
		c.NewName(Element("search_path", i), "schema", schema, seen)
		if schema == "$user" {
			c.Invalid(Element("search_path", i), `a scenario has no user; write the name of the schema in place of "$user"`)
		}
	}
}

func (c *Checker) knownRows(known []api.KnownRows) {
	for i := range known {
		path := Element("known_rows", i)
		if len(known[i].Tables) == 0 {
			c.Invalid(path+".tables", "the list of aliases is empty")
		}
		c.Within(path, "rows", &known[i].Rows, 0, mostJoinRows)
	}
}

func (c *Checker) objectives(objectives, known []api.Objective) {
	seen := map[string]bool{}
	for i, objective := range objectives {
		path := Element("objectives", i)
		c.OneOf(api.InvalidValue, path, "objective", string(objective), Names(known))
		c.NewName(path, "objective", string(objective), seen)
	}
}

func (c *Checker) search(search api.Search, methods []api.Method, limits api.Limits) {
	c.OneOf(api.InvalidValue, "search.method", "method", string(cmp.Or(search.Method, methods[0])), Names(methods))
	c.count("population", search.Population, 2, mostPopulation)
	c.count("generations", search.Generations, 1, mostGenerations)
	c.count("top", search.Top, 1, mostTop)
	c.Within("search", "crossover", search.Crossover, 0, 1)
	c.Within("search", "mutation", search.Mutation, 0, 1)
	if search.Bound != 0 {
		c.Within("search", "bound", &search.Bound, 1, LargestAmount)
	}
	if search.Budget < 0 {
		c.Invalid("search.budget", fmt.Sprintf("budget cannot be negative, but is %d", search.Budget))
	} else if search.Budget > limits.Budget {
		c.Fail(api.LimitExceeded, "search.budget", fmt.Sprintf("the budget is %d steps; the limit budget is %d", search.Budget, limits.Budget))
	}
}

// count checks a whole number among the search's settings, where zero asks for the default.
func (c *Checker) count(field string, value, least, most int) {
	if value != 0 && (value < least || value > most) {
		c.Invalid("search."+field, fmt.Sprintf("%s must be between %d and %d, but is %d", field, least, most, value))
	}
}

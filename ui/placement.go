package ui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
)

// Placement shows the size and sites of the query's tables, and lets the user
// change them without writing JSON.
type Placement struct{ *App }

// Past these, the rest is only in the JSON.
const (
	tablesInPlacement = 24
	sitesInPlacement  = 12
)

// placedTable is a whole table, or one of its fragments.
type placedTable struct {
	name, label, where string
	// fragment is the fragment's index, or -1.
	fragment int
	// rows is empty, and sites holds the planner's guess, where the scenario does not say.
	rows    string
	sites   []string
	guessed bool
}

// answered reports whether the result on view comes from this scenario, if perhaps before an edit.
func (c *Placement) answered() bool { return c.view.answer != nil && !c.view.fresh }

func (c *Placement) allSites() []string {
	var names []string
	for _, site := range c.scenario.Sites {
		names = append(names, site.Name)
	}
	if len(names) == 0 && c.answered() {
		return c.result().Sites
	}
	return names
}

func (c *Placement) sites() []siteKey {
	all := c.allSites()
	keys := make([]siteKey, min(len(all), sitesInPlacement))
	for i := range keys {
		keys[i] = newSiteKey(&api.Result{Sites: all}, all[i])
	}
	return keys
}

func (c *Placement) client() string {
	return cmp.Or(append([]string{c.scenario.Client}, c.allSites()...)...)
}

// tableNames lists the tables that the query reads or, until those are known, the scenario's.
func (c *Placement) tableNames() []string {
	var names []string
	if !c.answered() {
		for _, table := range c.scenario.Tables {
			names = append(names, table.Name)
		}
	} else {
		for _, n := range c.view.nodes {
			if n.Op == "scan" {
				names = append(names, n.Table)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *Placement) allTables() []placedTable {
	var tables []placedTable
	for _, name := range c.tableNames() {
		var entry api.Table
		if at := draft.Entry(c.scenario, name); at >= 0 {
			entry = c.scenario.Tables[at]
		}
		for i, f := range entry.Fragments {
			tables = append(tables, placedTable{name, draw.Printable(draw.FragmentName(name, f.Name)), f.Where, i, rowsText(f.Rows), f.Sites, false})
		}
		guessed := len(entry.Sites) == 0
		if guessed {
			entry.Sites = []string{c.assumedSite(name)}
		}
		if len(entry.Fragments) == 0 {
			tables = append(tables, placedTable{name, draw.Printable(name), "", -1, rowsText(entry.Rows), entry.Sites, guessed})
		}
	}
	return tables
}

// assumedSite returns where the planner took a table without sites to be.
func (c *Placement) assumedSite(table string) string {
	at := slices.IndexFunc(c.view.nodes, func(n draw.Placed) bool { return n.Op == "scan" && n.Table == table })
	if at < 0 || !c.answered() {
		return c.client()
	}
	return c.view.nodes[at].Site
}

func rowsText(rows *float64) string {
	if rows == nil {
		return ""
	}
	return draw.Count(*rows)
}

func (c *Placement) tables() []placedTable {
	all := c.allTables()
	return all[:min(len(all), tablesInPlacement)]
}

// change returns the edit that applies set to the rows and sites of the table or fragment.
func (t placedTable) change(set func(rows **float64, sites *[]string)) func(*draft.Draft) {
	return func(d *draft.Draft) {
		d.Describe(t.name, func(entry *api.Table) {
			if t.fragment < 0 {
				set(&entry.Rows, &entry.Sites)
			} else if t.fragment < len(entry.Fragments) {
				set(&entry.Fragments[t.fragment].Rows, &entry.Fragments[t.fragment].Sites)
			}
		})
	}
}

func (c *Placement) note() string {
	switch tables := len(c.allTables()); {
	case tables == 0:
		return "The query’s tables will appear here."
	case tables > tablesInPlacement || len(c.allSites()) > sitesInPlacement:
		return "“" + draft.Setup.Title() + "” has the rest."
	}
	return "Click to add or drop a replica. Client: " + draw.Printable(c.client())
}

func (t placedTable) at(site siteKey) bool { return slices.Contains(t.sites, site.id) }

// edit changes Setup, unless it holds an error that rewriting it would lose.
func (c *Placement) edit(change func(*draft.Draft)) {
	if _, ok := c.Scenario(); ok {
		c.change(func(d *draft.Draft) {
			if len(c.scenario.Sites) == 0 {
				d.ListSites(c.allSites()...) // or a site would vanish with its last table
			}
			for _, table := range c.tables() {
				if table.guessed { // one table's entry would shift the guesses for the others
					d.Describe(table.name, func(entry *api.Table) { entry.Sites = table.sites })
				}
			}
			change(d)
		})
	}
}

func (c *Placement) toggle(table placedTable, site siteKey) {
	sites := slices.DeleteFunc(slices.Clone(table.sites), func(name string) bool { return name == site.id })
	if !table.at(site) {
		sites = append(sites, site.id)
	}
	if len(sites) == 0 {
		c.Notify("A table needs a site: add another one first")
		return
	}
	c.edit(table.change(func(_ **float64, at *[]string) { *at = sites }))
}

func (c *Placement) setRows(table placedTable, text string) {
	var rows *float64
	if strings.TrimSpace(text) != "" {
		count, err := draft.ParseRows(text)
		if err != nil {
			c.Notify(draw.Capitalized(err.Error()))
			c.host.Later(c.host.ResetFields)
			return
		}
		rows = &count
	}
	c.edit(table.change(func(size **float64, _ *[]string) { *size = rows }))
	c.host.Later(c.host.ResetFields)
}

func (c *Placement) addSite(text string) {
	if name := strings.TrimSpace(text); name != "" {
		c.edit(func(d *draft.Draft) { d.ListSites(name) })
	}
	c.host.Later(c.host.ResetFields)
}

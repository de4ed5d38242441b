package ui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/form"
)

// Placement lists the tables with their rows and sites, and opens each in a form.
type Placement struct{ *App }

// A row of the list has room for this many sites. The table's own form has them all.
const sitesInRow = 8

func (c *Placement) groups() []form.Group {
	tables := c.tables()
	if i := slices.IndexFunc(tables, func(t draft.Table) bool { return t.Name == c.forms.table }); i >= 0 {
		return c.tableForm(tables[i], tables)
	}
	return c.list(tables)
}

// scannedAt tells where the plan on view reads each table, if it comes from this scenario, perhaps before an edit.
func (a *App) scannedAt() map[string]string {
	sites := map[string]string{}
	for _, n := range a.view.nodes {
		if n.Op == "scan" && n.Kind != api.JoinIndexKind && a.view.answer != nil && !a.view.fresh {
			sites[n.Table] = n.Site
		}
	}
	return sites
}

// tables lists those that the query reads, and then the others, each by name.
func (a *App) tables() []draft.Table {
	all, scanned := draft.Tables(a.scenario, a.catalog), a.scannedAt()
	// Sorting the names alone moves less, and adds no second sort to the module.
	var read, others []string
	index := map[string]int{}
	for i, t := range all {
		if index[t.Name] = i; scanned[t.Name] == "" {
			others = append(others, t.Name)
		}
	}
	for name, site := range scanned {
		if _, known := index[name]; !known {
			if !draft.Guesses(a.scenario) {
				continue // it was removed after this plan was made
			}
			index[name], all = len(all), append(all, draft.Table{Name: name, Entry: api.Table{Name: name}, GuessedAt: site})
		}
		read = append(read, name)
	}
	slices.Sort(read)
	slices.Sort(others)
	tables := make([]draft.Table, 0, len(all))
	for _, name := range append(read, others...) {
		tables = append(tables, all[index[name]])
	}
	return tables
}

// keepGuessedSites writes down where the guessed tables are, as any edit would shift the guesses.
func (a *App) keepGuessedSites(s *api.Scenario) {
	for _, t := range a.tables() {
		if draft.SiteIndex(s.Sites, t.GuessedAt) >= 0 {
			draft.Entry(s, t.Name).Sites = []string{t.GuessedAt}
		}
	}
}

func (a *App) editTable(t draft.Table, change func(*api.Table) error) error {
	return a.editScenario(func(s *api.Scenario) error {
		entry := draft.Entry(s, t.Entry.Name)
		return cmp.Or(change(entry), draft.CheckReach(entry))
	})
}

// holding is what has rows and replicas: a whole table, or one of its fragments.
type holding struct {
	table draft.Table
	label string
	// fragment is the fragment's index, or -1.
	fragment int
	rows     *float64
	// sites is empty where the scenario does not say; the planner then takes the assumed one.
	sites   []string
	assumed string
}

func (a *App) holdings(t draft.Table) []holding {
	if len(t.Entry.Fragments) == 0 {
		return []holding{{t, t.Name, -1, t.Entry.Rows, t.Entry.Sites, a.assumedSite(t)}}
	}
	var all []holding
	for i, f := range t.Entry.Fragments {
		all = append(all, holding{t, draw.FragmentName(t.Name, f.Name), i, f.Rows, f.Sites, ""})
	}
	return all
}

// assumedSite is where the planner puts a table that the scenario does not place.
func (a *App) assumedSite(t draft.Table) string {
	return cmp.Or(t.GuessedAt, draft.NamedAfter(t.Name, a.scenario), draft.Client(a.scenario))
}

func (h holding) at(site string) bool {
	return slices.Contains(h.sites, site) || len(h.sites) == 0 && site == h.assumed
}

// admitted lists the holdings of the tables that pass the filter.
func (a *App) admitted(tables []draft.Table) []holding {
	var all []holding
	for _, t := range tables {
		if a.forms.tables.admits(t.Name) {
			all = append(all, a.holdings(t)...)
		}
	}
	return all
}

func (a *App) editHolding(h holding, change func(rows **float64, sites *[]string) error) error {
	return a.editTable(h.table, func(entry *api.Table) error {
		if h.fragment >= 0 && h.fragment < len(entry.Fragments) {
			return change(&entry.Fragments[h.fragment].Rows, &entry.Fragments[h.fragment].Sites)
		}
		return change(&entry.Rows, &entry.Sites)
	})
}

// toggleReplica moves a table that has no site yet, and adds or drops a replica of any other.
func (a *App) toggleReplica(h holding, site string) error {
	return a.editHolding(h, func(_ **float64, sites *[]string) error {
		*sites = slices.Clone(h.sites)
		return draft.ToggleReplica(sites, site)
	})
}

// holdingControls returns the field for the rows, and then a switch for each site.
func (a *App) holdingControls(h holding, mostSites int) []form.Control {
	rows := aCount.field("Rows", h.label, h.rows, func(value *float64) error {
		return a.editHolding(h, func(rows **float64, _ *[]string) error { *rows = value; return nil })
	})
	if rows.Placeholder = "guess"; h.rows == nil && h.fragment < 0 && h.table.Entry.CSV != "" && h.table.Known.Rows != nil {
		rows.Placeholder = draw.Count(*h.table.Known.Rows)
	}
	sites := a.siteButtons(h.label+" at", mostSites, h.at, func(site string) error { return a.toggleReplica(h, site) })
	for i := range sites {
		h.markAssumed(&sites[i])
	}
	return append([]form.Control{rows}, sites...)
}

func (h holding) markAssumed(replica *form.Control) {
	if len(h.sites) == 0 && *replica.On {
		replica.Class, replica.About = replica.Class+" assumed", "Assumed, until you choose a site"
	}
}

func (c *Placement) list(tables []draft.Table) []form.Group {
	group := form.Group{Headings: []string{"Table", "Rows", "Sites"}, Note: "Click a site to add or drop a replica, and a name for its columns."}
	admitted := c.admitted(tables)
	start, end := c.forms.tables.narrow(&group, "tables", max(len(tables), len(admitted)), len(admitted))
	for _, h := range admitted[start:end] {
		opener := button(h.label, "Edit "+h.label, "opener", func() error { return c.openTable(h.table.Name) })
		opener.About = h.label
		group.Rows = append(group.Rows, append([]form.Control{opener}, c.holdingControls(h, sitesInRow)...))
	}
	switch {
	case len(tables) == 0:
		group.Note = "No tables yet. Drop or paste a pg_dump or CSV data, write a query, or add a table."
	case len(admitted) == 0:
		group.Note = "No table has that in its name."
	case slices.ContainsFunc(admitted[start:end], func(h holding) bool { return len(h.sites) == 0 }):
		group.Note = "A dashed site is assumed: click the one that holds the table."
	}
	groups := []form.Group{group}
	if len(group.Tools) > 0 && len(admitted) > 1 {
		groups = append(groups, c.mover(admitted))
	}
	return append(groups, form.Group{Controls: []form.Control{
		adder("+ New table", "Name of a new table", func(name string) error {
			name = draft.OnPath(c.scenario, name)
			if err := c.editScenario(func(s *api.Scenario) error { return draft.AddTable(s, name, tables) }); err != nil {
				return err
			}
			return c.openTable(name)
		}),
		c.siteAdder(),
	}})
}

// mover places all the tables that pass the filter at once.
func (c *Placement) mover(admitted []holding) form.Group {
	whole := slices.DeleteFunc(slices.Clone(admitted), func(h holding) bool { return h.fragment >= 0 })
	title := "Move all " + strconv.Itoa(len(whole)) + " to"
	buttons := c.siteButtons(title, sitesInRow, func(string) bool { return false }, func(site string) error {
		return c.editScenario(func(s *api.Scenario) (err error) {
			for _, h := range whole {
				entry := draft.Entry(s, h.table.Entry.Name)
				entry.Sites = []string{site}
				err = cmp.Or(err, draft.CheckReach(entry))
			}
			return err
		})
	})
	for i := range buttons {
		buttons[i].On = nil
	}
	return form.Group{Title: title, Tools: buttons}
}

func (c *Placement) openTable(name string) error {
	c.forms.table, c.forms.column, c.forms.columns = name, "", listing{}
	c.focusForm()
	return nil
}

func (c *Placement) constraints() []string {
	const mostShown = 12
	var all []string
	stays := func(what string, sites []string) {
		if len(sites) > 0 {
			all = append(all, what+" stays in "+strings.Join(sites, ", "))
		}
	}
	for _, table := range c.scenario.Tables {
		stays(table.Name, table.StayIn)
		for _, column := range table.Columns {
			stays(table.Name+"."+column.Name, column.StayIn)
		}
	}
	for _, link := range c.scenario.Links {
		if link.Forbidden {
			all = append(all, linkName(c.scenario, link.From, link.To)+" is forbidden")
		}
	}
	for _, objective := range api.Objectives() {
		if most := c.scenario.Max.Of(objective); most != nil {
			all = append(all, objectiveName(objective)+" at most "+draw.Quantity(objective, *most))
		}
	}
	if c.scenario.Search.ReadOnly {
		all = append(all, "Read-only: one statement at the client")
	}
	return firstOf(all, mostShown)
}

package workloadview

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/vugu/vugu"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/kit"
)

const (
	// queriesPerPage and operatorsPerPlan keep the page's live elements to about a thousand.
	queriesPerPage   = 6
	operatorsPerPlan = 9
	zoomStep         = 1.25
	// longestShown bounds the SQL on screen. Copy and Download give all of it.
	longestShown = 60_000
)

type tab string

const (
	queriesTab  tab = "Queries"
	sqlTab      tab = "SQL"
	indexesTab  tab = "Indexes"
	warningsTab tab = "Warnings"
)

func tabs() []tab { return []tab{queriesTab, sqlTab, indexesTab, warningsTab} }

func (c *View) status() string {
	switch {
	case c.Phase.Busy() && len(c.running) > 0:
		return "Choosing plans: generation " + strconv.Itoa(c.running[len(c.running)-1].Generation) + "…"
	case c.Phase.Busy():
		return "Looking for common work…"
	case c.Phase == kit.Stopped:
		return "Stopped."
	case c.Phase == kit.Done:
		return draw.WorkloadVerdict(c.Result)
	}
	return ""
}

func (c *View) history() []api.WorkloadProgress {
	if len(c.running) > 0 {
		return c.running
	}
	return c.Result.Search.History
}

// at is the selected query's place in the order, or -1.
func (c *View) at() int { return slices.Index(c.order, c.selected) }

func (c *View) goTo(place int) { c.selected = c.order[place] }

func (c *View) pick(position int) { c.selected = position }

// shown returns the queries on the selected one's page.
func (c *View) shown() []int {
	first := max(c.at(), 0) / queriesPerPage * queriesPerPage
	return c.order[first:min(first+queriesPerPage, len(c.order))]
}

func (c *View) plans() draw.Picture {
	return draw.Workload(c.Result, draw.WorkloadView{Queries: c.shown(), Selected: c.selected, Limit: operatorsPerPlan})
}

func (c *View) planKey(event vugu.DOMEvent) {
	kit.Move(event, c.at(), len(c.order), func(place int) {
		c.goTo(place)
		c.Later(func() { c.Reveal(".workload-view .node.marked") })
	})
}

func (c *View) tabKey(event vugu.DOMEvent) {
	kit.Move(event, slices.Index(tabs(), c.tab), len(tabs()), func(to int) {
		c.tab = tabs()[to]
		c.Later(func() { c.Focus(".workload-view [role=tab][aria-selected=true]") })
	})
}

func (c *View) tabIndex(t tab) int {
	if t == c.tab {
		return 0
	}
	return -1
}

func (c *View) badge(t tab) string {
	chosen := slices.DeleteFunc(slices.Clone(c.Result.JoinIndexes), func(a api.JoinIndexAdvice) bool { return !a.Chosen })
	count := map[tab]int{queriesTab: len(c.order), indexesTab: len(chosen), warningsTab: len(c.Result.Warnings)}[t]
	return strings.TrimPrefix(strconv.Itoa(count), "0")
}

func (c *View) colour(site string) string {
	return draw.SitePaint(&api.Result{Sites: c.Result.Sites}, site).Themed()
}

// sites returns those that the legend has room for.
func (c *View) sites() []string {
	const mostSites = 8
	return c.Result.Sites[:min(len(c.Result.Sites), mostSites)]
}

func (c *View) quantity(value float64) string { return draw.Quantity(c.Result.Cost.Objective, value) }

// row is a query, or a shared result, whose position is -1.
type row struct {
	position    int
	name, about string
	figures     []string
}

func (c *View) rows() (rows []row) {
	var read []string
	for _, i := range c.shown() {
		q := c.Result.Queries[i]
		figures := []string{draw.Count(q.Frequency), c.quantity(q.Separate), c.quantity(q.Shared), cmp.Or(strings.Join(q.Reads, ", "), "–")}
		rows, read = append(rows, row{i, draw.QueryName(i), c.Titles[i], figures}), append(read, q.Reads...)
	}
	for _, s := range c.Result.Shared {
		if about := s.Summary + ": " + draw.Counted(s.Tree.Rows, "row") + " at " + s.Tree.Site; slices.Contains(read, s.Name) {
			rows = append(rows, row{-1, s.Name, draw.Printable(about), []string{"1", "–", c.quantity(s.Cost), "–"}})
		}
	}
	return rows
}

// sql returns the selected query's statement, or else the whole script.
func (c *View) sql() string {
	if c.selected >= 0 {
		return c.Result.Queries[c.selected].SQL + ";\n"
	}
	return c.Result.Script()
}

func (c *View) aboutSQL() string {
	switch {
	case c.selected >= 0 && len(c.Result.Queries[c.selected].Reads) > 0:
		return draw.QueryName(c.selected) + " alone. It needs the setup, in the same session."
	case c.selected >= 0:
		return draw.QueryName(c.selected) + " alone. It reads no shared result."
	case c.Result.Setup == "":
		return "The queries, each in its own plan's join order."
	}
	return "The setup, the queries and the teardown, for one session."
}

func shortened(sql string) string {
	if len(sql) <= longestShown {
		return sql
	}
	return strings.ToValidUTF8(sql[:longestShown], "") + "\n-- Copy gives the rest."
}

// advice returns the indexes that the tab has room for. The chosen ones come first.
func (c *View) advice() []api.JoinIndexAdvice {
	const mostShown = 20
	return c.Result.JoinIndexes[:min(len(c.Result.JoinIndexes), mostShown)]
}

func (c *View) facts(a api.JoinIndexAdvice) [][2]string {
	return [][2]string{
		{"Pairs", draw.Count(*a.Index.Rows)}, {"On disk", draw.Bytes(a.DiskBytes)}, {"Saves", c.quantity(a.Saving)},
		{"Upkeep", c.quantity(a.Upkeep)}, {"Refresh", string(a.Refresh)},
	}
}

package page_test

import (
	"cmp"
	"os/exec"
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/internal/pgtest"
)

const journeyTables = `
	create table author as select i as id, 'land ' || i % 3 as country from generate_series(1, 9) i;
	create table book as select i as id, 1 + i % 9 as author_id, 'title ' || i as title from generate_series(1, 40) i;
	create table sale as select i as id, 1 + i % 40 as book_id, i % 7 as copies from generate_series(1, 200) i;
	alter table author add primary key (id);
	alter table book add primary key (id), add foreign key (author_id) references author`

func (p *tab) drop(name, text string) {
	p.Helper()
	p.run(script(`const dataTransfer = new DataTransfer(); dataTransfer.items.add(new File([%s], %s));
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}))`, text, name))
}

func TestFromADumpToAnExportedAndSharedPlan(t *testing.T) {
	postgres := must(pgtest.Start())(t)
	defer postgres.Stop()
	client := func(program string, arguments ...string) string {
		return string(must(exec.Command(program, append(arguments, postgres.URL("postgres"))...).Output())(t))
	}
	psql := func(sql string) string { return client("psql", "-XAt", "-v", "ON_ERROR_STOP=1", "-c", sql) }
	psql(journeyTables)

	// The page's first example lends its three sites, and their links.
	scenario := example(t, shop)
	scenario.Schema, scenario.Tables = client("pg_dump", "--schema-only"), []api.Table{
		{Name: "author", Rows: new(2e6), Sites: []string{"eu"}},
		{Name: "book", Rows: new(9e6), Sites: []string{"asia"}},
		{Name: "sale", Rows: new(4e7), Sites: []string{"us"}},
	}
	p := usePage(t, "")
	p.drop("dump.sql", scenario.Schema)
	for _, table := range scenario.Tables {
		p.waitFor(field(table.Name + " at eu"))
		if table.Sites[0] != "eu" {
			p.switchOn(table.Name + " at " + table.Sites[0])
		}
		p.enter("Rows of "+table.Name, draw.Count(*table.Rows))
	}
	scenario.SQL = "select a.country, count(distinct b.title), sum(s.copies) from sale s join book b on b.id = s.book_id " +
		"join author a on a.id = b.author_id where s.copies = 4 group by 1 order by 1"
	p.click(sqlEditor)
	p.keys(scenario.SQL)
	result := native(t, scenario)
	p.shows(result, 0)

	// The fastest plan is pinned, and the tightest limit on money leaves only the cheapest.
	p.press("Pin to compare")
	p.setLimit(api.Money, kb.Home)
	least := slices.MinFunc(result.Plans, func(a, b api.Plan) int { return cmp.Compare(a.Cost.Money, b.Cost.Money) })
	cheapest := slices.IndexFunc(result.Plans, func(plan api.Plan) bool { return plan.Cost.Money == least.Cost.Money })
	if cheapest == 0 {
		t.Fatal("the front has no trade-off")
	}
	p.waitForText("#tree-title", draw.PlanName(result, cheapest))
	p.press("Compare")
	p.waitForText("#tab-panel", draw.Bytes(result.Plans[cheapest].Cost.Network))
	compared := p.text("#tab-panel")

	exported := readFile(t, p.export("statement.sql"))
	p.equal("the exported plan", exported, result.Plans[cheapest].SQL+"\n")
	p.equal("its rows", psql(exported), psql(scenario.SQL))

	reader := newTab(t)
	reader.visit(p.copied("Copy link"))
	reader.waitForText("[data-phase=done] #tree-title", draw.PlanName(result, cheapest))
	reader.equal("the query", reader.value(sqlEditor), scenario.SQL)
	reader.equal("the limit", reader.value(field("Most money")), p.value(field("Most money")))
	reader.press("Compare")
	reader.waitForText("#tab-panel", compared)
}

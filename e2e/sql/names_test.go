package sql

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/core/api"
)

// ownTables are at every site, with rows that differ by the site's number. Even the copies of product do, as if they lagged.
const ownTables = `
create table users as select i as id, 'user ' || i * %[1]d as mail from generate_series(%[1]d, 20) i;
create table product as select i as id, i * 7 %% 31 + %[1]d as price, repeat('ab', %[1]d) || i as blurb from generate_series(1, 40) i where i %% 4 <> %[1]d;
create table invoice as select i as id, (i + %[1]d) %% 40 as product_id, i * %[1]d as total from generate_series(1, 90) i;
create table review as select id, id as product_id from product;
create table visit as select i as id, %[1]d as region from generate_series(1, 5 * %[1]d) i;`

// newOwnTables also returns a database that has each site's tables in a schema of its name.
func newOwnTables(t *testing.T) (federation, database, api.Scenario) {
	var f federation
	var whole strings.Builder
	s := api.Scenario{Stages: true, SearchPath: []string{"public"}, Schema: `
		create table eu.public.users (id int primary key, mail text);
		create table us.public.users (id int primary key, mail text);
		create table product (id int primary key, price int, blurb text);
		create table invoice (id int, product_id int, total int);
		create table visit (id int, region int);
		create table review (id int, product_id int not null references product);
		create view spent as select u.mail, sum(i.total) as total from users u join invoice i using (id) group by 1;`,
		Tables: []api.Table{
			{Name: "invoice", Rows: new(3e7), Columns: []api.Column{{Name: "product_id", Distinct: new(1e4)}}},
			{Name: "visit"},
			{Name: "product", Rows: new(1e5), Sites: []string{"eu", "us", "ap"}, Columns: []api.Column{{Name: "blurb", Width: new(2000.0)}}},
			{Name: "review", Rows: new(100.0), Sites: []string{"us"}},
			{Name: "us.public.users", Sites: []string{"us", "ap"}},
		},
	}
	for i, name := range []string{"eu", "us", "ap"} {
		tables := fmt.Sprintf(ownTables, i+1)
		f.addSite(t, name, "own_"+name, tables)
		fmt.Fprintf(&whole, "create schema %s; set search_path = %[1]s; %s", name, tables)
		s.Sites = append(s.Sites, api.Site{Name: name, Speed: new(float64(1 + 3*i))})
		s.Tables[0].Fragments = append(s.Tables[0].Fragments, api.Fragment{Name: name, Sites: []string{name}})
		s.Tables[1].Fragments = append(s.Tables[1].Fragments, api.Fragment{Name: name, Where: fmt.Sprint("region = ", i+1), Sites: []string{name}})
	}
	whole.WriteString(`reset search_path;
		create table invoice as table eu.invoice union all table us.invoice union all table ap.invoice;
		create table visit as table eu.visit union all table us.visit union all table ap.visit`)
	if err := createDatabase("own_whole", whole.String()); err != nil {
		t.Fatal(err)
	}
	conn, err := pgconn.Connect(t.Context(), server.URL("own_whole"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return f, database{"own_whole", conn}, s
}

func TestTablesOfOneName(t *testing.T) {
	f, whole, s := newOwnTables(t)
	// expect runs every plan, which must give the rows of one of the meanings.
	expect := func(t *testing.T, query string, meanings ...string) (plans []api.Plan) {
		t.Helper()
		s.SQL = query
		result, failed := optimize(t.Context(), s)
		if failed != nil {
			t.Fatalf("%s: %v", query, failed)
		}
		plans = slices.Concat(result.Plans, result.Baselines)
		for _, plan := range plans {
			if !slices.ContainsFunc(meanings, func(meaning string) bool {
				want, err := whole.ask(t.Context(), meaning, false)
				if err != nil || len(want.rows) == 0 {
					t.Fatalf("%s has no rows: %v", meaning, err)
				}
				failed = f.run(t.Context(), plan, false, want)
				return failed == nil
			}) {
				t.Errorf("%s: %v\n%s", query, failed, plan.SQL)
			}
		}
		return plans
	}

	t.Run("a site's own", func(t *testing.T) {
		for _, query := range []string{
			"select us.public.users.mail from us.public.users where us.public.users.id < 9",
			"select * from ap.public.users",
			"select a.mail, b.mail as other from eu.public.users a left join us.public.users b using (id)",
			"select id from eu.public.product except select id from ap.public.product",
			"select count(*), sum(total) from us.public.invoice",
			"select v.region, count(*) from ap.public.visit v join visit w using (id) group by 1",
			"select p.blurb, sum(i.total) from invoice i join us.public.product p on p.id = i.product_id group by 1",
			"select (select max(mail) from eu.public.users) as a, (select max(mail) from us.public.users) as b",
		} {
			expect(t, query, strings.ReplaceAll(query, ".public.", "."))
		}
		expect(t, "select * from ap.public.spent", "select u.mail, sum(i.total) as total from ap.users u join ap.invoice i using (id) group by 1")
	})

	t.Run("a foreign key holds beside its table", func(t *testing.T) {
		const query = "select r.id, p.blurb from %sreview r left join %[1]sproduct p on p.id = r.product_id"
		for _, plan := range expect(t, fmt.Sprintf(query, ""), fmt.Sprintf(query, "us.")) {
			if strings.Contains(plan.SQL, "left join") {
				t.Errorf("an outer join is left in %s", plan.SQL)
			}
		}
	})

	t.Run("one copy of each mention", func(t *testing.T) {
		for _, query := range []string{
			"select p.id, p.blurb, i.total from product p join invoice i on i.product_id = p.id order by i.total * p.price desc, p.id limit 12",
			"select sum(i.total * p.price) from invoice i join product p on p.id = i.product_id",
			"select p.id, (select count(*) from invoice i where i.total < p.price) from product p where p.id < 9",
		} {
			var meanings []string
			for _, site := range s.Sites {
				meanings = append(meanings, strings.Replace(query, "product p", site.Name+".product p", 1))
			}
			readsTwice := func(plan api.Plan) bool {
				return len(slices.DeleteFunc(nodes(plan.Tree), func(n *api.Node) bool { return n.Table != "product" })) > 1
			}
			if plans := expect(t, query, meanings...); !slices.ContainsFunc(plans, readsTwice) {
				t.Errorf("no plan reads product twice in %s", query)
			}
		}
	})
}

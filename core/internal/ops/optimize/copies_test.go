package optimize

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/physical"
	"github.com/planfront/planfront/e2e/sql/generate"
)

// sitesRead adds the site of each scan that a plan runs.
func sitesRead(n *physical.Node, seen map[*physical.Node]bool, read map[algebra.Source][]catalog.SiteID) {
	if seen[n] {
		return
	}
	seen[n] = true
	if scan, ok := n.Op.(*physical.Scan); ok {
		read[scan.Source()] = append(read[scan.Source()], n.Site)
	}
	for _, input := range n.Inputs {
		sitesRead(input, seen, read)
	}
}

func TestEachMentionIsReadFromOneCopy(t *testing.T) {
	const queries = 150
	rereads, elsewhere := 0, 0
	for seed := range uint64(queries) {
		random := rand.New(rand.NewPCG(seed, 9))
		placement := generate.Placement(random, 0.3)
		for i := range placement {
			if placement[i].Fragments == nil {
				placement[i].Sites = slices.Delete(generate.Sites(), i%3, i%3+random.IntN(2))
			}
		}
		s := generate.Scenario(generate.New(seed).SQL, placement, random)
		s.Search.Reducers = new(seed%4 > 0)
		p, err := Prepare(t.Context(), s, api.DefaultLimits(), nil)
		if err != nil {
			continue // a few generated queries are invalid
		}
		found, err := p.Search(t.Context(), nil)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for _, plan := range slices.DeleteFunc(slices.Concat(found.Plans, found.Baselines), func(p *physical.Plan) bool { return p == nil }) {
			read := map[algebra.Source][]catalog.SiteID{}
			sitesRead(plan.Root, map[*physical.Node]bool{}, read)
			for source, sites := range read {
				if slices.Min(sites) != slices.Max(sites) {
					t.Fatalf("seed %d reads one mention of %s at the sites %v:\n%s", seed, source.Table.Name, sites, s.SQL)
				}
				if len(sites) > 1 && source.Table.Replicated() {
					rereads++
					elsewhere += min(1, int(sites[0]))
				}
			}
		}
	}
	if rereads < 20 || elsewhere == 0 || elsewhere == rereads {
		t.Errorf("only %d plans read a replicated table twice, %d of them away from the client", rereads, elsewhere)
	}
}

func TestAJoinIndexIsReadWithTheCopiesBesideIt(t *testing.T) {
	const on = " from customer c join orders o on o.status + o.customer_id < c.parent"
	s := shop("select c.name, o.amount"+on, true)
	s.Tables[0].Sites, s.Tables[1].Sites = []string{"eu", "us"}, []string{"eu", "us"}
	s.JoinIndexes = []api.JoinIndex{{Name: "pairs", SQL: "select c.id as c, o.id as o" + on, Rows: new(100.0), Sites: []string{"us"}}}
	used := false
	for _, plan := range mustPlan(t, s).Plans {
		if got := reads(plan.Tree); len(got) == 3 {
			if used = true; !slices.Equal(got, []string{"customer@us", "orders@us", "pairs@us"}) {
				t.Errorf("a plan reads %q", got)
			}
		}
	}
	if !used {
		t.Error("no plan uses the index")
	}
}

// Another site's copy of the parent may lack the row that a child refers to, and a left join must then keep the child.
func TestAForeignKeyDoesNotHoldAcrossCopies(t *testing.T) {
	for _, c := range []struct {
		child, parent []string
		kind          algebra.JoinKind
	}{
		{[]string{"a"}, []string{"a"}, algebra.Inner},
		{[]string{"b"}, []string{"a", "b"}, algebra.Inner},
		{[]string{"c"}, []string{"a", "b"}, algebra.Left},
		{[]string{"a", "b"}, []string{"a"}, algebra.Left},
		{[]string{"a", "b"}, []string{"a", "b"}, algebra.Left},
	} {
		s := api.Scenario{
			SQL:    "select c.id, p.name from child c left join parent p on p.id = c.parent_id",
			Schema: "create table parent (id int primary key, name text); create table child (id int, parent_id int not null references parent)",
			Tables: []api.Table{{Name: "child", Sites: c.child}, {Name: "parent", Sites: c.parent}},
		}
		p, err := Prepare(t.Context(), s, api.DefaultLimits(), nil)
		if err != nil {
			t.Fatal(err)
		}
		root := p.Problem.Query.Root
		if !root.Contains(func(n *algebra.Node) bool {
			join, ok := n.Op.(*algebra.Join)
			return ok && join.Kind == c.kind
		}) {
			t.Errorf("with the child at %v and the parent at %v, the join is not %s", c.child, c.parent, c.kind)
		}
		if scans := root.Scans(); c.kind == algebra.Inner && !slices.Equal(scans[0].Sites(), scans[1].Sites()) {
			t.Errorf("with the child at %v, the parent may be read at another site", c.child)
		}
	}
}

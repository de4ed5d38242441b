package estimate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// graph is a join of tables t0, t1 and so on, whose columns are c0, c1 and so on.
type graph struct {
	tables     []api.Table
	equalities []equality
}

type equality struct{ a, aColumn, b, bColumn int }

func randomTables(random *rand.Rand, count, columns int) []api.Table {
	tables := make([]api.Table, count)
	for i := range tables {
		rows := 1 + random.IntN(1<<random.IntN(24))
		tables[i] = api.Table{Name: fmt.Sprint("t", i), Rows: new(float64(rows))}
		for c := range columns {
			distinct := float64(1 + random.IntN(rows))
			tables[i].Columns = append(tables[i].Columns, api.Column{Name: fmt.Sprint("c", c), Type: "int", Distinct: &distinct})
		}
	}
	return tables
}

// block joins the tables in the given order, each with its equalities to those before it.
// It also returns a function from a mask of tables to their leaves.
func (g graph) block(t testing.TB, order []int, known ...api.KnownRows) (*Block, func(mask int) leafSet) {
	var sql strings.Builder
	fmt.Fprint(&sql, "select from t", order[0])
	for i := 1; i < len(order); i++ {
		on := []string{"true"}
		for _, e := range g.equalities {
			if max(slices.Index(order, e.a), slices.Index(order, e.b)) == i {
				on = append(on, fmt.Sprintf("t%d.c%d = t%d.c%d", e.a, e.aColumn, e.b, e.bColumn))
			}
		}
		fmt.Fprintf(&sql, " join t%d on %s", order[i], strings.Join(on, " and "))
	}
	e := estimator(t, api.Scenario{SQL: sql.String(), Tables: g.tables, KnownRows: known})
	return e.Block(deciding(e)), func(mask int) (leaves leafSet) {
		for leaf, table := range order {
			if mask>>table&1 == 1 {
				leaves.Add(leaf)
			}
		}
		return leaves
	}
}

func TestRowsAndDistinctCountsGiveTheDocumentedFormula(t *testing.T) {
	const size = 6
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		g := graph{tables: randomTables(random, size, 2*size)}
		for a := range size {
			if a > 0 {
				// These form a tree, so they may share columns and still none follows from the others.
				g.equalities = append(g.equalities, equality{a, size + random.IntN(2), random.IntN(a), size + random.IntN(2)})
			}
			for _, b := range random.Perm(a)[:random.IntN(a+1)/2] {
				g.equalities = append(g.equalities, equality{a, b, b, a})
			}
		}
		block, leaves := g.block(t, random.Perm(size))
		for mask := 1; mask < 1<<size; mask++ {
			if got, want := block.Rows(leaves(mask)), g.formula(mask); !near(got, want, 1e-12) {
				t.Fatalf("seed %d, tables %06b: got %g, want %g", seed, mask, got, want)
			}
		}
	}
}

func (g graph) formula(mask int) float64 {
	rows := 1.0
	for i, table := range g.tables {
		if mask>>i&1 == 1 {
			rows *= *table.Rows
		}
	}
	for _, e := range g.equalities {
		if both := 1<<e.a | 1<<e.b; mask&both == both {
			rows /= max(*g.tables[e.a].Columns[e.aColumn].Distinct, *g.tables[e.b].Columns[e.bColumn].Distinct)
		}
	}
	return max(1, rows)
}

// tangled returns a graph with redundant equalities, NULLs, common values and composite keys.
func tangled(random *rand.Rand, size int) graph {
	g := graph{tables: randomTables(random, size, 3)}
	for a := range g.tables {
		table := &g.tables[a]
		table.Columns[2].NullFraction = new(random.Float64() / 2)
		if column := &table.Columns[random.IntN(3)]; *column.Distinct > 1 {
			column.CommonValues = []api.CommonValue{{Value: "1", Fraction: random.Float64() / 2}}
		}
		if random.IntN(2) == 0 {
			table.PrimaryKey = []string{"c0", "c1"}
		}
		for _, b := range random.Perm(a)[:min(a, 2)] {
			for _, column := range random.Perm(3)[:1+random.IntN(2)] {
				g.equalities = append(g.equalities, equality{a, column, b, column})
			}
		}
	}
	return g
}

func TestRowsDependOnlyOnTheSet(t *testing.T) {
	const size = 6
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 1))
		g := tangled(random, size)
		known := []api.KnownRows{{Tables: []string{"t0", "t1"}, Rows: 77}, {Tables: []string{"t1", "t2", "t3"}, Rows: 5}}[:seed%3]
		first, firstLeaves := g.block(t, random.Perm(size), known...)
		second, secondLeaves := g.block(t, random.Perm(size), known...)
		for _, mask := range random.Perm(1 << size) {
			if a, b := first.Rows(firstLeaves(mask)), second.Rows(secondLeaves(mask)); mask > 0 && !near(a, b, 1e-9) {
				t.Fatalf("seed %d, tables %06b: %g rows in one written order, %g in another", seed, mask, a, b)
			}
		}
	}
}

func TestOuterJoinsCommuteInEstimatesToo(t *testing.T) {
	const orders, sales = " left join orders o on o.customer_id = c.id", " join sale s on s.item = c.score"
	var rows []float64
	for _, joins := range []string{orders + sales, sales + orders} {
		e := estimator(t, shop(t, "select from customer c"+joins))
		rows = append(rows, e.Rows(e.query.Root))
	}
	if !near(rows[0], rows[1], 1e-9) {
		t.Errorf("got %v", rows)
	}
}

func TestLongChainsNeitherOverflowNorLosePrecision(t *testing.T) {
	const size, rows = 200, 1e9
	var g graph
	var order []int
	for i := range size {
		columns := []api.Column{{Name: "c0", Distinct: new(rows)}}
		g.tables, order = append(g.tables, api.Table{Name: fmt.Sprint("t", i), Rows: new(rows), Columns: columns}), append(order, i)
		if i > 0 {
			g.equalities = append(g.equalities, equality{i - 1, 0, i, 0})
		}
	}
	block, _ := g.block(t, order)
	if got := block.Rows(leafRange(30, size)); !near(got, rows, 1e-9) {
		t.Errorf("got %g, want %g", got, rows)
	}
	var unconnected leafSet
	for leaf := 0; leaf < size; leaf += 2 {
		unconnected.Add(leaf)
	}
	if got := block.Rows(unconnected); got != maxRows {
		t.Errorf("a product of 100 tables has %g rows, want the cap", got)
	}
}

func TestBlockAgreesWithItsOperators(t *testing.T) {
	e := estimator(t, shop(t, `select from customer c left join (orders o join sale s on s.item = o.id) on o.customer_id = c.id
		join stock k on k.item = c.score full join customer d on d.id = k.qty`))
	block := e.Block(deciding(e))
	for n := deciding(e); n.Reorderable(); n = n.Inputs[0] {
		if got, want := block.Rows(leafRange(0, len(n.BlockLeaves()))), e.Rows(n); got != want {
			t.Errorf("%s join: got %g, want %g", n.Op.(*algebra.Join).Kind, got, want)
		}
	}
}

func TestSemijoinsFollowFiltersThroughJoins(t *testing.T) {
	// 200 customers are vip. They have 1,600 orders, and those have 800 sales.
	e := estimator(t, shop(t, `select from (select * from customer where vip) c
		join orders o on o.customer_id = c.id join sale s on s.item = o.id join orders p on p.customer_id = c.id`))
	block := e.Block(deciding(e))
	var conditions []*algebra.Expr
	for n := range deciding(e).Walk() {
		if join, ok := n.Op.(*algebra.Join); ok {
			conditions = append(conditions, join.Conditions...)
		}
	}
	for _, x := range []struct {
		name        string
		reduced, by leafSet
		keys, rows  float64
	}{
		{"orders by customers", leafRange(1, 2), leafRange(0, 1), 200, 1600},
		{"sales by customers' orders", leafRange(2, 3), leafRange(0, 2), 1600, 800},
		{"customers by all orders", leafRange(0, 1), leafRange(1, 2), 6000 + 1, 200 * 0.6},
		{"orders by customers that repeat", leafRange(3, 4), leafRange(0, 2), 200, 1600},
	} {
		if keys, rows := block.Semijoin(x.reduced, x.by, conditions); !near(keys, x.keys, 0.01) || !near(rows, x.rows, 0.01) {
			t.Errorf("%s: %g keys leave %g rows, want %g and %g", x.name, keys, rows, x.keys, x.rows)
		}
	}
}

func TestRowsAllocatesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	block, leaves := tangled(random, 12).block(t, random.Perm(12), api.KnownRows{Tables: []string{"t0", "t1"}, Rows: 9})
	set := leaves(0b101101110111)
	if allocations := testing.AllocsPerRun(10, func() { block.Rows(set) }); allocations > 0 {
		t.Errorf("got %g allocations", allocations)
	}
}

// BenchmarkRows has the shape of the Join Order Benchmark's largest queries:
// two cliques of equal columns, with a lookup table on most of their members.
func BenchmarkRows(b *testing.B) {
	const size = 17
	random := rand.New(rand.NewPCG(1, 3))
	g := graph{tables: randomTables(random, size, 3)}
	for column, clique := range [][]int{{0, 1, 2, 3, 4, 5}, {5, 6, 7, 8}} {
		for i, x := range clique {
			for _, y := range clique[:i] {
				g.equalities = append(g.equalities, equality{x, column, y, column})
			}
		}
	}
	for lookup := 9; lookup < size; lookup++ {
		g.equalities = append(g.equalities, equality{lookup, 0, lookup - 8, 2})
	}
	block, leaves := g.block(b, random.Perm(size))
	sets := make([]leafSet, 1024)
	for i := range sets {
		sets[i] = leaves(random.IntN(1<<size) | random.IntN(1<<9))
	}
	for i := 0; b.Loop(); i++ {
		block.Rows(sets[i%len(sets)])
	}
}

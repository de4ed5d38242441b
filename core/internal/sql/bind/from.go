package bind

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/algebra"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/sql/parse"
	"github.com/planfront/planfront/core/internal/sql/quote"
	"github.com/planfront/planfront/core/internal/suggest"
)

// from binds a FROM list into s and returns its product.
func (b *binder) from(items []*ast.Node, s *scope) *algebra.Node {
	if len(items) == 0 {
		return algebra.New(&algebra.Values{Rows: [][]*algebra.Expr{{}}})
	}
	var product *algebra.Node
	for _, item := range items {
		node, relations := b.fromItem(item, s)
		s.relations = append(s.relations, relations...)
		if product != nil {
			node = algebra.New(&algebra.Join{Kind: algebra.Inner}, product, node)
		}
		product = node
	}
	return product
}

// fromItem binds one item, given the scope of those before it, which LATERAL may use.
func (b *binder) fromItem(item *ast.Node, before *scope) (*algebra.Node, []*relation) {
	var r *relation
	switch n := item.GetNode().(type) {
	case *ast.Node_JoinExpr:
		return b.join(n.JoinExpr, before)
	case *ast.Node_RangeVar:
		r = b.named(n.RangeVar, before)
	case *ast.Node_RangeTableSample:
		r = b.sampled(n.RangeTableSample, before)
	case *ast.Node_RangeSubselect:
		if !n.RangeSubselect.GetLateral() {
			before = before.seeing(nil)
		}
		r = b.aliased(&relation{table: b.subquery(n.RangeSubselect.GetSubquery(), before)}, n.RangeSubselect.GetAlias(), nowhere)
	case *ast.Node_RangeFunction:
		r = b.functionTable(n.RangeFunction, before)
	default:
		r = b.documentTable(item, before)
	}
	return r.node, []*relation{r}
}

// aliased applies a FROM item's alias, if it has one.
func (b *binder) aliased(r *relation, alias *ast.Alias, location int32) *relation {
	r.alias = cmp.Or(alias.GetAliasname(), r.alias)
	r.fields = b.renamed(r.fields, parse.Strings(alias.GetColnames()), location)
	return r
}

// named binds a CTE, view or table, in that order of preference.
func (b *binder) named(ref *ast.RangeVar, s *scope) *relation {
	name, location := parse.Name(ref), ref.GetLocation()
	if b.relations++; b.relations > b.limits.Tables {
		b.fail(location, api.LimitExceeded, "the query reads more than the limit of %d tables", b.limits.Tables)
	}
	r := &relation{alias: name.Object}
	alias := cmp.Or(ref.GetAlias().GetAliasname(), name.Object)
	if c := s.cte(name); c != nil {
		r.table = b.readCTE(c, alias, location)
	} else if local := b.localView(name); local != nil {
		r.table = b.inlineView(name, local.statement, location)
	} else if view := b.storedViewNamed(name); view != nil {
		r.table = b.inlineStoredView(view, location)
	} else {
		t := b.storedTable(name, location, s)
		r.scan = &algebra.Scan{Table: t, Schema: cmp.Or(name.Schema, t.Name.Schema), Alias: alias, Only: !ref.GetInh()}
		b.bindFragments(t)
		r.table = table{algebra.New(r.scan), b.scanFields(r.scan)}
		if t.Name.Object != name.Object {
			b.approximate("table %q is spelled %q in the scenario", name.Object, t.Name.Object)
		}
	}
	return b.aliased(r, ref.GetAlias(), location)
}

// storedViewNamed returns nil when a table has a better claim to the name.
func (b *binder) storedViewNamed(name catalog.Name) *catalog.View {
	view := b.catalog.View(name)
	if view != nil && !view.Name.Is(name) && b.catalog.Table(name) != nil {
		return nil
	}
	return view
}

func (b *binder) storedTable(name catalog.Name, location int32, s *scope) *catalog.Table {
	if t := b.catalog.Table(name); t != nil && (!t.Open || !t.RowsGuessed || t.Name.Is(name)) {
		return t
	}
	if !b.catalog.InferTables {
		b.raise(location, suggest.Unknown(api.UnknownTable, "table", name.String(), b.relationNames(s)))
	}
	// Spreading the tables over the sites gives a bare query something to trade off.
	site := catalog.SiteID(len(b.catalog.Tables) % max(1, len(b.catalog.Network.Sites)))
	t := &catalog.Table{
		Name: name, Open: true, Rows: catalog.DefaultRows, Sites: []catalog.SiteID{site}, RowsGuessed: true, SitesGuessed: true,
	}
	b.catalog.Tables = append(b.catalog.Tables, t)
	return t
}

func (b *binder) relationNames(s *scope) []string {
	var names []string
	for ; s != nil; s = s.parent {
		for _, c := range s.ctes {
			names = append(names, c.name())
		}
	}
	for _, t := range b.catalog.Tables {
		names = append(names, t.Name.String())
	}
	for _, view := range b.catalog.Views {
		names = append(names, view.Name.String())
	}
	for _, view := range b.views {
		names = append(names, view.name.String())
	}
	return names
}

func (b *binder) scanFields(scan *algebra.Scan) []field {
	t := scan.Table
	b.reserve(len(t.Columns))
	if t.Open {
		return []field{{name: "*", expr: b.addScanColumn(scan, scan.Alias, nil), rest: b.undeclaredColumns(scan)}}
	}
	fields := make([]field, len(t.Columns))
	for i, c := range t.Columns {
		fields[i] = field{name: c.Name, expr: b.addScanColumn(scan, c.Name, c), loose: t.LooseNames}
	}
	return fields
}

func (b *binder) sampled(sample *ast.RangeTableSample, s *scope) *relation {
	r := b.named(sample.GetRelation().GetRangeVar(), s)
	if r.scan == nil {
		b.invalid(sample.GetLocation(), "TABLESAMPLE needs a stored table")
	}
	method, args := parse.Strings(sample.GetMethod()), new(spelling)
	for i, arg := range sample.GetArgs() {
		args.comma(i).text(b.constantSQL(arg, s))
	}
	const assumedPercent = 10
	percent, err := strconv.ParseFloat(args.syntax[0], 64)
	if err != nil || !slices.Contains([]string{"system", "bernoulli"}, method[len(method)-1]) {
		percent = assumedPercent
	}
	r.scan.Sample = &algebra.Sample{SQL: quote.Path(method...) + " (" + args.syntax[0] + ")", Fraction: min(max(percent/100, 0), 1)}
	if seed := sample.GetRepeatable(); seed != nil {
		r.scan.Sample.SQL += " repeatable (" + b.constantSQL(seed, s) + ")"
	}
	return r
}

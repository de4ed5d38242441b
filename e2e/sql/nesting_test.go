package sql

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-dev/oliphant/ast"
	"github.com/sqlc-dev/oliphant/parser"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/planfront/planfront/core/api"
)

// nesting lists joins as "(tables on the left) kind (tables on the right)".
// A side's tables are those that its rows are made of, without those in its subqueries.
type nesting struct {
	// clauses are the joins that SQL writes in FROM, and subqueries those that it has no keyword for.
	clauses, subqueries map[string]bool
}

func newNesting() nesting { return nesting{map[string]bool{}, map[string]bool{}} }

func describeJoin(left []string, kind string, right []string) string {
	side := func(tables []string) string { return strings.Join(slices.Sorted(slices.Values(tables)), ", ") }
	return fmt.Sprintf("(%s) %s (%s)", side(left), kind, side(right))
}

// uniquifier is the suffix by which a plan's SQL tells equal aliases apart.
var uniquifier = regexp.MustCompile(`(_\d+)+$`)

func describeTable(table, alias string) string {
	if alias == "" {
		alias = table
	}
	return table + " " + uniquifier.ReplaceAllString(alias, "")
}

// parseNesting returns the joins that the parser finds in a plan's SQL.
func parseNesting(statement string) (nesting, *failure) {
	parsed, err := parser.ParseToTree(statement)
	if err != nil {
		return nesting{}, &failure{"the plan does not parse", err.Error()}
	}
	r := sqlReader{newNesting(), map[string][]string{}}
	r.query(parsed.Stmts[0].Stmt.GetSelectStmt())
	return r.nesting, nil
}

func checkNesting(tree *api.Node, written nesting) *failure {
	drawn := treeReader{newNesting(), map[string]*api.Node{}}
	for _, n := range nodes(tree) {
		if n.ID != "" && n.Op != "ref" {
			drawn.stages[n.ID] = n
		}
	}
	drawn.tables(tree)

	onlyInTree := append(missing(drawn.clauses, written.clauses), missing(drawn.subqueries, written.subqueries)...)
	if onlyInSQL := missing(written.clauses, drawn.clauses); len(onlyInTree)+len(onlyInSQL) > 0 {
		return &failure{"other join nesting", fmt.Sprintf("only in the tree: %q; only in the SQL: %q", onlyInTree, onlyInSQL)}
	}
	return nil
}

func missing(wanted, from map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(wanted)), func(join string) bool { return from[join] })
}

type treeReader struct {
	nesting
	stages map[string]*api.Node
}

func (r treeReader) tables(n *api.Node) []string {
	var inputs [][]string
	for _, input := range n.Inputs {
		inputs = append(inputs, r.tables(input))
	}
	switch {
	case n.Op == "scan":
		return []string{describeTable(n.Table[strings.LastIndex(n.Table, ".")+1:], n.Alias)}
	case n.Op == "ref" && len(inputs) == 0:
		return r.tables(r.stages[n.ID])
	case n.Op == "subquery" || n.Op == "apply" && n.Kind == "":
		return nil
	case n.Op != "join" && n.Op != "apply":
	case n.Kind == "inner" || n.Kind == "left" || n.Kind == "full":
		r.clauses[describeJoin(inputs[0], n.Kind, inputs[1])] = true
	default:
		r.subqueries[describeJoin(inputs[0], "asks", inputs[1])] = true
		return inputs[0]
	}
	return slices.Concat(inputs...)
}

type sqlReader struct {
	nesting
	ctes map[string][]string
}

func (r sqlReader) query(s *ast.SelectStmt) []string {
	for _, item := range s.GetWithClause().GetCtes() {
		cte := item.GetCommonTableExpr()
		// A recursive CTE's reference to itself stands for no table.
		r.ctes[cte.Ctename] = nil
		r.ctes[cte.Ctename] = r.query(cte.Ctequery.GetSelectStmt())
	}
	var tables []string
	if s.Larg != nil {
		tables = slices.Concat(r.query(s.Larg), r.query(s.Rarg))
	}
	for _, item := range s.FromClause {
		tables = append(tables, r.from(item)...)
	}
	r.findSubqueries(s.ProtoReflect(), tables)
	return tables
}

func (r sqlReader) from(item *ast.Node) []string {
	switch item := item.Node.(type) {
	case *ast.Node_RangeVar:
		if tables, ok := r.ctes[item.RangeVar.Relname]; ok {
			return tables
		}
		return []string{describeTable(item.RangeVar.Relname, item.RangeVar.Alias.GetAliasname())}
	case *ast.Node_RangeTableSample:
		return r.from(item.RangeTableSample.Relation)
	case *ast.Node_RangeSubselect:
		return r.query(item.RangeSubselect.Subquery.GetSelectStmt())
	case *ast.Node_JoinExpr:
		left, right := r.from(item.JoinExpr.Larg), r.from(item.JoinExpr.Rarg)
		kind := strings.ToLower(strings.TrimPrefix(item.JoinExpr.Jointype.String(), "JOIN_"))
		r.clauses[describeJoin(left, kind, right)] = true
		return slices.Concat(left, right)
	}
	return nil
}

// findSubqueries reads the subqueries in the expressions of one query level, whose FROM has the given tables.
func (r sqlReader) findSubqueries(m protoreflect.Message, tables []string) {
	visit := func(child protoreflect.Message) {
		if _, otherLevel := child.Interface().(*ast.SelectStmt); !otherLevel {
			r.findSubqueries(child, tables)
		}
	}
	if link, ok := m.Interface().(*ast.SubLink); ok {
		r.subqueries[describeJoin(tables, "asks", r.query(link.Subselect.GetSelectStmt()))] = true
	}
	m.Range(func(field protoreflect.FieldDescriptor, v protoreflect.Value) bool {
		switch {
		case field.Message() == nil:
		case field.IsList():
			for i := range v.List().Len() {
				visit(v.List().Get(i).Message())
			}
		default:
			visit(v.Message())
		}
		return true
	})
}

func TestNestingCheckTellsOrdersApart(t *testing.T) {
	scan := func(table string) *api.Node { return &api.Node{Label: api.Label{Op: "scan", Table: table}} }
	join := func(left *api.Node, kind string, right *api.Node) *api.Node {
		return &api.Node{Label: api.Label{Op: "join", Kind: kind}, Inputs: []*api.Node{left, right}}
	}
	tree := join(scan("a"), "left", join(join(scan("b"), "semi", scan("d")), "inner", scan("c")))
	for statement, same := range map[string]bool{
		"select from a left join ((select from b where exists (select from d)) s join c on true) on true": true,
		"select from a left join (c join (select from b where exists (select from d)) s on true) on true": false,
		"select from a left join (select from b where exists (select from d)) s on true join c on true":   false,
		"select from a join ((select from b where exists (select from d)) s join c on true) on true":      false,
		"select from a left join (select from b join c on true where exists (select from d)) s on true":   false,
	} {
		written, f := parseNesting(statement)
		if f != nil {
			t.Fatal(f)
		}
		if f := checkNesting(tree, written); (f == nil) != same {
			t.Errorf("%s: got %v", statement, f)
		}
	}
}

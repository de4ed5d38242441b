package live

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/sql/parse"
)

// Name is an object's name as a query spells it. Schema is empty if the search path decides.
type Name struct {
	Schema, Name string
}

// Names are those that some SQL may look up in a site's catalogs.
type Names struct {
	Relations, Functions, Operators, Types, Collations, Settings []Name
	// own are those of its WITH queries, which are likely to be all that Relations means by them.
	own []string
}

func (n *Names) of(k kind) *[]Name {
	return map[kind]*[]Name{
		relation: &n.Relations, function: &n.Functions, operator: &n.Operators, dataType: &n.Types, collation: &n.Collations, setting: &n.Settings,
	}[k]
}

func (n *Names) add(k kind, name Name) {
	if list := n.of(k); name.Name != "" && !slices.Contains(*list, name) {
		*list = append(*list, name)
	}
}

// merge adds other names, and returns those that are new in any schema.
func (n *Names) merge(other Names) (added Names, grew bool) {
	for _, k := range kinds {
		known := bare(*n.of(k))
		for _, name := range *other.of(k) {
			if !slices.Contains(known, name.Name) {
				added.add(k, name)
				grew = true
			}
			n.add(k, name)
		}
	}
	return added, grew
}

func bare(names []Name) []string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = name.Name
	}
	return slices.Compact(slices.Sorted(slices.Values(words)))
}

// namesIn returns the names that a query uses.
func namesIn(sql string) (Names, error) {
	script, err := parse.Text(api.InSQL, sql, api.DefaultLimits())
	if err != nil {
		return Names{}, err
	}
	var names Names
	add := func(k kind, path []*ast.Node) {
		name := parse.DottedName(path)
		// A built-in type is the same everywhere, and most casts name one.
		t := catalog.Type{Name: name.Object}
		if k != dataType || name.Schema != "pg_catalog" && (name.Schema != "" || t.MayHaveCollation() && !t.Textual()) {
			names.add(k, Name{name.Schema, name.Object})
		}
	}
	visit := func(values protopath.Values) error {
		message, isMessage := values.Index(-1).Value.Interface().(protoreflect.Message)
		if !isMessage {
			return nil
		}
		switch n := message.Interface().(type) {
		case *ast.RangeVar:
			names.add(relation, Name{n.GetSchemaname(), n.GetRelname()})
		case *ast.CommonTableExpr:
			names.own = append(names.own, n.GetCtename())
		case *ast.FuncCall:
			add(function, n.GetFuncname())
		case *ast.A_Expr:
			add(operator, n.GetName())
		case *ast.SubLink:
			add(operator, n.GetOperName())
		case *ast.SortBy:
			add(operator, n.GetUseOp())
		case *ast.TypeName:
			add(dataType, n.GetNames())
		case *ast.CollateClause:
			add(collation, n.GetCollname())
		}
		return nil
	}
	for _, statement := range script.Statements {
		if err := protorange.Range(statement.ProtoReflect(), visit); err != nil {
			return Names{}, err
		}
	}
	return names, nil
}

func unquoted(name string) string {
	if quoted, isQuoted := strings.CutPrefix(name, `"`); isQuoted {
		return strings.ReplaceAll(strings.TrimSuffix(quoted, `"`), `""`, `"`)
	}
	return strings.ToLower(name)
}

// namesAmong returns all that may be a name in a definition, whose language may be any.
func namesAmong(source string) Names {
	var names Names
	for _, match := range identifier.FindAllStringSubmatch(source, -1) {
		name := Name{anySchema, unquoted(match[1])}
		names.add(relation, name)
		if match[2] != "" {
			names.add(function, name)
		}
	}
	for _, match := range readsSetting.FindAllStringSubmatch(source, -1) {
		names.add(setting, Name{Name: strings.ToLower(match[1])})
	}
	return names
}

// anySchema is the Schema of a name whose own is not known. No schema can be called that.
const anySchema = "\x00"

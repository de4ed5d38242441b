package schema

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/sql/parse"
)

func defaultPath() []string { return []string{catalog.DefaultSchema} }

// name returns a relation's name. A part before the schema counts if it is a site, and is else a database's name.
func (l *loader) name(relation *ast.RangeVar) catalog.Name {
	return l.atSite(relation.GetCatalogname(), parse.Name(relation))
}

// dottedName is name for a list of parts.
func (l *loader) dottedName(parts []*ast.Node) catalog.Name {
	if len(parts) < 3 {
		return parse.DottedName(parts)
	}
	return l.atSite(parts[0].GetString_().GetSval(), parse.DottedName(parts))
}

func (l *loader) atSite(first string, name catalog.Name) catalog.Name {
	if site, ok := l.catalog.Network.SiteNamed(first); ok {
		name.Site = l.catalog.Network.Sites[site].Name
	}
	return name
}

// lookup finds an object as PostgreSQL would under the current search_path.
func lookup[T any](l *loader, objects map[catalog.Name]*T, name catalog.Name) *T {
	if name.Schema != "" {
		return objects[name]
	}
	for _, schema := range l.path {
		if object := objects[catalog.Name{Schema: schema, Object: name.Object}]; object != nil {
			return object
		}
	}
	return nil
}

// newName returns the name of an object that is being created.
func (l *loader) newName(name catalog.Name) catalog.Name {
	if name.Schema == "" && l.path[0] != catalog.DefaultSchema {
		name.Schema = l.path[0]
	}
	return name
}

func (l *loader) setVariable(set *ast.VariableSetStmt) {
	if !strings.EqualFold(set.Name, "search_path") && set.Kind != ast.VariableSetKind_VAR_RESET_ALL {
		return
	}
	var schemas []string
	for _, argument := range set.Args {
		schemas = append(schemas, constantText(argument))
	}
	l.setPath(schemas)
}

// setConfig follows set_config('search_path', ...), which pg_dump uses.
func (l *loader) setConfig(call *ast.FuncCall) {
	arguments := call.GetArgs()
	if parse.DottedName(call.GetFuncname()).Object != "set_config" || len(arguments) < 2 || constantText(arguments[0]) != "search_path" {
		return
	}
	var schemas []string
	for schema := range strings.SplitSeq(constantText(arguments[1]), ",") {
		schema = strings.TrimSpace(schema)
		if !strings.HasPrefix(schema, `"`) {
			schema = strings.ToLower(schema)
		}
		schemas = append(schemas, strings.Trim(schema, `"`))
	}
	l.setPath(schemas)
}

// setPath takes an empty path for the default one: under it, only statements
// added to a dump by hand have unqualified names.
func (l *loader) setPath(schemas []string) {
	l.path = slices.DeleteFunc(schemas, func(schema string) bool {
		return schema == "" || schema == "$user" || schema == "pg_catalog" || schema == "pg_temp"
	})
	if len(l.path) == 0 {
		l.path = defaultPath()
	}
}

func constantText(node *ast.Node) string { return node.GetAConst().GetSval().GetSval() }

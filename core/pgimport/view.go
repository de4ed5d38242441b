package pgimport

import (
	"slices"
	"strings"
)

// inlinable reports whether one query, over the scenario's tables, gives what each of the views gives at its own site.
func (m *merger) inlinable(views []*relation) bool {
	if !every(views, func(v *relation) bool { return v.View != "" && !v.Sealed && len(v.Columns) > 0 && !m.declaredShard(v) }) {
		return false
	}
	first := withoutQualifiers(tokens(views[0].View))
	return portable(first) && every(views, func(v *relation) bool {
		return slices.Equal(withoutQualifiers(tokens(v.View)), first) && slices.Equal(v.columnNames(), views[0].columnNames()) &&
			every(v.reads, func(r *relation) bool { return r.Readable && !r.Remote && m.isWhole(r) })
	})
}

// isWhole reports whether the relation's name, without a site, means just its rows.
func (m *merger) isWhole(r *relation) bool {
	tables := m.tablesOf(r.name)
	return len(tables) == 1 && tables[0].fragments == nil && slices.Contains(tables[0].copies, r)
}

// namedIn returns the relations that a view's query reads. PostgreSQL prints each with its schema.
func (db *database) namedIn(query string) []*relation {
	var found []*relation
	all := tokens(query)
	for i := 1; i+1 < len(all); i++ {
		if all[i] != "." {
			continue
		}
		if r := db.byName[name{identifier(all[i-1]), identifier(all[i+1])}]; r != nil && !slices.Contains(found, r) {
			found = append(found, r)
		}
	}
	return found
}

// portable reports whether a query, as PostgreSQL prints it, can be read back and means the same in any session at any site.
// Only keywords are printed in capitals without quotes.
func portable(query []string) bool {
	for i, token := range query {
		if token == "CYCLE" || token == "SEARCH" || token == "ONLY" {
			return false
		}
		if token[0] == '\'' && (hasNullElement(token) || i+3 < len(query) && query[i+1] == ":" && isLocalType(query[i+3])) {
			return false
		}
	}
	return true
}

// hasNullElement reports whether a literal may hold an array's NULL, which is a word where array_nulls is off.
func hasNullElement(literal string) bool {
	return slices.ContainsFunc([]string{"{NULL}", "{NULL,", ",NULL,", ",NULL}", "{NULL;", ";NULL"}, func(element string) bool {
		return strings.Contains(literal, element)
	})
}

// isLocalType reports whether a type's literals follow lc_monetary, or stand for one database's OIDs.
func isLocalType(typeName string) bool {
	return typeName == "money" || strings.HasPrefix(typeName, "reg") && typeName != "regconfig"
}

// withoutQualifiers drops the table from the columns of an outermost query that has only one
// item in FROM, as PostgreSQL does since version 16. There it can tell no two columns apart.
func withoutQualifiers(query []string) []string {
	var kept []string
	inFrom, depth, subquery := false, 0, 0 // subquery is the depth of the outermost one that is open
	for i := 0; i < len(query); i++ {
		switch token := query[i]; {
		case token == "(":
			depth++
		case token == ")":
			depth--
			if depth < subquery {
				subquery = 0
			}
		case subquery > 0:
		case depth > 0 && (token == "SELECT" || token == "WITH" && query[i-1] == "(" || token == "VALUES"):
			subquery = depth
		case token == "JOIN" || token == "UNION" || token == "INTERSECT" || token == "EXCEPT" || token == "," && inFrom && depth == 0:
			return query
		case depth == 0 && slices.Contains([]string{"FROM", "WHERE", "GROUP", "HAVING", "WINDOW", "ORDER"}, token):
			inFrom = token == "FROM"
		case !inFrom && i+2 < len(query) && query[i+1] == "." && isName(token) && isName(query[i+2]):
			i++
			continue
		}
		kept = append(kept, query[i])
	}
	return kept
}

func isName(token string) bool { return identifier(token) != "" && (token[0] < '0' || token[0] > '9') }

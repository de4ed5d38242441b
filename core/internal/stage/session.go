package stage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/sql/unparse"
)

// session gives every part of a plan the client's time, user and settings. It
// takes such a value out of the SQL, which then reads it from a setting:
//
//	ends - now()   becomes   ends - cast(current_setting('planfront.value_1') as timestamptz)
//
// That keeps it stable, so that PostgreSQL can still estimate with it and use an index.
type session struct {
	*derivation
	// values are those of the whole plan, and used those of the latest part.
	values, used []api.SessionValue
	// atClient is set while the part runs there.
	atClient bool
	err      error
}

// sessionType returns the type of a function whose value belongs to the session.
func sessionType(name string) (sqlType string, clock bool) {
	switch name {
	case "now", "current_timestamp", "transaction_timestamp", "statement_timestamp":
		return "timestamptz", true
	case "localtimestamp":
		return "timestamp", true
	case "current_date":
		return "date", true
	case "current_time":
		return "timetz", true
	case "localtime":
		return "time", true
	case "user", "current_user", "current_role", "session_user", "current_catalog", "current_database", "current_schema", "getdatabaseencoding":
		return "name", false
	case "current_schemas":
		return "name[]", false
	case "current_setting", "version", "system_user":
		return "text", false
	case "inet_client_addr", "inet_server_addr":
		return "inet", false
	case "inet_client_port", "inet_server_port", "pg_backend_pid":
		return "int4", false
	case "pg_has_role", "pg_is_in_recovery":
		return "bool", false
	}
	return "", false
}

// asksTheServer reports whether a function tells of the server or the session that it runs in.
func asksTheServer(name string) bool {
	starts := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	if slices.ContainsFunc([]string{"pg_sleep", "pg_typeof", "pg_collation_for", "pg_size_", "pg_column_size", "pg_input_", "pg_lsn"}, starts) {
		return false
	}
	sqlType, _ := sessionType(name)
	return sqlType != "" || slices.ContainsFunc([]string{"pg_", "txid_", "to_reg"}, starts) || starts("has_") && strings.HasSuffix(name, "_privilege") ||
		slices.Contains([]string{"set_config", "currval", "lastval", "current_query", "obj_description", "col_description", "format_type"}, name)
}

// functionName returns the bare name that e calls, if it may be a built-in function, and else "".
func functionName(e *algebra.Expr) string {
	if e.Kind != algebra.Call && e.Kind != algebra.Form {
		return ""
	}
	return strings.Trim(strings.TrimPrefix(e.Name, "pg_catalog."), `"`)
}

func (s *session) tree(n *algebra.Node) *algebra.Node {
	return n.MapChildren(s.tree).MapExprs(s.expr)
}

func (s *session) expr(e *algebra.Expr) *algebra.Expr {
	name := functionName(e)
	if sqlType, clock := sessionType(name); sqlType != "" && isFixed(e.Args...) {
		return s.read(unparse.Expr(s.query, e), sqlType, clock)
	}
	if !s.atClient && (asksTheServer(name) || e.Kind == algebra.Cast && isObjectName(e)) {
		s.refuse("%s must be evaluated at the client; "+elsewhere+", or make that site the client", e)
	}
	// With one argument, age counts from today.
	if name == "age" && len(e.Args) == 1 && e.Syntax == nil && e.Args[0].Type.Name != "xid" {
		both := *e
		both.Args = []*algebra.Expr{s.read("current_date", "date", true), s.expr(e.Args[0])}
		return &both
	}
	return e.MapArgs(func(arg *algebra.Expr) *algebra.Expr {
		if namesTheTime(arg) {
			return s.timeLiteral(arg, e)
		}
		return s.expr(arg)
	})
}

// isFixed reports whether the client can evaluate the expressions before any row is read.
func isFixed(exprs ...*algebra.Expr) bool {
	return !slices.ContainsFunc(exprs, func(e *algebra.Expr) bool {
		return !e.Columns().Empty() || e.HasSubquery() || e.Has(algebra.Volatile)
	})
}

// isObjectName recognizes a cast such as 'orders'::regclass, which looks in the catalogs of its site.
func isObjectName(cast *algebra.Expr) bool {
	kinds := []string{"regclass", "regtype", "regproc", "regprocedure", "regoper", "regoperator", "regrole", "regnamespace", "regcollation"}
	return slices.Contains(kinds, cast.Type.Name) && cast.Args[0].Columns().Empty()
}

// namesTheTime reports whether e is a literal such as 'now' or 'yesterday 18:00'.
func namesTheTime(e *algebra.Expr) bool {
	if e.Kind != algebra.Constant || !e.Untyped() {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(e.Name), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool {
		return word == "now" || word == "today" || word == "tomorrow" || word == "yesterday"
	})
}

// timeLiteral reads such a literal at the client, if the expression around it makes it a time.
func (s *session) timeLiteral(literal, parent *algebra.Expr) *algebra.Expr {
	t, certain := s.typeAmong(literal, parent)
	if !certain {
		s.refuse("it is not known whether the literal in %s is a time or a text; give it a type, as in 'now'::timestamptz or 'now'::text", parent)
	}
	if !takesTimes(t) {
		return literal
	}
	sqlType := t.Name
	if t.Array {
		sqlType += "[]"
	}
	return s.read("cast("+unparse.Expr(s.query, literal)+" as "+sqlType+")", sqlType, true)
}

// typeAmong returns the type that a literal gets as an argument, as far as that may be a time.
// Where any type will do, as in concat or json_build_object, it is a text whatever stands beside it.
func (s *session) typeAmong(literal, parent *algebra.Expr) (t catalog.Type, certain bool) {
	name, _, _ := strings.Cut(parent.Name, " ")
	compares := parent.Kind == algebra.In || slices.Contains([]string{"=", "<>", "<", "<=", ">", ">=", "is", "between"}, name) || strings.HasPrefix(parent.Name, "not between")
	beside := parent.Args
	switch bound, isRange := rangeBounds[name]; {
	case parent.Kind == algebra.Cast, name == "date":
		return parent.Type, true
	case isRange:
		return catalog.Type{Name: bound}, true
	case parent.Kind == algebra.Nested:
		beside = []*algebra.Expr{s.query.Read(parent.Subquery.Columns[slices.Index(parent.Args, literal)])}
	case name == "case" && slices.Contains(valueArgs(parent), literal):
		beside = valueArgs(parent)
	case name == "case":
		beside = parent.Args[:1]
	case !compares && !slices.Contains(takeOneType, name):
		return t, true
	}
	certain = true
	for _, other := range beside {
		if t = other.Type; takesTimes(t) {
			// ANY and ALL have a value on the left, and an array of such on the right.
			if parent.Kind == algebra.Form && (strings.HasSuffix(parent.Name, " any") || strings.HasSuffix(parent.Name, " all")) {
				t.Array = literal == parent.Args[1]
			}
			return t, true
		}
		certain = certain && (!compares || t.Known() || other.Untyped() || s.isText(other))
	}
	return catalog.Type{}, certain
}

var (
	// takeOneType are the operations, apart from comparisons, whose times are all of one type.
	takeOneType = []string{"-", "coalesce", "nullif", "greatest", "least", "array", "lag", "lead", "age", "overlaps", "generate_series", "date_bin"}
	rangeBounds = map[string]string{"daterange": "date", "tsrange": "timestamp", "tstzrange": "timestamptz"}
)

func takesTimes(t catalog.Type) bool {
	return slices.Contains([]string{"date", "time", "timetz", "timestamp", "timestamptz", "daterange", "tsrange", "tstzrange"}, t.Name)
}

// read returns what stands for the client's value of some SQL. An instant travels
// as in JSON, since DateStyle may abbreviate its zone. What is no time may be NULL,
// which a setting cannot be, so it travels behind a mark.
func (s *session) read(sql, sqlType string, clock bool) *algebra.Expr {
	value, stored := api.SessionValue{SQL: "coalesce('=' || (" + sql + ")::text, '')"}, "substr(nullif(current_setting('%s'), ''), 2)"
	if clock {
		value, stored = api.SessionValue{SQL: "(" + sql + ")::text", Clock: true}, "current_setting('%s')"
	}
	if strings.HasPrefix(sqlType, "timestamp") && !strings.HasSuffix(sqlType, "[]") {
		value.SQL = "to_json(" + sql + ") #>> '{}'"
	}
	i := slices.IndexFunc(s.values, func(other api.SessionValue) bool { return other.SQL == value.SQL })
	if i < 0 {
		i, value.Setting = len(s.values), fmt.Sprint("planfront.value_", len(s.values)+1)
		s.values = append(s.values, value)
	}
	if value = s.values[i]; !slices.Contains(s.used, value) {
		s.used = append(s.used, value)
	}
	name, isArray := strings.CutSuffix(sqlType, "[]")
	text := "cast(" + fmt.Sprintf(stored, value.Setting) + " as " + sqlType + ")"
	return &algebra.Expr{Kind: algebra.Form, Name: "session value", Syntax: []string{text}, Type: catalog.Type{Name: name, Array: isArray}}
}

func (s *session) refuse(format string, e *algebra.Expr) {
	s.err = cmp.Or(s.err, fmt.Errorf(format, unparse.Expr(s.query, e)))
}

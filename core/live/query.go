package live

import (
	"fmt"
	"strings"

	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/sitesql"
)

// kind is a class of named objects.
type kind string

const (
	// relation stands for what reading one runs: a view's query, or a table's policies.
	relation  kind = "relation"
	function  kind = "function"
	operator  kind = "operator"
	dataType  kind = "type"
	collation kind = "collation"
	setting   kind = "setting"
)

var kinds = []kind{relation, function, operator, dataType, collation, setting}

// settingsPart yields a row like those of sitesql's parts, for the setting whose name is its %s.
var settingsPart = "select 'setting', null, n, '', " + sitesql.SettingValue("n") + ", jsonb_build_object('Fixed', " + sitesql.SettingFixed("n") + ") from concat(%s) n"

// ObjectsQuery returns a statement whose one value tells what a site has under
// the names, for Objects.Add. It changes settings until the transaction ends.
func ObjectsQuery(names Names) string {
	parts := []string{"select '' k, 0::oid s, '' n, '' a, null::text d, null::jsonb m"}
	part := func(format string, conditions ...any) {
		parts = append(parts, fmt.Sprintf(strings.Join(strings.Fields(format), " "), conditions...))
	}
	if names.Relations != nil {
		part(sitesql.RelationsPart, quote.Among("relname", bare(names.Relations)))
	}
	if names.Functions != nil || names.Operators != nil {
		part(sitesql.RoutinesPart, quote.Among("proname", bare(names.Functions)), quote.Among("oprname", bare(names.Operators)))
	}
	if names.Types != nil {
		part(sitesql.TypesPart, quote.Among("typname", bare(names.Types)))
	}
	if names.Collations != nil {
		part(sitesql.CollationsPart, quote.Among("collname", bare(names.Collations)))
	}
	for _, name := range bare(names.Settings) {
		part(settingsPart, quote.String(name))
	}
	return "select (select coalesce(jsonb_agg(coalesce(m, '{}') || jsonb_build_object('Kind', k, 'Schema', nspname, 'Name', n, 'Signature', a, 'Definition', d)), '[]') " +
		"from (" + strings.Join(parts, " union all ") + ") o left join pg_namespace on oid = s where d notnull and c notnull) o " +
		"from concat(set_config('search_path', 'pg_catalog', true), set_config('jit', 'off', true), set_config('quote_all_identifiers', 'off', true)) c"
}

// onlyBuiltIn returns a statement whose one value is "t" if no user or extension has defined any of the functions and operators.
func onlyBuiltIn(names Names) string {
	return "select not exists(select from pg_proc where oid>16383 and " + quote.Among("proname", bare(names.Functions)) +
		" union all select from pg_operator where oid>16383 and " + quote.Among("oprname", bare(names.Operators)) + ")o"
}

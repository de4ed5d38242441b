package live

import (
	"fmt"
	"strings"

	"github.com/planfront/planfront/core/internal/sql/quote"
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

// Each part of the query yields rows of: kind, schema, name, signature, definition, and JSON for
// the other fields of an object. Its %s are conditions on names. Users' objects have OIDs from 16384.
const (
	relationsPart = `select 'relation', relnamespace, relname::text, '', case relkind when 'v' then pg_get_viewdef(c.oid) else
  array_to_string(array(select pg_get_expr(polqual, c.oid) from pg_policy where polrelid = c.oid and polcmd in ('r', '*')), ' ') end,
  jsonb_build_object('Relkind', relkind, 'Bypassed', relkind <> 'v' and not row_security_active(c.oid))
  from pg_class c where %s and oid > 16383 and relkind in ('r', 'v', 'm', 'f', 'p')`

	routinesPart = `select k, s, n::text, oidvectortypes(proargtypes), coalesce('extension ' || extname, case prokind when 'a' then
  (select format('%%s() %%s() %%s', aggtransfn, aggfinalfn, agginitval) from pg_aggregate where aggfnoid = f) else pg_get_functiondef(f) end),
  jsonb_build_object('Extension', extname, 'Overload', b, 'OwnTypes', 16383 < any (proargtypes::oid[]), 'Aggregate', prokind = 'a',
  'Arguments', pg_get_function_arguments(f), 'Result', pg_get_function_result(f), 'Volatility', provolatile, 'Strict', proisstrict)
  from (select 'function' k, pronamespace s, proname n, oid f, oid o, bool_or(oid < 16384) over (partition by proname) b from pg_proc where %s and prokind <> 'p'
  union all select 'operator', oprnamespace, oprname, oprcode, oid, bool_or(oid < 16384) over (partition by oprname) from pg_operator where %s) r
  join pg_proc p on p.oid = f left join pg_depend on objid = o and deptype = 'e' left join pg_extension e on e.oid = refobjid where o > 16383`

	// A type is all that it is made of. An extension's text type, as citext, folds case by the database's locale.
	typesPart = `select 'type', typnamespace, typname::text, '', (with recursive parts (t) as (select top.oid union
  select x from parts join pg_type p on p.oid = t, lateral (values (typbasetype), (typelem) union all
  select rngsubtype from pg_range where rngtypid = t union all select atttypid from pg_attribute where attrelid = typrelid and attnum > 0) u (x) where x > 16383)
  select string_agg(d, ' ' order by d collate "C") from parts join pg_type p on p.oid = t, concat_ws(' ', t::regtype, typtype, nullif(format_type(typbasetype, typtypmod), '-'),
  (select array_agg(enumlabel order by enumsortorder) from pg_enum where enumtypid = t), (select rngsubtype::regtype from pg_range where rngtypid = t),
  (select array_agg(row(attname, format_type(atttypid, atttypmod), attcollation::regcollation) order by attnum) from pg_attribute where attrelid = typrelid and attnum > 0 and not attisdropped),
  (select array_agg(pg_get_constraintdef(oid) order by conname) from pg_constraint where contypid = t and contype = 'c'),
  (select replace(lower(concat_ws(' ', datcollate, datctype, coalesce(j ->> 'datlocale', j ->> 'daticulocale'))), 'utf-8', 'utf8') from pg_database b, to_jsonb(b) j
  where datname = current_database() and typtype = 'b' and typcollation <> 0 and typelem = 0)) d),
  null from pg_type top where %s and oid > 16383`

	collationsPart = `select 'collation', collnamespace, collname::text, '', concat_ws(' ', l, j ->> 'collicurules', collisdeterministic,
  case when l !~ '^C(\.|$)' then pg_collation_actual_version(c.oid) end), null
  from pg_collation c, to_jsonb(c) j, coalesce(j ->> 'colllocale', j ->> 'colliculocale', collcollate::text) l
  where %s and collname <> 'default' and collencoding in (-1, pg_char_to_encoding(getdatabaseencoding()))`

	settingsPart = `select 'setting', null, n, '', case n when 'current_user' then current_user::text when 'current_database' then current_database()::text
  else coalesce((select reset_val from pg_settings where name = n), current_setting(n, true)) end,
  (select jsonb_build_object('Fixed', context <> 'user') from pg_settings where name = n) from concat(%s) n`
)

// ObjectsQuery returns a statement whose one value tells what a site has under
// the names, for Objects.Add. It changes settings until the transaction ends.
func ObjectsQuery(names Names) string {
	parts := []string{"select '' k, 0::oid s, '' n, '' a, null::text d, null::jsonb m"}
	part := func(format string, conditions ...any) {
		parts = append(parts, fmt.Sprintf(strings.Join(strings.Fields(format), " "), conditions...))
	}
	if names.Relations != nil {
		part(relationsPart, quote.Among("relname", bare(names.Relations)))
	}
	if names.Functions != nil || names.Operators != nil {
		part(routinesPart, quote.Among("proname", bare(names.Functions)), quote.Among("oprname", bare(names.Operators)))
	}
	if names.Types != nil {
		part(typesPart, quote.Among("typname", bare(names.Types)))
	}
	if names.Collations != nil {
		part(collationsPart, quote.Among("collname", bare(names.Collations)))
	}
	for _, name := range bare(names.Settings) {
		part(settingsPart, quote.String(name))
	}
	return "select (select coalesce(jsonb_agg(coalesce(m, '{}') || jsonb_build_object('Kind', k, 'Schema', nspname, 'Name', n, 'Signature', a, 'Definition', d)), '[]') " +
		"from (" + strings.Join(parts, " union all ") + ") o left join pg_namespace on oid = s where d notnull and c notnull) o " +
		"from concat(set_config('search_path', 'pg_catalog', true), set_config('jit', 'off', true), set_config('quote_all_identifiers', 'off', true)) c"
}

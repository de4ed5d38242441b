-- What only a plan of several stages needs: held snapshots, workspaces, and the rows' way between sites.

--: check_held
-- Reads what the psql that holds the site's snapshot has said.
:stop (
  select case
    when :'held' ~ 'says:pooled$|unsupported startup parameter' then format(
      'site "%s" is behind a connection pooler, where postgres_fdw would leave its settings to other clients; '
      'connect to the server itself, or use planfront run --session-pooled if the pooler is in session mode', :'site')
    when :'held' ~ 'says:read-only$' then format(
      'site "%s" is read-only, and a plan of several stages makes tables there; connect to a primary, as a user that may write', :'site')
    when :'held' ~ 'lock timeout' then format('this script is already running at site "%s"; wait for its end', :'site')
    else format('a second psql could not hold a snapshot at site "%s" (that needs sh, awk and psql on the PATH, and a login without a prompt): %s',
      :'site', regexp_replace(:'held', '^.*says:', '')) end
  where :'held' !~ 'says:[0-9A-F-]+$'
) p (message)

--: note_snapshot
select split_part(:'held', ':', 2) as snapshot

--: check_address
:stop (
  select format('the address of site "%s" is in a service file, which other sites cannot read; give it in the URL, or name a foreign server', :'site')
  where :'address' = ''
) p (message)

--: keep_private
-- Undoes the default privileges.
select format(:'revoke', grantees) from (select :grantees) g (grantees) where grantees notnull

--: check_link
-- Opens the connection of a foreign server. A scan connects even if it never reads.
select format('do %L', format($$declare detail text; begin
  execute format('create foreign table %%I.probe () server %%I; select from %%1$I.probe where (select false); drop foreign table %%1$I.probe', %L, %L);
exception when others then get stacked diagnostics detail = pg_exception_detail;
  raise 'site "%%" cannot read from site "%%": %%', %L, %L, concat_ws(': ', sqlerrm, nullif(detail, '')) using hint = %L;
end$$, :'workspace', :'link', :'site', :'source', :'advice'))

--: note_columns
-- Notes a stage's columns as they travel, and the types and collations among them that are not built in.
select
  concat(string_agg(concat(quote_ident(attname), ' ', base ->> 'SQL',
    ' collate ' || quote_ident(base #>> '{Collation,Schema}') || '.' || quote_ident(base #>> '{Collation,Name}')), ', ' order by attnum)) as columns,
  concat(min(attname) filter (where base ->> 'Nested' = 'true')) as nested,
  coalesce(jsonb_agg(base -> 'Type') filter (where base ->> 'Type' notnull), '[]') as types,
  coalesce(jsonb_agg(base -> 'Collation') filter (where base ->> 'Collation' notnull), '[]') as collations
from pg_attribute, lateral (:base_type) b (base) where attrelid = :'stage_table'::regclass and attnum > 0

--: note_meanings
-- Notes how this site defines those.
select coalesce(jsonb_object_agg(concat(kind, ' ', nspname, '.', name), sha256(convert_to(definition, 'UTF8'))), '{}') as meanings
from (
  select '{}'::name[] as relations, '{}'::name[] as functions, '{}'::name[] as operators,
    array(select (e ->> 'Name')::name from jsonb_array_elements(:'types') e) as types,
    array(select (e ->> 'Name')::name from jsonb_array_elements(:'collations') e) as collations
) named, lateral (:objects) o (kind, schema, name, signature, definition, traits), pg_namespace n
where n.oid = schema
  and case kind when 'type' then :'types'::jsonb else :'collations'::jsonb end @> jsonb_build_array(jsonb_build_object('Schema', nspname, 'Name', name))

--: check_meanings
-- Stops unless a stage's columns mean here what they mean at their source.
:stop (
  select format('column "%s" is an array of a domain over an array, which cannot cross sites; '
    'make it text in a view WITH (security_barrier) at its site', :'nested')
  where :'nested' <> ''
  union all
  select format('a column of %s would go from site "%s" to site "%s", %s read it through a view WITH (security_barrier) that makes it text COLLATE "C"',
    key, :'source', :'site', case when :'here_meanings'::jsonb ? key then 'where that means something else;' else 'which lacks that; create it there, or' end)
  from jsonb_each(:'meanings') where value is distinct from :'here_meanings'::jsonb -> key
) p (message)

--: check_rows
-- An unlogged table is silently empty after a crash.
:stop (
  select format('a stage had %s rows, but %s have arrived at site "%s"; its site may have crashed', :'rows', :'ROW_COUNT', :'site')
  where :'rows' <> :'ROW_COUNT'
) p (message)

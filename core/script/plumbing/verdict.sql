--: site_facts
-- The surveys, as rows.
select key as site, value as facts from jsonb_each(:'facts')
--: hidden_reads
-- What functions, views and policies take from their session, with the client's value of it.
select site, h.*, case reads when 'current_user' then current_user::text when 'current_database' then current_database()::text
  else coalesce((select reset_val from pg_settings where name = reads), current_setting(reads, true), case when own notnull then usual end) end as clients
from (:site_facts) s, jsonb_to_recordset(facts -> 'hidden') h (stage text, label text, reads text, usual text, own text)
--: check_sites
-- Stops unless the sites have the locales and encodings of the scenario, which are the client's where it gives none.
:stop (with live as (
  select site, facts ->> 'encoding' as encoding, case
    when provider = 'i' then concat_ws(' ', 'icu', replace(name, '_', '-'), nullif(version, ''), libc, nullif(rules, ''))
    when provider = 'b' and (name <> 'C' or libc <> 'C') then concat_ws(' ', 'builtin', name, nullif(version, ''), libc)
    when libc in ('C', 'C.utf8') then libc else concat_ws(' ', libc, nullif(version, '')) end as locale
  from (:site_facts) s, jsonb_to_record(facts -> 'locale') l (provider text, name text, rules text, "collate" text, ctype text, version text), lateral (
    select concat_ws('/', n[1], nullif(n[2], n[1])) as libc from (select array(
      select regexp_replace(split_part(x, '.', 1), '^POSIX$', 'C') || coalesce(lower(replace(substring(x from '\..*'), '-', '')), '')
      from unnest(array["collate", ctype]) x) n) n) n
), stages as (select * from jsonb_to_recordset(:'stages') s (site text, collates bool))
select format('site "%s" has the %s %s, and the plan takes it for %s; import again, or use planfront run', l.site, what, own, coalesce(planned, 'the client''s, ' || clients))
from live l join live client on client.site = :'site'
  left join jsonb_to_recordset(:'plan'::jsonb -> 'sites') p (name text, encoding text, locale text) on p.name = l.site, lateral (values
    ('encoding', l.encoding, p.encoding, client.encoding, true),
    ('locale', l.locale, p.locale, client.locale, (select bool_or(collates) from stages))) v (what, own, planned, clients, matters)
where own <> coalesce(planned, case when matters and (l.site in (select site from stages)
  or :'plan'::jsonb -> 'relations' @> jsonb_build_array(jsonb_build_object('sites', array[l.site]))) then clients end)) p (message)
--: check_tables
-- Stops unless the tables and views are where the plan expects them, and as it expects them.
:stop (with live as (
  select site, facts, r.*, j from (:site_facts) s, jsonb_array_elements(facts -> 'relations') j, jsonb_to_record(j) r (
    schema text, name text, kind text, view text, sealed bool, remote bool, target jsonb, policies text[], partitions jsonb, partition_key jsonb)
), planned as (
  select number - 1 as number, r.site as owner, coalesce(r.schema, first, 'public') as schema, name, searched, first, view as inlined, sites, fragments, loose,
    format('%I.%I', coalesce(r.schema, first, 'public'), name) as label, case when loose then lower(j::text)::jsonb else j end as expected
  from jsonb_array_elements(:'plan'::jsonb -> 'relations') with ordinality e (j, number),
    jsonb_to_record(j) r (site text, schema text, name text, searched bool, view jsonb, sites text[], fragments jsonb, loose bool), lateral (select (
      select schema from live l join jsonb_array_elements_text(:'client_schemas') with ordinality p (schema, place) using (schema)
      where l.name = r.name and l.site = coalesce(r.site, l.site) order by place limit 1)) f (first)
), found as (
  select *, site = any (sites) as listed, case when loose then lower(j::text)::jsonb else j end as actual
  from planned join live using (schema, name) where site = coalesce(owner, site)
), planned_columns as (
  select number, site, label, c.name, concat(type, '(' || length || coalesce(',' || scale, '') || ')', case when "array" then '[]' end) as type, "collation"
  from found, jsonb_to_recordset(expected -> 'columns') c (name text, type text, length int, scale int, "array" bool, "collation" text) where listed
), live_columns as (
  select number, site, label, c.name, (select (array_agg(part))[count(*)] from unnest(parse_ident("collation")) part) as "collation",
    concat(base, case when base in ('bpchar', 'varchar', 'bit', 'varbit', 'numeric') then replace(substring(type from '\(.*\)'), ',0)', ')') end,
      substring(type from '\[\]$')) as type
  from found, jsonb_to_recordset(actual -> 'columns') c (name text, type text, "collation" text), lateral (select case when type ~ '\.'
    then (parse_ident(type, false))[2] else coalesce((select typname::text from pg_type where oid = to_regtype(rtrim(type, '[]'))), type) end) b (base)
  where listed and expected ? 'columns'
), bounds as (
  select number, site, p.name, regexp_replace(condition, '^(satisfies_hash_partition\().*?::oid', '\1') as condition
  from found, jsonb_to_recordset(partitions) p (name text, condition text) where listed and partition_key notnull
), fragments as (
  select number, f.name, f.sites, regexp_replace("where", '^(satisfies_hash_partition\().*?::oid', '\1') as condition,
    bool_and(coalesce("where", '') ~ '^(satisfies_hash_partition\(|\(.* IS (NOT )?NULL\))') over (partition by number) as of_partitions
  from planned, jsonb_to_recordset(fragments) f (name text, "where" text, sites text[])
), changes (rank, change) as (
  select 1, format('site "%s" has no table %s', holder, label) from planned p, unnest(sites) holder
  where not exists (select from found where number = p.number and site = holder)
  union all select 1, format('no site has the view %s', label) from planned where inlined ? 'imported' and number not in (select number from found)
  union all select 2, format('the client''s search path leads from the name %I to %s, and the plan reads %s', name,
    coalesce(quote_ident(first) || '.' || quote_ident(name), 'nothing'), label)
  from planned where searched and first is distinct from schema and (first notnull or number in (select number from found))
  -- A foreign table that leads to one of the plan's, or a standby of one, is no other table.
  union all select 2, format('site "%s" has a table %s that the plan does not know of', site, label) from found f
  where not listed and not (remote is true and site = :'site' and :'plan'::jsonb ? 'read_only') and not exists (
    select from found o where o.number = f.number and o.listed and (
      (f.target ->> 'dbname', coalesce(f.target ->> 'schema_name', f.schema), coalesce(f.target ->> 'table_name', f.name)) = (o.facts ->> 'database', o.schema, o.name)
      or (f.facts -> 'database', f.facts ->> 'history') = (o.facts -> 'database', o.facts ->> 'history') and 'true' in (f.facts ->> 'standby', o.facts ->> 'standby')))
  union all select 2, format('the client''s table %s lacks the rows of the other sites', label) from found f
  where site = :'site' and remote is null and :'plan'::jsonb ? 'read_only' and exists (select from fragments where number = f.number and site <> all (sites))
  union all select 3, format('at site "%s", %s is no longer a view that its query can stand for', site, label) from found v
  where inlined notnull and (view is null or sealed or owner is null and exists (
    select from planned t where t.owner is null and (t.fragments notnull or v.site <> all (t.sites))
      and strpos(translate(view, E'\n);,', '    '), translate(t.label, E'\n);,', '    ') || ' ') > 0))
  union all select 3, format('at site "%s", the column %s.%I %s', site, label, name, case when p.type is null then 'is new' when l.type is null then 'is gone'
    else format('is %s, and was %s', concat(l.type, ' collate ' || l."collation"), concat(p.type, ' collate ' || p."collation")) end)
  from planned_columns p full join live_columns l using (number, site, label, name)
  where p.type is null or l.type is null or p.type not in ('', l.type) or p."collation" is distinct from l."collation"
  union all select 4, format('the columns of %s are in another order', label) from found where listed and expected ? 'columns' group by number, label
  having every(jsonb_path_query_array(expected, '$.columns[*].name') <> jsonb_path_query_array(actual, '$.columns[*].name'))
  union all select 4, format('at site "%s", %s has no %s on (%s)', site, label, c.kind, array_to_string(c.columns, ', '))
  from found f, jsonb_to_recordset(expected -> 'constraints') c (kind text, columns text[], parent int, parent_columns text[], promised bool)
  where listed and not (promised is true and (fragments notnull or f.kind not in ('r', 'p'))) and case lower(c.kind)
    when 'key' then not exists (select from jsonb_to_recordset(actual -> 'indexes') i (columns text[], key bool) where key and i.columns <@ c.columns)
    when 'foreign key' then not exists (
      select from jsonb_to_recordset(j -> 'foreign_keys') k (parent jsonb, columns text[], parent_columns text[]), planned p
      where p.number = c.parent and k.parent = jsonb_build_object('schema', p.schema, 'name', p.name)
        and array(select u::text from unnest(k.columns, k.parent_columns) u order by 1) = array(select u::text from unnest(c.columns, c.parent_columns) u order by 1))
    else not coalesce(actual -> 'columns', '[]') @> jsonb_build_array(jsonb_build_object('name', c.columns[1], 'not_null', true)) end
  union all select 5, format('at site "%s", %s has the new partition %I', site, label, b.name) from bounds b join planned using (number)
  where number in (select number from fragments where of_partitions) and not exists (
    select from fragments f where f.number = b.number and f.condition is not distinct from b.condition and site = any (f.sites))
  union all select 5, format('at site "%s", %s lacks the partition %s', holder, label, f.name) from planned join fragments f using (number), unnest(f.sites) holder
  where of_partitions and not exists (select from bounds b where b.number = f.number and b.condition = f.condition and site = holder)
  union all select 5, format('the copies of %s at sites "%s" and "%s" differ in their %s', a.label, a.site, b.site, what)
  from found a join found b using (number), lateral (values
    ('row security', array(select unnest(a.policies) order by 1) <> array(select unnest(b.policies) order by 1) or (a.policies is null) <> (b.policies is null)
      or a.policies::text ~ 'USER|CURRENT_ROLE' and a.facts -> 'user' <> b.facts -> 'user'),
    ('partitions', a.fragments is null and a.partition_key = b.partition_key and exists (
      select condition from bounds where number = a.number and site = a.site except select condition from bounds where number = a.number and site = b.site))
  ) v (what, differ)
  where a.listed and b.listed and differ and (a.fragments is null or exists (select from fragments where number = a.number and array[a.site, b.site] <@ sites))
)
select change || '; import again, or use planfront run' from changes order by rank, change) p (message)
--: check_names
-- Stops unless functions, operators, types, collations and settings mean at each stage's site what they mean to the query.
:stop (with objects as (
  select site, o.*, t.* from (:site_facts) s, jsonb_to_recordset(facts -> 'objects') o (stage text, kind text, name text, label text, traits jsonb, row_type bool, digest text),
    jsonb_to_record(traits) t ("Extension" text, "Overload" bool, "OwnTypes" bool, "Aggregate" bool, "Strict" bool, "Volatility" text, "Result" text)
), stages as (select * from jsonb_to_recordset(:'stages') s (name text, site text, clock bool)),
hidden as (:hidden_reads),
clocks as (select distinct on (stage) * from hidden where reads = 'the time')
select case when twin.site is null then format('site "%s" lacks the %s of site "%s", and the plan uses it there; create it at "%1$s", or use planfront run', s.site, o.label, o.site)
  else format('sites "%s" and "%s" define the %s differently; define it alike, or drop or rename the one that you do not mean', o.site, s.site, o.label) end
from objects o join stages s on s.name = o.stage and s.site <> o.site left join objects twin on (twin.stage, twin.site, twin.label) = (o.stage, s.site, o.label)
where (o.site = :'site' or not exists (select from objects where (site, stage, label) = (:'site', o.stage, o.label))
    or o.kind = 'collation' and :'plan'::jsonb -> 'sites' @> jsonb_build_array(jsonb_build_object('name', o.site, 'collation', o.name)))
  and coalesce(twin.digest <> o.digest, not o.row_type and o."OwnTypes" is not true and (o."Overload" and o."Extension" notnull) is not true)
-- The planner takes a function that it does not know for a volatile one of one value.
union all select format('the %s at site "%s" %s, which the scenario does not say; declare it so in the schema, or use planfront run', label, site, trait)
from objects left join jsonb_to_recordset(:'plan'::jsonb -> 'functions') f (name text, aggregate bool, volatile bool, strict bool, returns_set bool) using (name), lateral (values
  ('is an aggregate', "Aggregate" and not coalesce(aggregate, "Overload")), ('is volatile', "Volatility" = 'v' and not coalesce(volatile, not "Overload")),
  ('is not strict', strict and not "Strict" and not "Aggregate"), ('returns a set', "Result" ~ '^(SETOF |TABLE\()' and returns_set is not true)) v (trait, unknown)
where kind = 'function' and unknown and not ("Overload" and "Extension" notnull)
union all select format('the %s at site "%s" reads %s, %s', label, site, reads, case
  when reads !~ '\.' then format('which is "%s" there but "%s" at the client; connect to both alike, or make that site the client', own, clients)
  when clients is null then format('which that site has and the client lacks; add options=-c%%20%s%%3DVALUE to the client''s URL', reads)
  else 'which would stay defined on a pooler''s connection; use planfront run, which can tell a pooler from a server' end)
from hidden where own is distinct from clients and (reads !~ '\.' or clients is null or own is null and (select count(site) = 1 from stages))
union all select format('the %s at site "%s" reads the time there, and the query would then have two; %s', label, site,
  'write the time as a literal in the rest of the query, or read one site at a time, as the client')
from clocks where (select count(*) > 1 from clocks) or (select bool_or(clock) from stages)
union all select format('the client has %s = %s, under which the query means something else than to the planner; '
  'write it for the value %s, and add options=-c%%20%1$s%%3D%3$s to the client''s URL', name, reset_val, usual)
from pg_settings join (values ('standard_conforming_strings', 'on', '\\'), ('transform_null_equals', 'off', '=\s*null\M|\mnull\s*=')) v (name, usual, pattern) using (name)
where reset_val <> usual and :'plan'::jsonb ->> 'sql' ~* pattern) p (message)

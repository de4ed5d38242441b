-- What runs at each site, in its snapshot, before anything is made. It is the script's counterpart of package live's survey.

--: check_views
-- Stops unless the site's views are those that the plan has in their place. Where the texts differ,
-- the server prints the plan's too, from a temporary view that is rolled back.
select format('do %L', format($$declare relations jsonb = %L; here text = %L; path text = %L; schemas jsonb = %L; $$,
  :'plan'::jsonb -> 'relations', :'site', :'client_search_path', :'client_schemas') || $$
  planned record; live oid; own oid; names text[]; same bool; failure text;
begin
  for planned in
    select * from jsonb_to_recordset(relations) r (site text, schema text, name text, view jsonb), jsonb_to_record(view) v (query text, columns text[])
    where view notnull and coalesce(site, here) = here
  loop
    select c.oid into live
    from pg_class c join pg_namespace n on n.oid = relnamespace
      left join jsonb_array_elements_text(schemas) with ordinality p (schema, place) on p.schema = nspname
    where relname = planned.name and relkind = 'v' and nspname = coalesce(planned.schema, p.schema)
    order by place limit 1;
    names = array(select attname from pg_attribute where attrelid = live and attnum > 0 order by attnum);
    -- That a view is missing is for check_tables to say.
    same = live is null or btrim(pg_get_viewdef(live), ' ;') = planned.query and names = coalesce(planned.columns, names);
    continue when same;
    begin
      perform set_config('search_path', path, true);
      execute format('create temporary view planfront_view %s as %s',
        (select '(' || string_agg(quote_ident(c), ', ') || ')' from unnest(planned.columns) c), planned.query);
      perform set_config('search_path', 'pg_catalog', true);
      own = to_regclass('pg_temp.planfront_view');
      same = pg_get_viewdef(own) = pg_get_viewdef(live)
        and names = array(select attname::text from pg_attribute where attrelid = own and attnum > 0 order by attnum);
      raise sqlstate 'PF000';
    exception when sqlstate 'PF000' then when others then failure = ' (' || sqlerrm || ')';
    end;
    if not same then
      raise 'site "%" has another definition of the view %; import again, or use planfront run', here, concat(live::regclass, failure);
    end if;
  end loop;
end$$)
where :'plan'::jsonb ? 'relations'

--: mentioned
-- The names of the site's objects that the text u.definition may use. It is searched, not parsed, so they may be too many.
select array_agg(name) filter (where kind = 'relation') as relations, array_agg(name) filter (where kind = 'function') as functions,
  array_agg(name) filter (where kind = 'operator') as operators, array_agg(name) filter (where kind = 'type') as types,
  array_agg(name) filter (where kind = 'collation') as collations
from (
  -- In a pattern, NAME is the object's, and PATH any schema before it.
  select 'relation', relname, '(^|\W)NAME(\W|$)' from pg_class
  where oid > 16383 and (relkind = 'v' or relrowsecurity)
    and (u.kind <> 'stage' or :'plan'::jsonb -> 'relations' @> jsonb_build_array(jsonb_build_object('name', relname)))
  union select 'function', proname, '(^|\W)NAME"?\s*\(' from pg_proc where oid > 16383
  union select 'operator', oprname, 'NAME' from pg_operator where oid > 16383 and u.kind = 'stage'
  union select 'type', typname, '::\s*PATH"?NAME(\W|$)|\mas\s+PATH"?NAME"?\s*[[()]|(^|\W)NAME"?\s+''' from pg_type where oid > 16383 and u.kind = 'stage'
  union select 'collation', collname, '\mcollate\s*PATH"?NAME(\W|$)' from pg_collation where u.kind = 'stage' and u.definition ~* 'collate'
) c (kind, name, pattern), replace(name, '"', '""') spelled
where case
  -- This spares most names a regular expression. One with control characters is written with escapes.
  when strpos(lower(u.definition), lower(spelled)) = 0 then name ~ '[[:cntrl:]]' and u.definition ~* 'u&"'
  else u.definition ~* replace(replace(pattern, 'PATH', '((\w+|"[^"]*")\s*\.\s*)?'), 'NAME', regexp_replace(spelled, '[[:punct:]]', '\\\&', 'g'))
end

--: survey
-- Notes what a site has under the names that the stages use, at any depth, and the installed settings that its stages need.
with recursive
-- Each stage, and each object that it leads to. An object's root is the one that the stage itself names.
-- It runs if its definition is a text that may name more. Here is true for the stages of this site.
used (stage, here, root, kind, schema, name, signature, definition, traits, runs) as (
  select name, site = :'site', null collate "C", 'stage', 0::oid, '' collate "C", '' collate "C", sql collate "C", null::jsonb, true
  from (:stage_list) s
  union
  select stage, here, coalesce(root, concat_ws(' ', o.kind, o.schema, o.name, o.signature)), o.*,
    o.kind = 'relation' or o.kind in ('function', 'operator') and o.traits ->> 'Extension' is null
  from used u, lateral (:mentioned) named, lateral (:objects) o (kind, schema, name, signature, definition, traits), pg_namespace n
  where u.runs and n.oid = o.schema and (u.kind <> 'stage' or o.traits ->> 'Bypassed' is distinct from 'true'
    and (nspname = 'pg_catalog' or :'client_schemas'::jsonb ? nspname or strpos(lower(u.definition), lower(replace(nspname, '"', '""'))) > 0))
),
-- The objects, as messages call them.
labelled as (
  select *, concat(
    case when traits ->> 'Relkind' = 'v' then 'view' when kind = 'relation' then 'policy on' else kind end, ' ',
    nullif(nullif(nspname, 'public'), 'pg_catalog') || '.', name,
    case when kind in ('function', 'operator') then '(' || signature || ')' end) as label
  from used join pg_namespace n on n.oid = schema
),
-- The tables that each root may read.
tables_read as (
  select distinct stage, root, n.nspname as schema, relname as name
  from labelled, regexp_matches(substring(definition from :'from_onwards'), :'from_item', 'g') m,
    pg_class c join pg_namespace n on n.oid = relnamespace
  where runs and c.oid > 16383 and relkind in ('r', 'v', 'm', 'f', 'p')
    and relname = coalesce(replace(substring(m[1] from '^"(.*)"$'), '""', '"'), lower(m[1]))
),
-- The roots. Two sites define one alike if its digest, of all that it calls, is the same.
objects as (
  select stage, kind, name, label, traits,
    kind = 'type' and exists (select from pg_class where relnamespace = schema and relname = name and relkind <> 'c') as row_type,
    (select sha256(convert_to(string_agg(label || definition, ' ' order by label collate "C"), 'UTF8'))
      from labelled where stage = o.stage and root = o.root and kind <> 'relation') as digest,
    array(select jsonb_build_object('schema', schema, 'name', name) from tables_read where stage = o.stage and root = o.root order by 1) as tables
  from labelled o
  where kind <> 'relation' and root = concat_ws(' ', kind, schema, name, signature)
  order by stage, label
),
-- What the objects of this site's stages take from their session, with this site's value of it.
hidden as (
  select distinct stage, label, r.*, :setting_value as own, :setting_fixed as fixed
  from labelled l, lateral (
    select 'clock', null, null where runs and definition ~ :'reads_clock'
      -- Only the site knows that a function's parameter makes a time of 'now'.
      or signature ~ :'takes_time' and traits ->> 'Overload' = 'false' and (select sql ~ :'names_time' from (:stage_list) s where name = l.stage)
    union select 'identity', name, null from (:identities) u where runs and definition ~ pattern
    union select 'setting', name, usual from (:extension_settings) u where traits ->> 'Extension' ~ pattern
    union select case when m[1] is null then 'computed setting' else 'setting' end, lower(m[1]), null
      from regexp_matches(definition, :'reads_setting', 'g') m where runs
  ) r (kind, reads, usual)
  -- Every stage has the client's path anyway.
  where here and reads is distinct from 'search_path'
  order by 1, 2, 3, 4
),
-- What the import query says of the plan's relations, less their sizes.
relations as (
  select r - 'rows' || jsonb_build_object('kind', relkind) as relation
  from jsonb_array_elements(:'planfront'::jsonb #> '{database,relations}') r, pg_class c join pg_namespace n on n.oid = relnamespace
  where nspname = r ->> 'schema' and relname = (r ->> 'name')::name
    and :'plan'::jsonb -> 'relations' @> jsonb_build_array(jsonb_build_object('name', relname))
  order by nspname, relname
)
select
  jsonb_build_object('user', current_user, 'database', db -> 'name', 'history', db -> 'history', 'standby', db -> 'standby',
    'encoding', db -> 'encoding', 'locale', db -> 'locale',
    'objects', array(select o from objects o), 'hidden', array(select h from hidden h), 'relations', array(table relations)) as facts,
  array(select name from (:installed_settings) u
    where exists (select from used where here and runs and definition ~ pattern) or name = 'lc_monetary' and :has_money) as needs
from jsonb_extract_path(:'planfront', 'database') db

--: check_unchanged
-- Stops unless the site is still as it was when it was surveyed.
:stop (
  select format('the definitions at site "%s" changed while the script ran; run it again', :'site')
  where :'facts'::jsonb -> :'site' <> :'now_facts'
) p (message)

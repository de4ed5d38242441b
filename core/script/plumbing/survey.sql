--: check_views
-- Stops unless the site's views are those that the plan has in their place. Where the texts differ,
-- the server prints the plan's too, from a temporary view that is rolled back.
select format('do %L', format($$declare relations jsonb = %L; here text = %L; path text = %L; schemas jsonb = %L; $$,
  :'plan'::jsonb -> 'relations', :'site', :'client_search_path', :'client_schemas') || $$
  planned record; live oid; own oid; names text[]; same bool; failure text;
begin
  for planned in select * from jsonb_to_recordset(relations) r (site text, schema text, name text, view jsonb), jsonb_to_record(view) v (query text, columns text[])
    where view notnull and coalesce(site, here) = here
  loop
    select c.oid into live from pg_class c join pg_namespace n on n.oid = relnamespace
      left join jsonb_array_elements_text(schemas) with ordinality p (schema, place) on p.schema = nspname
      where relname = planned.name and relkind = 'v' and nspname = coalesce(planned.schema, p.schema) order by place limit 1;
    names = array(select attname from pg_attribute where attrelid = live and attnum > 0 order by attnum);
    same = live is null or btrim(pg_get_viewdef(live), ' ;') = planned.query and names = coalesce(planned.columns, names);
    continue when same;
    begin
      perform set_config('search_path', path, true);
      execute format('create temporary view planfront_view %s as %s',
        (select '(' || string_agg(quote_ident(c), ', ') || ')' from unnest(planned.columns) c), planned.query);
      perform set_config('search_path', 'pg_catalog', true);
      own = to_regclass('pg_temp.planfront_view');
      same = pg_get_viewdef(own) = pg_get_viewdef(live) and names = array(select attname::text from pg_attribute where attrelid = own and attnum > 0 order by attnum);
      raise sqlstate 'PF000';
    exception when sqlstate 'PF000' then when others then failure = ' (' || sqlerrm || ')';
    end;
    if not same then
      raise 'site "%" has another definition of the view %; import again, or use planfront run', here, concat(live::regclass, failure);
    end if;
  end loop;
end$$) where :'plan'::jsonb ? 'relations'
--: survey
-- Notes what a site has under the names that the stages use, at any depth. Texts are searched, not parsed, so that may be too much.
with recursive used (stage, here, root, kind, schema, name, signature, definition, traits, runs) as (
  select name, site = :'site', null collate "C", 'stage', 0::oid, '' collate "C", '' collate "C", sql collate "C", null::jsonb, true
  from jsonb_to_recordset(:'stages') s (name text, site text, sql text)
  union
  select stage, here, coalesce(root, concat_ws(' ', o.kind, o.schema, o.name, o.signature)), o.*,
    o.kind = 'relation' or o.kind in ('function', 'operator') and o.traits ->> 'Extension' is null
  from used u, lateral (
    select array_agg(name) filter (where kind = 'relation') as relations, array_agg(name) filter (where kind = 'function') as functions,
      array_agg(name) filter (where kind = 'operator') as operators, array_agg(name) filter (where kind = 'type') as types,
      array_agg(name) filter (where kind = 'collation') as collations
    from (
      select 'relation', relname, '(^|\W)NAME(\W|$)' from pg_class where oid > 16383 and (relkind = 'v' or relrowsecurity)
        and (u.kind <> 'stage' or :'plan'::jsonb -> 'relations' @> jsonb_build_array(jsonb_build_object('name', relname)))
      union select 'function', proname, '(^|\W)NAME"?\s*\(' from pg_proc where oid > 16383
      union select 'operator', oprname, 'NAME' from pg_operator where oid > 16383 and u.kind = 'stage'
      union select 'type', typname, '::\s*PATH"?NAME(\W|$)|\mas\s+PATH"?NAME"?\s*[[()]|(^|\W)NAME"?\s+''' from pg_type where oid > 16383 and u.kind = 'stage'
      union select 'collation', collname, '\mcollate\s*PATH"?NAME(\W|$)' from pg_collation where u.kind = 'stage' and u.definition ~* 'collate'
    ) c (kind, name, pattern), replace(name, '"', '""') spelled
    where case when strpos(lower(u.definition), lower(spelled)) = 0 then name ~ '[[:cntrl:]]' and u.definition ~* 'u&"'
      else u.definition ~* replace(replace(pattern, 'PATH', '((\w+|"[^"]*")\s*\.\s*)?'), 'NAME', regexp_replace(spelled, '[[:punct:]]', '\\\&', 'g')) end
  ) named, lateral (:objects) o (kind, schema, name, signature, definition, traits), pg_namespace n
  where u.runs and n.oid = o.schema and (u.kind <> 'stage' or o.traits ->> 'Bypassed' is distinct from 'true'
    and (nspname = 'pg_catalog' or :'client_schemas'::jsonb ? nspname or strpos(lower(u.definition), lower(replace(nspname, '"', '""'))) > 0))
), labelled as (
  select *, concat(case when traits ->> 'Relkind' = 'v' then 'view' when kind = 'relation' then 'policy on' else kind end, ' ',
    nullif(nullif(nspname, 'public'), 'pg_catalog') || '.', name, case when kind in ('function', 'operator') then '(' || signature || ')' end) as label
  from used join pg_namespace n on n.oid = schema
), objects as (
  select stage, kind, name, label, traits,
    kind = 'type' and exists (select from pg_class where relnamespace = schema and relname = name and relkind <> 'c') as row_type,
    (select sha256(convert_to(string_agg(label || definition, ' ' order by label collate "C"), 'UTF8')) from labelled
     where stage = o.stage and root = o.root and kind <> 'relation') as digest
  from labelled o where kind <> 'relation' and root = concat_ws(' ', kind, schema, name, signature) order by stage, label
), hidden as (
  select distinct stage, label, reads, usual, case reads when 'current_user' then current_user::text when 'current_database' then current_database()::text
    else coalesce((select reset_val from pg_settings where name = reads), current_setting(reads, true)) end as own
  from labelled, lateral (
    select reads, null from (values
      ('the time', '(?i)\m((now|transaction_timestamp|statement_timestamp)\s*\(|(current_(date|time|timestamp)|localtime|localtimestamp)\M)'),
      ('current_user', '(?i)\m(current_user|current_role|session_user|pg_has_role)\M'), ('current_user', '\mUSER\M'),
      ('current_database', '(?i)\m(current_database|current_catalog)\M')) v (reads, pattern) where runs and definition ~ pattern
    union select lower(m[1]), null from regexp_matches(definition, 'current_setting\s*\(\s*''+([^''.\s]+\.[^''\s]+)''', 'gi') m where runs
    union select 'pg_trgm.' || k || 'similarity_threshold', v from (values ('', '0.3'), ('word_', '0.6'), ('strict_word_', '0.5')) t (k, v)
      where traits ->> 'Extension' = 'pg_trgm') r (reads, usual)
  where here order by 1, 2, 3
)
select jsonb_build_object('user', current_user, 'database', db -> 'name', 'history', db -> 'history', 'standby', db -> 'standby', 'encoding', db -> 'encoding',
  'locale', db -> 'locale', 'objects', array(select o from objects o), 'hidden', array(select h from hidden h),
  'relations', array(select r - 'rows' || jsonb_build_object('kind', relkind) from jsonb_array_elements(db -> 'relations') r, pg_class c, pg_namespace n
    where n.oid = relnamespace and nspname = r ->> 'schema' and relname = (r ->> 'name')::name
      and :'plan'::jsonb -> 'relations' @> jsonb_build_array(jsonb_build_object('name', relname)) order by nspname, relname)) as facts,
  array(select name from (values ('lc_monetary', '\m(to_char|to_number|money)\M'), ('lc_numeric', '\m(to_char|to_number)\M'),
    ('lc_time', '\m(to_char|to_date|to_timestamp)\M'), ('default_text_search_config', 'ts(vector|query|_headline)|@@')) v (name, pattern)
    where exists (select from used where here and runs and definition ~* pattern)
      or name = 'lc_monetary' and exists (select from pg_attribute where atttypid in ('money'::regtype, 'money[]'::regtype))) as needs
from jsonb_extract_path(:'planfront', 'database') db
--: check_unchanged
-- Stops unless the site is still as it was when it was surveyed.
:stop (select format('the definitions at site "%s" changed while the script ran; run it again', :'site') where :'facts'::jsonb -> :'site' <> :'now_facts') p (message)

-- What every part of a script uses, and the client's session. Variables that the script itself sets:
--   plan    the api.Basis, as JSON        stages  the stages, as JSON
--   site    the site that psql is at      facts   each site's survey, by its name

--: stop
-- Goes before a subquery of messages, and stops the script with the first.
select format('rollback; do %L', format('begin raise using message = %L; end', message)) from

--: read_text
-- Makes a transaction read this script's text as it was written.
set local client_encoding = utf8; set local standard_conforming_strings = on;

--: read_catalogs
-- Makes the catalogs print alike at every site.
set local search_path = pg_catalog; set local quote_all_identifiers = off; set local jit = off;

--: stage_list
-- The stages, as rows. The query as written is among them, at no site.
select * from jsonb_to_recordset(:'stages') s (name text, site text, sql text, collates bool, clock bool)

--: site_facts
-- The surveys, as rows.
select key as site, value as facts from jsonb_each(:'facts')

--: note_client
-- Notes the client's settings, and the schemas of its search path that it may use.
select jsonb_object(array_agg(name), array_agg(case name when 'search_path' then path else current_setting(name) end)) as settings,
  path as search_path,
  to_jsonb(array(
    select schema
    from regexp_matches(path, '"((?:[^"]|"")*)"|([^,\s]+)', 'g') m, coalesce(replace(m[1], '""', '"'), lower(m[2])) schema
    where not exists (select from pg_namespace where nspname = schema and not has_schema_privilege(oid, 'usage'))
  )) as schemas
from unnest(:'setting_names'::text[]) name,
  replace(replace(current_setting('search_path'), '"$user"', '$user'), '$user', quote_ident(current_user)) path
group by path

--: note_forwarded
-- Notes, by site, the client's values of the settings that functions, views and policies read there.
select coalesce(jsonb_object_agg(site, settings), '{}') as forwarded
from (
  select site, jsonb_object_agg(reads, clients) as settings from (:hidden_reads) h
  where kind = 'setting' and clients is distinct from own group by site
) s

--: adopt_session
-- Gives a transaction the client's session. A site may lack a locale or a configuration that its stages do not need.
select format('do %L', format($$declare name text; value text; begin
  for name, value in select * from jsonb_each_text(%L) loop
    begin
      perform set_config(name, value, true);
    exception when invalid_parameter_value then
      if name <> all (%L::text[]) or name = any (%L::text[]) then
        raise 'site "%%" cannot take the client''s %%, "%%"; install that there, or give the client''s session another', %L, name, value;
      end if;
    end;
  end loop; end$$,
  :'client_settings'::jsonb || :'client_values' || coalesce(:'forwarded'::jsonb -> :'site', '{}') || '{"transform_null_equals": "off"}',
  array(select name from (:installed_settings) u), :'needs', :'site'))

--: check_changed
-- A snapshot does not hold against DDL.
:stop (
  select format('site "%s": %s%s, so no rows count; run the script again', :'site', name, :'changed_message') from (:changed) c (name)
) p (message)

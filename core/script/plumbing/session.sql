--: stop
-- Goes before a subquery of messages, and stops the script with the first.
select format('rollback; do %L', format('begin raise using message = %L; end', message)) from
--: read_text
-- Makes a transaction read this script's text as it was written.
set local client_encoding = utf8; set local standard_conforming_strings = on;
--: read_catalogs
-- Makes the catalogs print alike at every site.
set local search_path = pg_catalog; set local quote_all_identifiers = off; set local jit = off;
--: note_client
-- Notes the client's settings, and the schemas of its search path.
select jsonb_object(array_agg(name), array_agg(case name when 'search_path' then path else current_setting(name) end)) as settings, path as search_path,
  to_jsonb(array(select schema from regexp_matches(path, '"((?:[^"]|"")*)"|([^,\s]+)', 'g') m, coalesce(replace(m[1], '""', '"'), lower(m[2])) schema
    where not exists (select from pg_namespace where nspname = schema and not has_schema_privilege(oid, 'usage')))) as schemas
from unnest(:'setting_names'::text[]) name,
  replace(replace(current_setting('search_path'), '"$user"', '$user'), '$user', quote_ident(current_user)) path group by path
--: note_session
-- Adds the values that the stages read, and the settings that their functions, views and policies read.
select :'client_settings'::jsonb || :'client_values'::jsonb || coalesce(jsonb_object_agg(reads, clients), '{}') || '{"transform_null_equals": "off"}' as session
from (:hidden_reads) h where reads ~ '\.' and clients is distinct from own
--: adopt_session
-- Gives a transaction the client's session. A site may lack a locale or a configuration that its stages do not need.
select format('do %L', format($$declare name text; value text; begin
  for name, value in select * from jsonb_each_text(%L) loop
    begin
      perform set_config(name, value, true);
    exception when invalid_parameter_value then
      if name !~ '^lc_|^default_text' or name = any (%L::text[]) then
        raise 'site "%%" cannot take the client''s %%, "%%"; install that there, or give the client''s session another',
          %L, name, value;
      end if;
    end;
  end loop; end$$, :'session', :'needs', :'site'))
--: check_changed
-- A snapshot does not hold against DDL.
:stop (select format('site "%s": %s%s, so no rows count; run the script again', :'site', name, :'changed_message') from (:changed) c (name)) p (message)

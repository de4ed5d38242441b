-- A plan by Planfront. The least traffic.
--
-- Give each site's connection URL in a variable:
--
--   psql -X "$CLIENT_URL" -f plan.sql \
--     -v eu_url=postgres://user@host/database \
--     -v _site2_url=postgres://user@host/database
--
-- _site2_url is the site "us west".
-- Sites reach each other at those addresses. A site that asks the others for a password needs it
-- in a variable too, such as eu_password. If the script stops early, run it again: it starts by
-- removing what it left. Do not run it twice at the same time.

\set ON_ERROR_STOP on
\set QUIET on
\encoding UTF8

-- ==== Look at each site

\connect :eu_url
select string_agg(format('set %s = ' || case name when 'search_path' then '%s;' else '%L;' end, name, current_setting(name)), ' ') ||
  ' set client_encoding = utf8; set standard_conforming_strings = on;' as client_settings
from unnest('{search_path,TimeZone,DateStyle,IntervalStyle,extra_float_digits,bytea_output,array_nulls,xmloption,xmlbinary,quote_all_identifiers,gin_fuzzy_search_limit,timezone_abbreviations,default_text_search_config,lc_monetary,lc_numeric,lc_time}'::text[]) name \gset
select (select replace(lower(concat_ws(' ', datcollate, nullif(datctype, datcollate),
    j->>'daticulocale', j->>'datlocale', j->>'daticurules', getdatabaseencoding())), 'utf-8', 'utf8')
  from pg_database d, to_jsonb(d) j where datname = current_database()) as client_collation \gset
\set eu_host :HOST
\set eu_port :PORT
\set eu_dbname :DBNAME
\set eu_user :USER

\connect :_site2_url
\set _site2_host :HOST
\set _site2_port :PORT
\set _site2_dbname :DBNAME
\set _site2_user :USER
select (select replace(lower(concat_ws(' ', datcollate, nullif(datctype, datcollate),
    j->>'daticulocale', j->>'datlocale', j->>'daticurules', getdatabaseencoding())), 'utf-8', 'utf8')
  from pg_database d, to_jsonb(d) j where datname = current_database()) <> :'client_collation' as collation_differs \gset
\if :collation_differs
  do $$ begin raise 'the collation at _site2 differs from the client''s, and this plan depends on it'; end $$;
\endif

-- ==== Set up

\connect :eu_url
:client_settings
select set_config('search_path', 'planfront_3c0d6d91, ' || current_setting('search_path'), false) \gset
drop schema if exists planfront_3c0d6d91 cascade;
drop server if exists planfront_3c0d6d91_1 cascade;
create schema planfront_3c0d6d91;
create function planfront_3c0d6d91.read(anyelement, text) returns setof anyelement language plpgsql as $$
declare changed text; begin set local transaction_read_only = on; return query execute $2;
changed = (select relation::regclass from pg_locks left join pg_class c on c.oid = relation or c.oid in (select inhrelid from pg_inherits where inhparent = relation) where pid = pg_backend_pid() and relation > 16383 and relation::regclass::text !~ '^planfront_' and ((relfilenode, relname::text, relispartition) = (coalesce(pg_relation_filenode(c.oid), 0), (pg_identify_object_as_address(1259, c.oid, 0)).object_names[2], coalesce(pg_partition_root(c.oid) <> c.oid, false))) is not true limit 1);
if changed notnull then raise sqlstate '40001' using message = changed || ' was changed by DDL while the query ran'; end if;
raise sqlstate 'PF000'; exception when sqlstate 'PF000' then end $$;
create function planfront_3c0d6d91.fill(text, text, out n bigint) language plpgsql as $$
begin execute format('create unlogged table %s as %s with no data', $1, $2);
execute format('insert into %s select * from planfront_3c0d6d91.read(null::%1$s, $1)', $1) using $2; get diagnostics n = row_count; end $$;
create server planfront_3c0d6d91_1 foreign data wrapper postgres_fdw options (host :'_site2_host', port :'_site2_port', dbname :'_site2_dbname');
create user mapping for current_user server planfront_3c0d6d91_1 options (user :'_site2_user');
\if :{?_site2_password}
  alter user mapping for current_user server planfront_3c0d6d91_1 options (password :'_site2_password');
\endif

\connect :_site2_url
:client_settings
select set_config('search_path', 'planfront_3c0d6d91, ' || current_setting('search_path'), false) \gset
drop schema if exists planfront_3c0d6d91 cascade;
drop server if exists planfront_3c0d6d91_0 cascade;
create schema planfront_3c0d6d91;
create function planfront_3c0d6d91.read(anyelement, text) returns setof anyelement language plpgsql as $$
declare changed text; begin set local transaction_read_only = on; return query execute $2;
changed = (select relation::regclass from pg_locks left join pg_class c on c.oid = relation or c.oid in (select inhrelid from pg_inherits where inhparent = relation) where pid = pg_backend_pid() and relation > 16383 and relation::regclass::text !~ '^planfront_' and ((relfilenode, relname::text, relispartition) = (coalesce(pg_relation_filenode(c.oid), 0), (pg_identify_object_as_address(1259, c.oid, 0)).object_names[2], coalesce(pg_partition_root(c.oid) <> c.oid, false))) is not true limit 1);
if changed notnull then raise sqlstate '40001' using message = changed || ' was changed by DDL while the query ran'; end if;
raise sqlstate 'PF000'; exception when sqlstate 'PF000' then end $$;
create function planfront_3c0d6d91.fill(text, text, out n bigint) language plpgsql as $$
begin execute format('create unlogged table %s as %s with no data', $1, $2);
execute format('insert into %s select * from planfront_3c0d6d91.read(null::%1$s, $1)', $1) using $2; get diagnostics n = row_count; end $$;
create server planfront_3c0d6d91_0 foreign data wrapper postgres_fdw options (host :'eu_host', port :'eu_port', dbname :'eu_dbname');
create user mapping for current_user server planfront_3c0d6d91_0 options (user :'eu_user');
\if :{?eu_password}
  alter user mapping for current_user server planfront_3c0d6d91_0 options (password :'eu_password');
\endif

-- ==== s1 at eu: keys of customer

\connect :eu_url
:client_settings
select set_config('search_path', 'planfront_3c0d6d91, ' || current_setting('search_path'), false) \gset

select n from planfront_3c0d6d91.fill('planfront_3c0d6d91.s1', 'select id from customer where vip') \gset

-- ==== s2 at us west: orders

\connect :_site2_url
:client_settings
select set_config('search_path', 'planfront_3c0d6d91, ' || current_setting('search_path'), false) \gset

-- Pull s1 from eu.
import foreign schema planfront_3c0d6d91 limit to (s1) from server planfront_3c0d6d91_0 into planfront_3c0d6d91;
alter foreign table planfront_3c0d6d91.s1 rename to "s1@";
create unlogged table planfront_3c0d6d91.s1 as table planfront_3c0d6d91."s1@";
analyze planfront_3c0d6d91.s1;

select n from planfront_3c0d6d91.fill('planfront_3c0d6d91.s2', 'select total from orders where customer_id in (table s1) order by note limit 10') \gset

-- ==== s3 at eu: the result

\connect :eu_url
:client_settings
select set_config('search_path', 'planfront_3c0d6d91, ' || current_setting('search_path'), false) \gset

-- Pull s2 from us west.
import foreign schema planfront_3c0d6d91 limit to (s2) from server planfront_3c0d6d91_1 into planfront_3c0d6d91;
alter foreign table planfront_3c0d6d91.s2 rename to "s2@";
create unlogged table planfront_3c0d6d91.s2 as table planfront_3c0d6d91."s2@";
analyze planfront_3c0d6d91.s2;

begin read only;
select sum(total) from s2;
commit;

-- ==== Tear down
drop schema if exists planfront_3c0d6d91 cascade;
drop server if exists planfront_3c0d6d91_1 cascade;

\connect :_site2_url
:client_settings
select set_config('search_path', 'planfront_3c0d6d91, ' || current_setting('search_path'), false) \gset
drop schema if exists planfront_3c0d6d91 cascade;
drop server if exists planfront_3c0d6d91_0 cascade;

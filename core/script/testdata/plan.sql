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
select string_agg(format('set %s = %L;', name, current_setting(name)), ' ') ||
  ' set client_encoding = utf8; set standard_conforming_strings = on; set synchronous_commit = off; set client_min_messages = warning;' as client_settings
from unnest('{TimeZone,DateStyle,IntervalStyle,extra_float_digits,bytea_output,default_text_search_config}'::text[]) name \gset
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
create server planfront_3c0d6d91_1 foreign data wrapper postgres_fdw options (host :'_site2_host', port :'_site2_port', dbname :'_site2_dbname', fetch_size '10000');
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
create server planfront_3c0d6d91_0 foreign data wrapper postgres_fdw options (host :'eu_host', port :'eu_port', dbname :'eu_dbname', fetch_size '10000');
create user mapping for current_user server planfront_3c0d6d91_0 options (user :'eu_user');
\if :{?eu_password}
  alter user mapping for current_user server planfront_3c0d6d91_0 options (password :'eu_password');
\endif

-- ==== s1 at eu: keys of customer

\connect :eu_url
:client_settings
select set_config('search_path', 'planfront_3c0d6d91, ' || current_setting('search_path'), false) \gset

create unlogged table planfront_3c0d6d91.s1 as select * from (
select id from customer where vip
) stage
where (select set_config('transaction_read_only', 'on', true)) = 'on';

-- ==== s2 at us west: orders

\connect :_site2_url
:client_settings
select set_config('search_path', 'planfront_3c0d6d91, ' || current_setting('search_path'), false) \gset

-- Pull s1 from eu.
import foreign schema planfront_3c0d6d91 limit to (s1) from server planfront_3c0d6d91_0 into planfront_3c0d6d91;
alter foreign table planfront_3c0d6d91.s1 rename to "s1@";
create unlogged table planfront_3c0d6d91.s1 as table planfront_3c0d6d91."s1@";
analyze planfront_3c0d6d91.s1;

create unlogged table planfront_3c0d6d91.s2 as select * from (
select total from orders where customer_id in (table s1) order by note limit 10
) stage
where (select set_config('transaction_read_only', 'on', true)) = 'on';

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

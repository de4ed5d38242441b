-- A plan by Planfront. The least traffic.
--
-- Give each site's connection URL in a variable:
--
--   psql -X "$CLIENT_URL" -f plan.sql \
--     -v eu_url=postgres://user@host/database \
--     -v _site2_url=postgres://user@host/database
--
-- _site2_url is the site "us west".
-- Sites reach each other at those addresses. If a site asks the others for a password, name a foreign server
-- that they have for it, as in -v eu_server=NAME, or send them the password, as in -v eu_password=...

\set ON_ERROR_STOP on
\set ON_ERROR_ROLLBACK off
\set AUTOCOMMIT on
\set QUIET on
\set SHOW_CONTEXT never
\setenv PGCLIENTENCODING UTF8
\if :{?eu_url} \else
  do $$ begin raise 'give -v eu_url=URL: every site of the scenario is checked, as any may have a part of a table'; end $$;
\endif
\if :{?_site2_url} \else
  do $$ begin raise 'give -v _site2_url=URL: every site of the scenario is checked, as any may have a part of a table'; end $$;
\endif

-- ==== The stages

\connect -reuse-previous=off :"eu_url"
\set site 'eu'
begin read only;
set local client_encoding = utf8;

-- s1 at eu: keys of customer
select $sql$
select id from customer where vip
$sql$ as sql \gset s1_

-- s2 at us west: orders
select $sql$
select total from orders where customer_id in (table s1) order by note limit 10
$sql$ as sql \gset s2_

-- s3 at eu: the result
select $sql$
select sum(total) from s2
$sql$ as sql \gset s3_

rollback;

-- ==== What the plan rests on
\set plan '{"sql":"","relations":[\n'
\set plan :plan '{"schema":"public","name":"customer","sites":["eu"]},\n'
\set plan :plan '{"schema":"public","name":"orders","sites":["us west"]}]}'

-- ==== Plumbing, down to the next such heading

-- ==== Note the client's session
begin read only;
:read_text
:note_client \gset client_
\set client_values '{}'
select jsonb_agg(s) as stages from (values ('', null, :'plan'::jsonb ->> 'sql', false, false)
  , ('s1', 'eu', :'s1_sql', false, false)
  , ('s2', 'us west', :'s2_sql', true, false)
  , ('s3', 'eu', :'s3_sql', false, false)
) s (name, site, sql, collates, clock) \gset
rollback;

-- ==== Survey each site

\connect -reuse-previous=off :"eu_url"
\set site 'eu'
\setenv PLANFRONT_URL :eu_url
\set held `eval "$PLANFRONT_SHELL"; hold :'HOST' :'PORT' :'DBNAME' :'USER'`
\set _1_held :held
begin read only;
:read_text
:check_held \gexec
:note_snapshot \gset _1_
\if :{?eu_server} \else
  \set address `eval "$PLANFRONT_SHELL"; address server :'HOST' :'PORT' :'DBNAME' :'USER'`
  :check_address \gexec
  \set _1_address :address
  \set _1_user :USER
\endif
rollback;
begin isolation level repeatable read;
set transaction snapshot :'_1_snapshot';
:read_text :read_catalogs
:definitions \gset
:check_views \gexec
:survey \gset _1_
rollback;

\connect -reuse-previous=off :"_site2_url"
\set site 'us west'
\setenv PLANFRONT_URL :_site2_url
\set held `eval "$PLANFRONT_SHELL"; hold :'HOST' :'PORT' :'DBNAME' :'USER'`
\set _2_held :held
begin read only;
:read_text
:check_held \gexec
:note_snapshot \gset _2_
\if :{?_site2_server} \else
  \set address `eval "$PLANFRONT_SHELL"; address server :'HOST' :'PORT' :'DBNAME' :'USER'`
  :check_address \gexec
  \set _2_address :address
  \set _2_user :USER
\endif
rollback;
begin isolation level repeatable read;
set transaction snapshot :'_2_snapshot';
:read_text :read_catalogs
:definitions \gset
:check_views \gexec
:survey \gset _2_
rollback;

-- ==== Hold the plan against the surveys

\connect -reuse-previous=off :"eu_url"
\set site 'eu'
begin read only;
:read_text :read_catalogs
select jsonb_build_object('eu', :'_1_facts'::jsonb) || jsonb_build_object('us west', :'_2_facts'::jsonb) as facts \gset
:check_tables \gexec
:check_sites \gexec
:check_objects \gexec
:check_session \gexec
:note_forwarded \gset
:note_reads \gset
rollback;

\if :reads_tables

\connect -reuse-previous=off :"_site2_url"
\set site 'us west'
begin read only;
:read_text :read_catalogs
:note_holders \gset
rollback;

\connect -reuse-previous=off :"eu_url"
\set site 'eu'
begin read only;
:read_text :read_catalogs
:note_holders \gset
:check_reads \gexec
rollback;
\endif

-- ==== Set up

\connect -reuse-previous=off :"eu_url"
\set site 'eu'
:neutral \gset
begin;
:drop_workspace;
:create_workspace;
:keep_private \gexec
\if :{?_site2_server}
  \set link :_site2_server
  \set advice 'The reader needs a foreign server of that name, USAGE on it, and a user mapping to the user in the URL.'
\else
  \set link planfront_run_43625ea4e4c4efc8_1
  \set advice 'Name a foreign server with -v _site2_server=NAME, or send the password with -v _site2_password=...'
  create server planfront_run_43625ea4e4c4efc8_1 foreign data wrapper postgres_fdw options (:_2_address);
  create user mapping for current_user server planfront_run_43625ea4e4c4efc8_1 options (user :'_2_user');
  \if :{?_site2_password}
    -- A server logs statements, but not the data of a COPY.
    \setenv PLANFRONT_PASSWORD :_site2_password
    create temporary table password (hex text);
    \copy pg_temp.password from program 'printf %s "$PLANFRONT_PASSWORD" | od -An -v -tx1 | tr -d " \n"; echo'
    do $$ begin execute format('alter user mapping for current_user server planfront_run_43625ea4e4c4efc8_1 options (password %L)', (select convert_from(decode(hex, 'hex'), 'UTF8') from pg_temp.password));
      exception when others or query_canceled then raise '%', sqlerrm; end $$;
    drop table pg_temp.password;
  \endif
\endif
\set _2_link :link
\set source 'us west'
:check_link \gexec
commit;

\connect -reuse-previous=off :"_site2_url"
\set site 'us west'
:neutral \gset
begin;
:drop_workspace;
:create_workspace;
:keep_private \gexec
\if :{?eu_server}
  \set link :eu_server
  \set advice 'The reader needs a foreign server of that name, USAGE on it, and a user mapping to the user in the URL.'
\else
  \set link planfront_run_43625ea4e4c4efc8_0
  \set advice 'Name a foreign server with -v eu_server=NAME, or send the password with -v eu_password=...'
  create server planfront_run_43625ea4e4c4efc8_0 foreign data wrapper postgres_fdw options (:_1_address);
  create user mapping for current_user server planfront_run_43625ea4e4c4efc8_0 options (user :'_1_user');
  \if :{?eu_password}
    -- A server logs statements, but not the data of a COPY.
    \setenv PLANFRONT_PASSWORD :eu_password
    create temporary table password (hex text);
    \copy pg_temp.password from program 'printf %s "$PLANFRONT_PASSWORD" | od -An -v -tx1 | tr -d " \n"; echo'
    do $$ begin execute format('alter user mapping for current_user server planfront_run_43625ea4e4c4efc8_0 options (password %L)', (select convert_from(decode(hex, 'hex'), 'UTF8') from pg_temp.password));
      exception when others or query_canceled then raise '%', sqlerrm; end $$;
    drop table pg_temp.password;
  \endif
\endif
\set _1_link :link
\set source 'eu'
:check_link \gexec
commit;

-- ==== Run s1 at eu

\connect -reuse-previous=off :"eu_url"
\set site 'eu'
:neutral \gset
begin isolation level repeatable read;
set transaction snapshot :'_1_snapshot';
\set needs :_1_needs
:adopt_session \gexec
select n from planfront_run_43625ea4e4c4efc8.fill('planfront_run_43625ea4e4c4efc8.s1', :'s1_sql') \gset s1_
:keep_private \gexec
commit;
begin read only;
:read_catalogs
\set stage_table planfront_run_43625ea4e4c4efc8.s1
:note_columns \gset s1_
\set types :s1_types \set collations :s1_collations
:note_meanings \gset s1_
rollback;

-- ==== Run s2 at us west

\connect -reuse-previous=off :"_site2_url"
\set site 'us west'
:neutral \gset
begin read only;
:read_catalogs
\set source 'eu'
\set types :s1_types \set collations :s1_collations \set meanings :s1_meanings \set nested :s1_nested
:note_meanings \gset here_
:check_meanings \gexec
rollback;
begin isolation level repeatable read;
set transaction snapshot :'_2_snapshot';
-- Pull s1 from eu.
select format($sql$
create unlogged table planfront_run_43625ea4e4c4efc8."@1.0" (%1$s);
create foreign table planfront_run_43625ea4e4c4efc8."s1@" (%1$s) server %2$I options (schema_name 'planfront_run_43625ea4e4c4efc8', table_name 's1', fetch_size '10000')
$sql$, :'s1_columns', :'_1_link') \gexec
insert into planfront_run_43625ea4e4c4efc8."@1.0" table planfront_run_43625ea4e4c4efc8."s1@";
\set rows :s1_n
:check_rows \gexec
analyze planfront_run_43625ea4e4c4efc8."@1.0";
:keep_private \gexec
\set needs :_2_needs
:adopt_session \gexec
select n from planfront_run_43625ea4e4c4efc8.fill('planfront_run_43625ea4e4c4efc8.s2', format('with s1 as not materialized (table planfront_run_43625ea4e4c4efc8."@1.0") select * from (
%s
) stage', :'s2_sql')) \gset s2_
:keep_private \gexec
commit;
begin read only;
:read_catalogs
\set stage_table planfront_run_43625ea4e4c4efc8.s2
:note_columns \gset s2_
\set types :s2_types \set collations :s2_collations
:note_meanings \gset s2_
rollback;

-- ==== Run s3 at eu

\connect -reuse-previous=off :"eu_url"
\set site 'eu'
:neutral \gset
begin read only;
:read_catalogs
\set source 'us west'
\set types :s2_types \set collations :s2_collations \set meanings :s2_meanings \set nested :s2_nested
:note_meanings \gset here_
:check_meanings \gexec
rollback;
begin isolation level repeatable read;
set transaction snapshot :'_1_snapshot';
-- Pull s2 from us west.
select format($sql$
create unlogged table planfront_run_43625ea4e4c4efc8."@2.0" (%1$s);
create foreign table planfront_run_43625ea4e4c4efc8."s2@" (%1$s) server %2$I options (schema_name 'planfront_run_43625ea4e4c4efc8', table_name 's2', fetch_size '10000')
$sql$, :'s2_columns', :'_2_link') \gexec
insert into planfront_run_43625ea4e4c4efc8."@2.0" table planfront_run_43625ea4e4c4efc8."s2@";
\set rows :s2_n
:check_rows \gexec
analyze planfront_run_43625ea4e4c4efc8."@2.0";
:keep_private \gexec
\set needs :_1_needs
:adopt_session \gexec
savepoint stage;
set transaction read only;
select format('with s2 as not materialized (table planfront_run_43625ea4e4c4efc8."@2.0") select * from (
%s
) stage', :'s3_sql') as query \gset
select 'declare locks cursor for ' || :'query' \gexec
:check_changed \gexec
select :'query' \gexec
:check_changed \gexec
rollback to stage;
commit;

-- ==== Tear down

\connect -reuse-previous=off :"eu_url"
\set site 'eu'
:neutral \gset
:drop_workspace;
\set held `eval "$PLANFRONT_SHELL"; release :'_1_held'`

\connect -reuse-previous=off :"_site2_url"
\set site 'us west'
:neutral \gset
:drop_workspace;
\set held `eval "$PLANFRONT_SHELL"; release :'_2_held'`

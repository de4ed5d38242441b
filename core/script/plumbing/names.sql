-- Holds functions, operators, types, collations and settings against the surveys, at the client, as live's Check does for a run.

--: site_objects
-- The objects that each stage names, as each site has them.
select site, o.*, t.*
from (:site_facts) s,
  jsonb_to_recordset(facts -> 'objects') o (stage text, kind text, name text, label text, traits jsonb, row_type bool, digest text, tables jsonb),
  jsonb_to_record(traits) t ("Extension" text, "Overload" bool, "OwnTypes" bool, "Aggregate" bool, "Strict" bool, "Volatility" text, "Result" text)

--: meant_objects
-- What a stage's names mean: the client's objects, or else those of the sites that have them.
-- Each comes with the site that runs the stage, and the digest of its object of that name.
with objects as (:site_objects)
select o.*, s.site as runs_at, there.digest as digest_there
from objects o join (:stage_list) s on s.name = o.stage and s.site notnull
  left join objects there on (there.stage, there.site, there.label) = (o.stage, s.site, o.label)
where o.site = :'site' or not exists (select from objects where (site, stage, label) = (:'site', o.stage, o.label))
  -- A collation that stands for a site's default is that site's.
  or o.kind = 'collation' and :'plan'::jsonb -> 'sites' @> jsonb_build_array(jsonb_build_object('name', o.site, 'collation', o.name))

--: hidden_reads
-- What functions, views and policies take from their session, with the client's value of it.
select site, h.*, coalesce(:setting_value, case when own notnull then usual end) as clients
from (:site_facts) s, jsonb_to_recordset(facts -> 'hidden') h (stage text, label text, kind text, reads text, usual text, own text, fixed bool)

--: check_objects
-- Stops unless each stage's site has the objects that the query means, and they are as the planner took them to be.
:stop (
  select case when digest_there is null
    then format('site "%s" lacks the %s of site "%s", and the plan uses it there; create it at "%1$s", or use planfront run', runs_at, label, site)
    else format('sites "%s" and "%s" define the %s differently; define it alike, or drop or rename the one that you do not mean', site, runs_at, label) end
  from (:meant_objects) o
  -- A table's own type may be missing, and so may an overload that the query is not likely to mean.
  where coalesce(digest_there <> digest, not row_type and "OwnTypes" is not true and ("Overload" and "Extension" notnull) is not true)
  union all
  -- The planner takes a function that it does not know for a volatile one of one value.
  select format('the %s at site "%s" %s, which the scenario does not say; declare it so in the schema, or use planfront run', label, site, trait)
  from (:site_objects) o
    left join jsonb_to_recordset(:'plan'::jsonb -> 'functions') f (name text, aggregate bool, volatile bool, strict bool, returns_set bool) using (name),
    lateral (values
      ('is an aggregate', "Aggregate" and not coalesce(aggregate, "Overload")),
      ('is volatile', "Volatility" = 'v' and not coalesce(volatile, not "Overload")),
      ('is not strict', strict and not "Strict" and not "Aggregate"),
      ('returns a set', "Result" ~ '^(SETOF |TABLE\()' and returns_set is not true)
    ) v (trait, unknown)
  where kind = 'function' and unknown and not ("Overload" and "Extension" notnull)
) p (message)

--: check_session
-- Stops unless all that the stages take from their sessions can be the client's.
:stop (
  with hidden as (:hidden_reads), stages as (:stage_list), clocks as (select distinct on (stage) * from hidden where kind = 'clock')
  select format('the %s at site "%s" reads %s', label, site, problem)
  from hidden, lateral (select case
    when kind = 'computed setting' and site <> :'site' then 'a setting whose name it computes, so it cannot be given the client''s value; '
      'write the name as a literal there, or make that site the client'
    when own is not distinct from clients then null
    when kind = 'identity' then format('%s, which is "%s" there but "%s" at the client; connect to both alike, or make that site the client', reads, own, clients)
    when fixed then format('the setting %s, which is "%s" there but "%s" at the client; make that site the client', reads, own, clients)
    when clients is null then format('%s, which that site has and the client lacks; add options=-c%%20%1$s%%3DVALUE to the client''s URL', reads)
    when own is null and (select count(site) = 1 from stages)
      then reads || ', which would stay defined on a pooler''s connection; use planfront run, which can tell a pooler from a server'
  end) p (problem)
  where problem notnull
  union all
  select format('the %s at site "%s" reads the time there, and the query would then have two; '
    'write the time as a literal in the rest of the query, or read one site at a time, as the client', label, site)
  from clocks where (select count(*) > 1 from clocks) or (select bool_or(clock) from stages)
  union all
  select format('the client has %s = %s, under which the query means something else than to the planner; '
    'write it for the value %s, and add options=-c%%20%1$s%%3D%3$s to the client''s URL', name, reset_val, usual)
  from pg_settings join (:syntax_settings) u using (name)
  where reset_val <> usual and :'plan'::jsonb ->> 'sql' ~ pattern
) p (message)

--: note_reads
-- Notes the tables that the stages' functions and operators read. Home is the site whose function is meant.
select coalesce(jsonb_agg(r), '[]') as table_reads, count(*) > 0 as reads_tables, '[]' as holders
from (
  select distinct label, site as home, runs_at, t.*
  from (:meant_objects) o, jsonb_to_recordset(tables) t (schema text, name text) where digest_there notnull
) r

--: note_holders
-- Adds those of them that this site has.
select :'holders'::jsonb || coalesce(jsonb_agg(h), '[]') as holders
from (
  select :'site'::text as site, nspname as schema, relname as name, relkind = 'f' as remote
  from pg_class join pg_namespace n on n.oid = relnamespace
  where relkind in ('r', 'v', 'm', 'f', 'p') and :'table_reads'::jsonb @> jsonb_build_array(jsonb_build_object('schema', nspname, 'name', relname))
) h

--: check_reads
-- Stops unless each function sees, where it runs, all the rows of its tables.
:stop (
  select format('the %s reads %s, %s', label, r.name, problem)
  from jsonb_to_recordset(:'table_reads') r (label text, home text, runs_at text, schema text, name text)
    left join jsonb_to_recordset(:'plan'::jsonb -> 'relations') p (site text, schema text, name text, view jsonb, sites text[], fragments jsonb)
      on p.site is null and (coalesce(p.schema, r.schema), p.name) = (r.schema, r.name) and (home = any (sites) or view notnull),
    lateral (
      select bool_or(site = runs_at) as present, count(*) filter (where not remote and (site, home) not in (:standbys)) as namesakes
      from jsonb_to_recordset(:'holders') h (site text, schema text, name text, remote bool) where (h.schema, h.name) = (r.schema, r.name)
    ) h,
    lateral (select case
      when present is not true then format('which site "%s" lacks; call it in a view at site "%s"', runs_at, home)
      when jsonb_array_length(fragments) > 1 then format('of which site "%s" has only a part; '
        'if that is enough, call it in a view at each site, and name the view in --sharded', runs_at)
      when runs_at <> all (sites) then format('which is another table at site "%s" than at site "%s"; '
        'call it in a view at the site that you mean, or if they are copies, add --replicated %s', runs_at, home, r.name)
      -- The plan knows only the tables that the query itself reads.
      when p.name is null and (namesakes > 1 or runs_at <> home and (runs_at, home) not in (:standbys))
        then 'which several sites have, and the plan does not say whether as copies or as parts; use planfront run'
    end) v (problem)
  where problem notnull
) p (message)

-- Describes this database for Planfront. It reads only the system catalogs and changes nothing.
-- The output holds pg_stats' common values and histograms, which are real data.
select '{"planfront_catalog": 1, "backslash": ' || to_jsonb(chr(92))::text || ', "database": ' || replace((
  with recursive relations as (
    select c.oid, c.relkind, c.relispartition, c.relrowsecurity, c.reltuples, c.reloptions, nspname, relname,
           has_schema_privilege(n.oid, 'usage') and has_any_column_privilege(c.oid, 'select') as readable
    from pg_class c join pg_namespace n on n.oid = relnamespace
    where relkind in ('r', 'p', 'm', 'v', 'f') and nspname !~ '^(pg_|information_schema$|planfront_)'
  ), family (head, member) as (
    select oid, oid from relations
    union select head, inhrelid from family join pg_inherits on inhparent = member
  ), wholes as (
    -- A scan returns the rows of partitions and of inheritance children. Keys bind only the former.
    select head, bool_or(m.relkind = 'f') as remote,
           not bool_or(m.relkind = 'f' or member <> head and not m.relispartition) as bound,
           sum(case when m.relkind in ('p', 'v') then null when m.reltuples >= 0 then m.reltuples::float8
                    else nullif(pg_stat_get_live_tuples(member), 0) end) as row_count,
           count(*) > 1 as has_children
    from family join pg_class m on m.oid = member group by head
  ), base_types (declared, base, modifier) as (
    select oid, oid, -1 from pg_type where typtype <> 'd'
    union select oid, base, greatest(typtypmod, modifier) from base_types join pg_type on typbasetype = declared
  ), columns as (
    select attrelid, jsonb_agg(jsonb_strip_nulls(jsonb_build_object(
             'name', a.attname, 'type', format_type(base, greatest(atttypmod, modifier)), 'category', t.typcategory,
             'collation', (select nullif(collname, 'default') from pg_collation where oid = attcollation),
             'not_null', a.attnotnull and not remote and not exists (
               select from pg_constraint where conrelid = attrelid and contype = 'n' and conkey[1] = attnum and not convalidated
             ) and (not has_children or not exists (
               select from family f join pg_attribute o on o.attrelid = f.member
               where f.head = a.attrelid and o.attname = a.attname and not o.attnotnull)),
             'statistics', (
               select jsonb_build_object(
                 'null_fraction', null_frac, 'width', avg_width, 'distinct', n_distinct, 'common', most_common_vals::text::text[],
                 'fractions', most_common_freqs, 'histogram', histogram_bounds::text::text[])
               from pg_stats s
               where s.schemaname = r.nspname and s.tablename = r.relname and s.attname = a.attname and s.inherited = has_children)
           )) order by attnum) as list
    from relations r join wholes on head = r.oid join pg_attribute a on attrelid = r.oid
    join base_types on declared = atttypid join pg_type t on t.oid = base
    where attnum > 0 and not attisdropped group by attrelid
  ), indexes as (
    -- An expression, or another collation than the column's, ends the columns that a plain comparison can use.
    select indexrelid, indrelid, i.relname, amname, indisprimary,
           array_agg(attname order by k) filter (where usable) as names,
           indisunique and indimmediate and bound and amname = 'btree' and bool_and(usable and opcdefault) and not exists (
             select from pg_partition_tree(indexrelid) join pg_index part on part.indexrelid = relid where not part.indimmediate
           ) as is_key
    from pg_index x join wholes on head = indrelid join pg_class i on i.oid = indexrelid join pg_am m on m.oid = relam,
    lateral (select k, attname, opcdefault, bool_and(attname is not null and indcollation[k] = attcollation) over (order by k) as usable
             from generate_series(0, indnkeyatts - 1) k join pg_opclass o on o.oid = indclass[k]
             left join pg_attribute on attrelid = indrelid and attnum = indkey[k]) keys
    where indisvalid and indpred is null and amname in ('btree', 'hash')
    group by indexrelid, indrelid, i.relname, amname, indisprimary, indisunique, indimmediate, bound
    having bool_or(usable)
  ), index_lists as (
    select indrelid, jsonb_agg(jsonb_build_object(
             'name', relname, 'method', amname, 'columns', names, 'key', is_key, 'primary', is_key and indisprimary) order by relname) as list
    from indexes group by indrelid
  ), foreign_keys as (
    select conrelid, jsonb_agg(jsonb_build_object(
             'columns', array(select attname from unnest(conkey) with ordinality u (n, i)
                              join pg_attribute on attrelid = conrelid and attnum = n order by i),
             'parent', jsonb_build_object('schema', p.nspname, 'name', p.relname),
             'parent_columns', array(select attname from unnest(confkey) with ordinality u (n, i)
                                     join pg_attribute on attrelid = confrelid and attnum = n order by i)) order by conname) as list
    from pg_constraint k join wholes on head = conrelid join relations p on p.oid = confrelid
    where contype = 'f' and convalidated and not condeferrable and bound and not p.relrowsecurity
      and conindid in (select indexrelid from indexes where is_key)
      -- A reference to a partitioned table is also listed once for each of its partitions.
      and not exists (select from pg_constraint whole where whole.oid = k.conparentid and whole.confrelid <> k.confrelid)
      and not exists (select from family f join pg_trigger on tgrelid = f.member
                      where f.head in (k.conrelid, k.confrelid) and tgisinternal and tgenabled not in ('O', 'A'))
    group by conrelid
  ), partitions as (
    select inhparent, jsonb_agg(jsonb_build_object(
             'schema', nspname, 'name', relname, 'bound', (select pg_get_expr(relpartbound, oid) from pg_class where oid = inhrelid),
             'condition', pg_get_partition_constraintdef(inhrelid)) order by relname) as list
    from pg_inherits join relations on oid = inhrelid where relispartition group by inhparent
  ), sealed as (
    -- These views cannot be replaced by their queries: they grant or hide rows, or call what other sites may lack.
    select ev_class as oid from pg_rewrite w join pg_depend d on classid = 'pg_rewrite'::regclass and objid = w.oid
    left join relations used on refclassid = 'pg_class'::regclass and used.oid = refobjid
    where refobjid <> ev_class and (refclassid in ('pg_proc'::regclass, 'pg_operator'::regclass)
      or refclassid = 'pg_class'::regclass and (used.oid is null or not used.readable or used.relrowsecurity))
    union select oid from relations where reloptions::text ~ 'security_barrier=(t|on|y|1)'
  )
  select jsonb_build_object(
    'name', current_database(), 'search_path', settings.search_path,
    'collation', (select coalesce(to_jsonb(d) ->> 'datlocale', to_jsonb(d) ->> 'daticulocale', datcollate::text)
                  from pg_database d where datname = current_database()),
    'relations', coalesce(jsonb_agg(jsonb_strip_nulls(jsonb_build_object(
      'schema', nspname, 'name', relname, 'readable', readable, 'foreign', relkind = 'f', 'remote', remote, 'rows', row_count,
      'view', case when relkind = 'v' and r.oid not in (select oid from sealed) then pg_get_viewdef(r.oid) end,
      'partition_key', (select jsonb_build_object(
         'definition', pg_get_partkeydef(partrelid),
         'categories', array(select case when opcdefault then typcategory::text else '' end from generate_series(0, partnatts - 1) k
                             join pg_opclass o on o.oid = partclass[k] join pg_type t on t.oid = opcintype order by k),
         'columns', array(select attname from pg_attribute where attrelid = partrelid and attnum = any (partattrs)))
         from pg_partitioned_table where partrelid = r.oid),
      'partitions', p.list, 'columns', c.list, 'indexes', i.list, 'foreign_keys', f.list
    )) order by nspname, relname), '[]'))
  from relations r join wholes on head = r.oid
  left join columns c on attrelid = r.oid left join index_lists i on indrelid = r.oid
  left join foreign_keys f on conrelid = r.oid left join partitions p on inhparent = r.oid
  where not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = r.oid and deptype = 'e')
)::text, chr(127), chr(92) || 'u007f') || '}' as planfront
from (
  -- For this statement alone, names get their schemas and values a form that does not depend on the session.
  select search_path, set_config('search_path', 'pg_catalog', true), set_config('datestyle', 'ISO', true),
         set_config('intervalstyle', 'postgres', true), set_config('timezone', 'UTC', true)
  from (select current_schemas(false) as search_path offset 0) before
  offset 0
) settings;

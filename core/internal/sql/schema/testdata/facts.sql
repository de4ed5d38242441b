-- What holds for a plain scan of each table, according to PostgreSQL's own catalogs,
-- and whether a dump is sure to show it.
with recursive tables as (
  select c.*, case nspname when 'public' then '' else nspname || '.' end || relname as name
  from pg_class c join pg_namespace n on n.oid = relnamespace
  where relkind in ('r', 'p', 'f', 'm') and nspname not in ('pg_catalog', 'information_schema')
), family (head, member) as (
  select oid, oid from tables
  union select head, inhrelid from family join pg_inherits on inhparent = member
), base_types (declared, base) as (
  select oid, oid from pg_type where typtype <> 'd'
  union select oid, base from base_types join pg_type on typbasetype = declared
), columns as (
  select a.*, typname,
         case when typname in ('int2', 'int4') then 'int8' when typname = 'varchar' then 'text' else typname end as equality
  from pg_attribute a join tables t on t.oid = attrelid join base_types on declared = atttypid join pg_type y on y.oid = base
  where attnum > 0 and not attisdropped
), bound as (
  -- Keys and foreign keys bind the rows of partitions, but not those of inheritance children or foreign tables.
  select * from tables t
  where not exists (select from family join tables m on m.oid = member
                    where head = t.oid and (m.relkind = 'f' or member <> head and not m.relispartition))
), keys as (
  select indexrelid, t.name, string_agg(distinct attname::text, ', ' order by attname::text) as columns
  from pg_index join bound t on t.oid = indrelid
  cross join generate_series(0, indnkeyatts - 1) i
  left join columns on attrelid = indrelid and attnum = indkey[i]
  join pg_opclass o on o.oid = indclass[i]
  where indisunique and indisvalid and indimmediate and indpred is null
  group by 1, 2
  having bool_and(attname is not null and opcdefault and indcollation[i] = attcollation)
)
select format('table %s (%s)', name, string_agg(attname || ' ' || typname, ', ' order by attnum)), true
from tables t left join columns on attrelid = t.oid
group by name
union
select format('not null %s (%s)', name, string_agg(attname, ', ' order by attnum)),
       not bool_or(t.oid in (select unnest(array[head, member]) from family join tables m on m.oid = member
                             where member <> head and not m.relispartition))
from tables t join columns c on attrelid = t.oid
where not exists (select from family join tables m on m.oid = member join columns o on o.attrelid = member
                  where head = t.oid and o.attname = c.attname and (not o.attnotnull or m.relkind = 'f' or exists (
                    select from pg_constraint where conrelid = member and contype = 'n' and conkey[1] = o.attnum and not convalidated)))
group by name
union
select format('key %s (%s)', name, columns), true from keys
union
select format('foreign key %s (%s) -> %s (%s)', t.name, string_agg(c.attname, ', ' order by i), p.name, string_agg(r.attname, ', ' order by i)), true
from pg_constraint k join bound t on t.oid = conrelid join bound p on p.oid = confrelid
cross join generate_subscripts(conkey, 1) i
join columns c on c.attrelid = conrelid and c.attnum = conkey[i]
join columns r on r.attrelid = confrelid and r.attnum = confkey[i]
where contype = 'f' and convalidated and not condeferrable and not p.relrowsecurity
  and conindid in (select indexrelid from keys)
  -- A reference to a partitioned table is also listed once for each of its partitions.
  and not exists (select from pg_constraint whole where whole.oid = k.conparentid and whole.confrelid <> k.confrelid)
group by k.oid, t.name, p.name
having bool_and(c.equality = r.equality)

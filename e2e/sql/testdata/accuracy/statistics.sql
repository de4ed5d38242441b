-- PostgreSQL's statistics as the "tables" of a scenario.
select json_strip_nulls(json_agg(json_build_object('name', relname, 'rows', reltuples, 'columns', (
  select json_agg(json_build_object(
    'name', attname,
    'distinct', case when n_distinct < 0 then round(-n_distinct * reltuples) else n_distinct end,
    'null_fraction', null_frac,
    'common_values', (
      select json_agg(json_build_object('value', v, 'fraction', f)) from unnest(most_common_vals::text::text[], most_common_freqs) u (v, f)
    ),
    'histogram', histogram_bounds::text::text[]
  )) from pg_stats where schemaname = 'public' and tablename = relname
))))
from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace

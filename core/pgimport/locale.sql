(select l from (
   select datlocprovider as provider, datcollate as collate, datctype as ctype, name, daticurules as rules,
          case when same then collname end as collation, coalesce(pg_collation_actual_version(oid), datcollversion) as version
   from coalesce(datlocale, daticulocale) name left join lateral (
     -- Failing the locale's own collation, any other of its library tells the library's version.
     select oid, collname, translate(lower(collname), '-_', '') = translate(lower(coalesce(name || 'xicu', datcollate)), '-_', '') as same
     from pg_collation where collnamespace = 11 and collprovider = coalesce(datlocprovider, 'c') and collencoding in (-1, encoding)
     order by 3 desc, collname !~ '^(und-|[a-z]+_[A-Z])', 1 limit 1) c on true) l)

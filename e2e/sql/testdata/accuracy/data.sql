-- Skewed values with NULLs. No table has more rows than ANALYZE samples, so the statistics are the same on every run.
select setseed(0.5);
create function skewed(most int, skew float8) returns int language sql as 'select 1 + floor(most * random() ^ skew)::int';
create function word() returns text language sql as
  $$select (array['al','be','cor','da','el','fin','gu','ha','is','jo','ka','lu'])[skewed(12, 1.5)]$$;
insert into region select i, 'region ' || i from generate_series(1, 20) i;
insert into buyer
select i, case when random() > 0.1 then skewed(20, 2) end, word() || word() || word() || word(),
  case when random() > 0.3 then 17 + skewed(35, 1) + skewed(35, 2) end, date '2024-12-31' - skewed(3000, 2), random() < 0.05
from generate_series(1, 5000) i;
insert into product select i, word(), exp(7 * random()) from generate_series(1, 1000) i;
insert into offer select p, 1 + (p + 5 * k) % 20, skewed(500, 3) from generate_series(1, 1000) p, generate_series(0, 3) k;
insert into purchase
select i, case when random() > 0.15 then skewed(4000, 2) end, p, 1 + (p + 5 * skewed(4, 1)) % 20, skewed(30, 4),
  timestamp '2022-01-01' + random() * interval '1095 days', case when random() < 0.4 then word() || ' ' || word() || ' ' || word() end
from (select i, skewed(1000, 3) p from generate_series(1, 25000) i) chosen;
analyze;

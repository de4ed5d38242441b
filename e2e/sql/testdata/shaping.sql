-- group-by-a-key-selects-its-columns
select s.id, s.name, s.rent, count(c.id) from shop s left join clerk c on c.shop_id = s.id group by s.id;
-- group-by-alias-and-position
select wage % 2 as parity, upper(name), count(*) from clerk group by parity, 2;
-- group-by-a-constant-over-no-rows
select 'x' as k, count(*) from sale group by 1;
-- having-without-aggregates
select 1 from sale having true;
-- filter-above-rollup
select * from (select shop_id, wage, grouping(shop_id, wage) g, count(*) from clerk group by rollup (shop_id, wage)) r where shop_id is null;
-- repeated-grouping-sets
select shop_id, count(*) from clerk group by grouping sets ((shop_id), (shop_id), (), ());
-- ordered-aggregates
select shop_id, string_agg(name, ',' order by id desc), percentile_cont(0.5) within group (order by wage), count(*) filter (where wage > 1) from clerk group by 1;
-- filter-above-a-window
select * from (select id, shop_id, wage, rank() over (partition by shop_id order by wage) r from clerk) w where wage > 1 and shop_id < 3;
-- named-windows-over-aggregates
select shop_id, sum(count(*)) over w, lag(shop_id) over w from clerk group by 1 window w as (order by shop_id);
-- distinct-on ordered
select distinct on (shop_id) shop_id, id from clerk order by shop_id desc, wage nulls first, id;
-- filter-above-distinct-on
select * from (select distinct on (shop_id) shop_id, wage from clerk order by shop_id, wage) d where wage > 1;
-- order-by-prefers-the-output-name ordered
select -id as wage, wage as id from clerk order by wage;
-- order-by-a-hidden-subquery ordered
select name from clerk c order by (select count(*) from sale x where x.clerk_id = c.id) desc, id;
-- order-of-a-derived-table ordered
select id, name from (select c.id, s.name from clerk c join shop s on s.id = c.shop_id order by c.id desc) d limit 3;
-- with-ties
select shop_id from clerk order by shop_id fetch first 1 row with ties;
-- set-operations-keep-their-precedence
select wage from clerk except all select qty from sale intersect select qty from stock union all select null;
-- union-widens-types ordered
select id, 'a' from shop union select price, name from item order by 1, 2;
-- filter-above-except
select * from (select wage from clerk except select qty from sale) e where wage is null or wage > 2;
-- cte-used-twice
with t as (select clerk_id, sum(qty) q from sale group by 1) select a.clerk_id, b.clerk_id from t a join t b on a.q < b.q where a.clerk_id > 1;
-- cte-hides-a-table
with shop as (select id + 1 as id from shop) select * from shop join public.shop s using (id);
-- volatile-cte-runs-once
with r as (select random() x from shop) select count(*) from r a join r b using (x);
-- volatile-column-is-computed-once
select count(*) from (select random() x from shop) r where x = x;
-- recursion
with recursive up (id, boss, depth) as (
  select id, boss_id, 0 from clerk union all select u.id, c.boss_id, depth + 1 from up u join clerk c on c.id = u.boss where depth < 3
) select * from up where depth > 0;
-- set-returning-function-in-the-select-list
select id from (select id, generate_series(1, wage) g from clerk) d;
-- values ordered
values (2, 'b'), (1, null) order by 1;
-- no-columns
select from shop;
-- repeated-column-names
select s.id, c.id, s.id, 1, count(*) over () from shop s join clerk c on c.shop_id = s.id;

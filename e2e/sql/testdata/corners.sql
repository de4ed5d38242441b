-- correlated-union-under-any
select id from clerk c where wage = any (select qty from sale x where x.clerk_id = c.id union select weight from item i where i.id = c.id);
-- outer-aggregate-inside-having-subquery
select shop_id, count(*) from clerk c group by shop_id having count(*) > (select count(*) from item i where i.shop_id = c.shop_id and i.weight < sum(c.wage));
-- aggregate-belongs-to-the-outer-query
select (select max(c.wage)) from clerk c;
-- outer-aggregate-under-a-limit
select shop_id, (select sum(c.wage + 0) from shop s limit 1) from clerk c group by 1;
-- exists-ignores-its-select-list
select id from shop s where exists (select 1/0 from clerk c where c.shop_id = s.id);
-- exists-over-a-set-returning-function
select id from shop s where exists (select generate_series(1, c.wage - 3) from clerk c where c.shop_id = s.id);
-- empty-grouping-in-a-subquery
select id, (select count(*) from clerk c where c.shop_id = s.id group by ()) from shop s;
-- grouped-count-of-no-rows-is-null
select id from shop s where (select count(*) from clerk c where c.shop_id = s.id group by c.shop_id) is null;
-- other-aggregates-of-no-rows
select id, (select array_agg(c.id order by c.id) from clerk c where c.shop_id = s.id), (select json_agg(c.id order by c.id)::text from clerk c where c.shop_id = s.id), (select regr_count(wage, id) from clerk c where c.shop_id = s.id) from shop s;
-- hypothetical-rank-of-no-rows
select id, (select rank(2) within group (order by wage) from clerk c where c.shop_id = s.id) from shop s;
-- padded-whole-row
select s.id from shop s left join clerk c on c.shop_id = s.id where c is null;
-- row-comparison-passes-nulls
select s.id from shop s left join clerk c on c.shop_id = s.id where (c.id, s.id) <> (1, 1);
-- array-constructor-passes-nulls
select s.id from shop s left join clerk c on c.shop_id = s.id where array[c.id] || 1 <> '{}';
-- all-over-an-empty-array
select s.id from shop s left join clerk c on c.shop_id = s.id where c.id <> all ('{}'::int[]);
-- not-in-over-no-rows-passes-nulls
select s.id from shop s left join clerk c on c.shop_id = s.id where c.id not in (select qty from sale where qty > 100);
-- in-list-passes-nulls
select s.id from shop s left join clerk c on c.shop_id = s.id where s.id in (c.id, 4);
-- not-between-passes-nulls
select s.id from shop s left join clerk c on c.shop_id = s.id where s.id not between c.wage and 2;
-- functions-that-pass-nulls
select s.id from shop s left join clerk c on c.shop_id = s.id where concat(c.name, 'x') = 'x' and format('%s', c.id) = '' and num_nulls(c.id) = 1 and to_jsonb(row(c.id)) is not null;
-- array-concatenation-passes-nulls
select s.id from shop s left join (select shop_id, array[id] a from clerk) c on c.shop_id = s.id where c.a || 1 = '{1}' or array_append(c.a, 2) = '{2}';
-- overlaps-passes-nulls
select s.id from shop s left join clerk c on c.shop_id = s.id where (c.hired, c.hired) overlaps (date '2024-01-01', date '2024-03-01') is not false;
-- negated-and-passes-nulls
select s.id from shop s left join clerk c on c.shop_id = s.id where not (c.wage > 1 and s.id < 3);
-- half-nullable-foreign-key
select d.shop_id from delivery d left join stock k on k.shop_id = d.shop_id and k.item_id = d.item_id where k.qty is null;
-- foreign-key-of-a-padded-table
select i.id, s.id from sale x left join item i on i.id = x.item_id left join shop s on s.id = i.shop_id;
-- foreign-key-to-a-sample
select i.id, s.id from item i left join shop s tablesample system (0) on s.id = i.shop_id;
-- foreign-key-under-rollup
select r.shop_id, s.id from (select shop_id from item group by rollup (shop_id)) r left join shop s on s.id = r.shop_id;
-- grouping-sets-are-no-key
select count(*) from sale x left join (select badge from clerk group by grouping sets ((badge), (badge))) c on c.badge = x.qty;
-- unique-column-repeats-null
select count(*) from sale x left join clerk c on c.badge is not distinct from x.qty;
-- set-returning-function-undoes-a-key
select count(*) from sale x left join (select id, generate_series(1, 2) from shop) s on s.id = x.qty;
-- scalar-subquery-keeps-the-order ordered
select c.id, (select name from shop s where s.id = c.shop_id) from (select * from clerk order by id desc) c;
-- aggregate-over-an-ordered-join
select string_agg(c.id::text, ',') from (select c.id from clerk c join shop s on s.id = c.shop_id order by c.id desc) c;
-- ordered-array-with-a-semijoin
select array(select c.id from clerk c where exists (select from sale x where x.clerk_id = c.id) order by c.id desc);
-- limit-null
select id from shop s where id in (select shop_id from clerk c where c.wage > 1 limit null);
-- correlated-limit
select id, (select c.id from clerk c where c.shop_id = s.id order by wage, id limit s.id / s.id) from shop s;
-- correlated-offset
select * from shop s, lateral (select id from clerk c order by id limit s.id offset s.id) l;
-- correlated-recursion
select s.id, (with recursive r(n) as (select s.id union all select n + 1 from r where n < 5) select sum(n) from r) from shop s;
-- correlated-materialized-cte
select s.id, (with m as materialized (select * from clerk c where c.shop_id = s.id) select count(*) from m a, m b) from shop s;
-- operator-precedence
select name collate "POSIX" < 'b', name similar to 'a%' , name ~* 'A', trim(both 'a' from name), position('a' in name), overlay(name placing 'x' from 1), - - id, id::text::int, 2 ^ -id, (id + 1) * 2, id - (id - 1), not id = 1 is null from shop;
-- subscripts-and-times
select hired at time zone 'utc', hired + interval '1' day, extract(epoch from hired), current_date - hired > 0, (array[1,2,3])[wage], (array[1,2,3])[1:wage], (row(id, name)).f1 from clerk;
-- row-in-under-or
select id from shop where (id, name) in (select shop_id, name from clerk) or (id, 1) in (values (4, 1));
-- correlated-except-without-columns
select id from shop s where not exists (select from clerk c where c.shop_id = s.id except select from sale);
-- lateral-with-having
select s.id, l.* from shop s left join lateral (select count(*) n, s.name from clerk c where c.shop_id = s.id having count(*) > 1) l on true;
-- window-inside-in
select id from shop s where 1 in (select row_number() over (order by id) from clerk c where c.shop_id = s.id);
-- division-inside-exists
select x.qty from sale x where x.qty <> 0 and exists (select from clerk c where c.wage = 6 / x.qty);
-- division-in-a-join-condition
select c.id from clerk c join (select * from sale where qty <> 0) x on c.wage = 6 / x.qty;
-- division-in-a-subquery-under-case
select id, case when wage <> 0 then (select count(*) from sale x where x.qty = 6 / c.wage) end from clerk c;
-- subquery-that-coalesce-never-runs
select id, coalesce(name, (select name from clerk)) from shop;
-- scalar-subquery-under-is-not-true
select s.id from shop s where s.id = (select c.shop_id from clerk c where c.badge = s.id) is not true;
-- untyped-columns-into-a-union
select * from (select null as a, 'x' as b from shop) d union all select 'y', name from shop;
-- unused-volatile-column
select count(*) from (select distinct from_id from (select shop_id from_id, random() from clerk) r) d;
-- subquery-in-a-full-join
select s.*, c.* from shop s full join clerk c on c.shop_id = s.id and exists (select from sale x where x.clerk_id = c.id);
-- window-frames
select sum(wage) over (order by id rows between 1 preceding and 1 following exclude current row), ntile(2) over (order by id), nth_value(name, 2) over (order by id) from clerk;
-- subqueries-in-a-recursive-step
with recursive t(n) as (values (1) union all select n + 1 from t where n < 4 and exists (select from shop s where s.id = t.n) and n > (select count(*) from clerk c where c.id < t.n)) select * from t;
-- endless-recursion-under-a-limit
with recursive t(n) as (values (1) union all select n + 1 from t) select n from t limit 3;
-- not-in-inside-a-recursive-step
with recursive t(n) as (select 1 union select t.n + 1 from t where n < 5 and t.n not in (select qty + 2 from sale where qty < t.n)) select * from t;
-- count-inside-a-recursive-step
with recursive t(n) as (select 1 union select t.n + 1 from t where n < 5 and n >= (select count(*) from clerk c where c.wage < t.n)) select * from t;
-- system-columns
select ctid is not null, tableoid::regclass from shop;
-- whole-row-inside-exists
select s.id from shop s where exists (select from clerk c where c.shop_id = s.id and row_to_json(s)::text <> c.name and s is not null);
-- correlation-on-a-whole-row
select id, (select count(*) from clerk c where c::text < s::text) from shop s;

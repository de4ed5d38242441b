-- overflow-on-rows-that-the-join-drops
select s.name, sum(c.n * c.n) from shop s join claim c on c.shop_id = s.id group by 1;
-- key-that-fails
select s.name, substr('abc', 1, c.n), count(*) from shop s join claim c on c.shop_id = s.id group by 1, 2;
-- sum-of-floats
select s.name, sum(c.ratio) from shop s left join claim c on c.shop_id = s.id group by 1;
-- having-stays-above-the-join
select s.id from shop s join claim c on c.shop_id = s.id group by s.id having 12 / max(c.n) > 1;
-- projection-waits-for-the-join +pull-up-projection
select s.name, c.v from shop s join (select shop_id, n + 1 as v from claim) c on c.shop_id = s.id;
-- projection-that-cannot-fail-stays -pull-up-projection
select s.name, c.v from shop s join (select shop_id, tiny + 1 as v from claim) c on c.shop_id = s.id;
-- projection-waits-for-its-guard +pull-up-projection
select sum(v) filter (where shop_id < 90) from (select shop_id, n + 1 as v from claim) c;
-- foreign-key-keeps-the-outer-join -outer-to-inner
select c.id from claim c left join claim p on p.id = c.parent_id where coalesce(12 / p.n, 1) > 0;
-- subquery-that-may-overflow -unnest-scalar
select s.id, (select count(*) from claim c where c.shop_id = s.id and c.n + 1 > 2) from shop s;
-- aggregate-sees-only-matching-rows flat
select s.id, (select sum(c.n * c.n) from claim c where c.shop_id = s.id), (select sum(c.ratio) from claim c where c.shop_id = s.id) from shop s;
-- aggregate-for-some-outer-rows -unnest-scalar
select p.id, case when p.shop_id < 90 then (select sum(c.n * c.n) from claim c where c.id = p.id) end from claim p;
-- aggregate-for-the-first-outer-rows -unnest-scalar
select p.id, (select sum(c.n * c.n) from claim c where c.id = p.id) from claim p order by p.id limit 2;
-- condition-on-a-subquery-value flat
select s.id from shop s where 12 / (select max(c.n) from claim c where c.shop_id = s.id) > 1;
-- subquery-whose-range-is-proven flat
select s.id, (select sum(c.tiny * 2 + c.n::bigint * c.n) from claim c where c.shop_id = s.id and c.day > date '2024-01-01' + interval '1' day) from shop s;
-- exists-is-a-join-in-postgresql-too flat
select s.id from shop s where not exists (select from clerk c where c.shop_id = s.id and c.wage + 1 > 2);
-- exists-in-having-is-no-join -unnest-exists
select shop_id from clerk k group by 1 having exists (select from claim c where c.shop_id = k.shop_id and 12 / c.n > count(k.id) and 12 / c.n > 0);
-- in-is-a-join-in-postgresql-too +unnest-in
select s.id from shop s where s.id in (select wage + 1 from clerk);
-- condition-enters-a-union +push-down
select * from (select wage from clerk union all select qty from stock) u where wage + 1 > 2;
-- leading-term-is-factored +factor-or
select c.id from clerk c, shop s where c.shop_id + 1 = s.id and c.wage = 1 or c.shop_id + 1 = s.id and s.city = 'a';
-- sortable-beside-hashable -aggregate-fragments
select tag, tx, count(*) from claim group by grouping sets ((tag), (tx));
-- ungroupable-columns-of-a-grouped-key
select id, fee, area::text, docs::text from claim group by id, tx;

-- aliases-and-order shared +join
select s.note, i.name from sale s join item i on i.id = s.item_id join shop h on h.id = i.shop_id where h.city = 'a' and s.qty > 0;
select x.paid, z.name from shop z, item y, sale x where 0 < x.qty and y.shop_id = z.id and 'a' = z.city and x.item_id = y.id;
-- other-filters shared +or
select s.note, i.name from sale s join item i on i.id = s.item_id where s.qty = 1;
select s.note, i.price from sale s join item i on i.id = s.item_id where i.name = 'a';
-- one-unfiltered shared -where
select s.note, i.name from sale s join item i on i.id = s.item_id where i.weight > 1;
select s.note, i.price from sale s join item i on i.id = s.item_id;
-- dashboard shared +group_by
select h.city, sum(s.qty), count(*), avg(s.qty) from sale s join item i on i.id = s.item_id join shop h on h.id = i.shop_id group by 1;
select s.paid, max(i.price), min(i.name) from sale s join item i on i.id = s.item_id join shop h on h.id = i.shop_id where s.qty between 1 and 3 group by 1;
select count(*), count(s.note), sum(i.price) from sale s join item i on i.id = s.item_id join shop h on h.id = i.shop_id where h.city = 'none';
select distinct h.city from sale s join item i on i.id = s.item_id join shop h on h.id = i.shop_id where s.paid;
-- grouped-then-joined shared +group_by
select i.name, sum(s.qty) from sale s join item i on i.id = s.item_id group by 1;
select c.name, count(*), max(c.wage) from sale s left join clerk c on c.id = s.item_id group by 1;
select count(*) from sale s where not exists (select from stock t where t.item_id = s.item_id and t.qty > 2);
-- parent-that-one-query-lacks shared +join_shop
select h.city, i.name, s.note from sale s join item i on i.id = s.item_id join shop h on h.id = i.shop_id where s.qty = 1;
select s.paid, i.name from sale s join item i on i.id = s.item_id where s.qty = 1;
-- parent-that-may-be-missing shared
select h.city, c.name, s.note from sale s join clerk c on c.id = s.clerk_id join shop h on h.id = c.shop_id where s.qty = 1;
select s.paid, c.name from sale s join clerk c on c.id = s.clerk_id where s.qty = 1;
-- rollup-and-distinct-counts shared +group_by
select paid, note, grouping(paid, note), sum(qty) from sale group by rollup (paid, note);
select paid, count(distinct note), count(*) filter (where qty > 1) from sale where qty <> 2 group by 1;
-- computed-keys shared +extract
select extract(month from due), count(*) from delivery group by 1;
select extract(month from due) as month, count(item_id) from delivery where shop_id > 1 group by 1 order by 1 /* ordered */;
-- no-groups-from-no-rows
select 'all' as label, count(*) from sale where qty > 99 group by 1;
select count(distinct 1), max(qty) from sale where qty > 99;
select count(*) from sale where qty > 99;
-- self-join shared +join
select e.name, b.name from clerk e join clerk b on b.id = e.boss_id where b.wage > 1 and e.hired is not null;
select boss.name, worker.wage from clerk boss, clerk worker where worker.boss_id = boss.id and boss.wage > 1 and worker.hired is not null;
select worker.name from clerk boss, clerk worker where worker.boss_id = boss.id and worker.wage > 1 and boss.hired is not null;
-- symmetric-self-join shared
select a.qty, b.note from sale a join sale b on a.item_id = b.item_id where a.qty = 1 and b.note = 'a';
select b.qty, a.paid from sale a join sale b on b.item_id = a.item_id where b.qty = 1 and a.note = 'a';
-- twice-in-one-query shared
select s.qty from sale s join item i on i.id = s.item_id where s.note = 'a' union all select i.weight from item i join sale s on i.id = s.item_id where s.note = 'b';
select s.qty from sale s join item i on i.id = s.item_id where s.note = 'ab';
-- duplicate-rows shared
select 1 from sale s join delivery d on d.item_id = s.item_id where s.note = 'a';
select from sale s join delivery d on d.item_id = s.item_id where s.note = 'a';
-- left-join shared +left_join
select s.note, c.name from sale s left join clerk c on c.id = s.clerk_id and c.wage > 1 where s.qty = 1;
select s.note, c.id from clerk c right join sale s on c.id = s.clerk_id and 1 < c.wage where s.qty = 1 and c.id is null;
-- left-joins-with-other-conditions shared -join
select s.note, c.name from sale s left join clerk c on c.id = s.clerk_id and c.wage > 1 where s.qty = 1;
select s.note, c.name from sale s left join clerk c on c.id = s.clerk_id and c.wage > 2 where s.qty = 1;
select s.note, c.name from sale s join clerk c on c.id = s.clerk_id and c.wage > 1 where s.qty = 1;
-- optional-side shared
select h.id, s.note from shop h left join (sale s join item i on i.id = s.item_id and s.qty = 1) on i.shop_id = h.id;
select s.note from sale s join item i on i.id = s.item_id where s.qty = 2;
-- full-join shared +full_join
select s.note, count(*) from sale s full join item i on i.id = s.item_id group by 1;
select t.note, count(*) from sale t full join item j on t.item_id = j.id group by 1 having count(*) > 1;
-- not-in shared +not_in
select note from sale where qty = 1 and clerk_id not in (select boss_id from clerk where wage > 2);
select paid from sale where qty = 2 and clerk_id not in (select boss_id from clerk where wage > 2);
-- correlated shared
select h.id, (select s.note from sale s join item i on i.id = s.item_id where i.shop_id > h.id and s.qty = 1 order by 1 limit 1) from shop h;
select h.id from shop h where h.id < all (select i.weight + h.id from sale s join item i on i.id = s.item_id where s.qty = 1);
-- same-subquery shared +stddev
select i.name, d.spread from item i join (select s.item_id, stddev(c.wage) as spread from sale s join clerk c on c.id = s.clerk_id group by 1) d on d.item_id = i.id;
select max(x) from (select stddev(k.wage) as x, t.item_id from clerk k, sale t where t.clerk_id = k.id group by 2) y;
-- same-window shared +rank
select note from (select note, rank() over (partition by item_id order by qty) from sale) r where rank = 1;
select note, r from (select note, rank() over (partition by item_id order by qty) as r from sale) x where r = 2;
-- other-frames
select sum(r), stddev(r) from (select sum(wage) over (order by id rows 1 preceding) as r from clerk) x;
select sum(r), stddev(r) from (select sum(wage) over (order by id rows 2 preceding) as r from clerk) x;
select sum(r), stddev(r) from (select sum(wage) over (order by id rows 2 preceding exclude current row) as r from clerk) x;
select sum(r), stddev(r) from (select sum(wage) over (order by id desc rows 2 preceding) as r from clerk) x;
-- other-details-of-a-call
select shop_id, count(wage), array_agg(id order by id) from clerk group by 1;
select shop_id, count(distinct wage), array_agg(id order by id desc) from clerk group by 1;
-- other-details-of-a-condition shared
select s.note, i.name from sale s join item i on i.id = s.item_id where s.qty between symmetric 2 and 1 and i.name::varchar(1) = 'a';
select s.note, i.name from sale s join item i on i.id = s.item_id where s.qty not between symmetric 2 and 1 and i.name::varchar(2) = 'a';
-- limit-is-not-offset
select sum(id), stddev(id) from (select id from clerk order by id limit 2) x;
select sum(id), stddev(id) from (select id from clerk order by id offset 2) x;
select (select sum(id) from (select id from clerk order by id limit 2) x), (select sum(id) from (select id from clerk order by id offset 2) x);
-- order-of-a-subquery shared
select array_agg(note) from (select note from sale where qty = 1 order by note desc) x;
select note from (select note from sale where qty = 1 order by note desc) x /* ordered */;
-- guarded-division shared -/
select s.note from sale s join item i on i.id = s.item_id where s.note = 'a' and s.qty in (1, 2, 3, 4, 5, 6, 7, 8) and i.weight / s.qty > 0;
select s.note from sale s join item i on i.id = s.item_id where s.note = 'a' and s.qty = 0;
select sum(i.weight / s.qty) from sale s join item i on i.id = s.item_id where s.note = 'a' and s.qty > 0;
-- costly-guard shared
select i.id from item i join stock t on t.item_id = i.id where lower(upper(lower(upper(t.qty::text)))) <> '0' and i.id / t.qty >= 0 and i.name > '';
select i.id from item i join stock t on t.item_id = i.id where i.name > '';
-- overflow shared +case_when
select paid, sum(qty * 1000000000) from sale where qty < 3 group by 1;
select paid, count(*) from sale where qty >= 3 group by 1;
-- overflow-in-a-filter shared -*_1000000000
select note from sale where qty < 3 and qty * 1000000000 > 0;
select note from sale where qty <= 2 and qty * 1000000000 > 0;
select note from sale where qty = 5;
-- volatile-condition apart
select count(*) from sale s join item i on i.id = s.item_id where random() < 2;
select count(*) from sale s join item i on i.id = s.item_id where random() < 2;
-- volatile-aggregate shared -random
select sum(floor(random())) from sale s join item i on i.id = s.item_id where s.qty = 1;
select sum(floor(random())) from sale s join item i on i.id = s.item_id where s.qty = 1;
-- sample apart
select count(*) from sale tablesample bernoulli (100);
select count(*) from sale tablesample bernoulli (100);
-- sets-in-the-select-list shared
select count(*) from (select generate_series(1, qty) from sale where note = 'a') x;
select count(*) from sale where note = 'a';
-- equal-but-not-identical shared
select count(*), sum(id) from lookalike where amount::text = '1.0';
select count(*), sum(id) from lookalike where amount::text = '1.00';
select count(*) from lookalike where amount = 1 group by amount;
-- joined-on-lookalikes shared
select a.amount::text, b.amount::text, a.span::text, b.span::text from lookalike a join lookalike b on a.amount = b.amount and a.span = b.span where a.note = 'a';
select b.amount::text, a.code, b.doc::text from lookalike a join lookalike b on a.amount = b.amount and a.span = b.span where a.note = 'a';
-- collations shared
select max(note collate "C"), min(note collate "POSIX") from sale where qty = 1;
select note collate "C" as n, count(*) from sale where qty = 1 group by 1 order by 1 /* ordered */;
-- whole-rows-and-system-columns apart
select s from sale s where qty = 1;
select ctid is null, qty from sale s where qty = 1;
-- names-that-clash shared +shared2_1
select shared_1.name, i.name, shared_1.id as xmin from shop shared_1 join item i on i.shop_id = shared_1.id join sale s on s.item_id = i.id where s.qty = 1;
with shared_2 as materialized (select h.name from shop h join item i on i.shop_id = h.id join sale s on s.item_id = i.id where s.qty = 1) select * from shared_2;
-- computed-system-name shared
select * from (select paid, stddev(qty) as xmin, 'label' as ctid from sale group by 1) x;
select * from (select paid, stddev(qty) as xmin, 'label' as ctid from sale group by 1) x;
-- literal-without-a-type
select 1 union all select x.one::int from (select distinct '1' as one, paid from sale) x;
select null, count(*) from sale group by paid union all select 1, 2;
select null, count(*) from sale group by paid union all select 1, 3;
-- views-and-quoted-names shared
create view dear as select * from archive."Price List" where price > 1; select d."from", s.qty from dear d join sale s on s.item_id = d."Item" where s.note = 'a';
select p."from" from archive."Price List" p join sale s on s.item_id = p."Item" where price > 1 and s.note = 'a';
-- nothing-in-common apart
select count(*) from sale;
select city from shop join clerk on clerk.shop_id = shop.id;

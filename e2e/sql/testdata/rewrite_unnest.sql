-- exists-on-a-key flat +unnest-exists +semi-to-inner
select s.qty from sale s where exists (select from item i where i.id = s.item_id and i.price > 2);
-- exists-on-half-a-key flat +unnest-exists -semi-to-inner
select s.qty from sale s where exists (select from stock k where k.item_id = s.item_id);
-- exists-under-or flat +unnest-exists
select c.id from clerk c where c.wage > 3 or not exists (select from sale s where s.clerk_id = c.id and s.paid);
-- exists-with-limit-and-groups flat
select c.id from clerk c where exists (select s.qty from sale s where s.clerk_id = c.id group by s.qty order by 1 limit 1);
-- exists-with-having flat
select c.id from clerk c where exists (select from sale s where s.clerk_id = c.id group by s.item_id having sum(s.qty) > c.wage);
-- not-exists-over-a-count flat
select c.id from clerk c where not exists (select count(*) from sale s where s.clerk_id = c.id having count(*) < 2);
-- exists-over-a-union flat
select c.id from clerk c where exists (select from sale s where s.clerk_id = c.id union all select from clerk b where b.boss_id = c.id);
-- exists-with-a-volatile-test -unnest-exists
select c.id from clerk c where exists (select from sale s where s.clerk_id = c.id and random() >= 0);
-- exists-three-levels-deep flat
select h.id from shop h where exists (select from clerk c where c.shop_id = h.id and not exists (
  select from sale s where s.clerk_id = c.id and exists (select from item i where i.id = s.item_id and i.shop_id <> h.id)));
-- division-of-relations flat
select c.id from clerk c where not exists (select from item i where i.id < 3 and not exists (
  select from sale s where s.item_id = i.id and s.clerk_id = c.id));
-- in-over-except flat
select c.id from clerk c where c.wage in (select s.qty from sale s where s.clerk_id = c.id except select k.qty from stock k where k.shop_id = c.shop_id);
-- in-over-an-aggregate flat
select c.id from clerk c where c.wage in (select count(*) from sale s where s.clerk_id = c.id);
-- not-in-over-an-aggregate flat
select c.id from clerk c where c.wage not in (select max(s.qty) from sale s where s.clerk_id = c.id);
-- all-as-a-value flat
select c.id, c.wage >= all (select s.qty from sale s where s.clerk_id = c.id) from clerk c;
-- not-any flat
select c.id from clerk c where not (c.wage < any (select s.qty from sale s where s.clerk_id = c.id));
-- not-all flat
select c.id from clerk c where not (c.wage <> all (select s.qty from sale s where s.clerk_id = c.id));
-- rows-compared-in-order flat
select c.id from clerk c where (c.wage, c.id) > all (select s.qty, s.item_id from sale s where s.clerk_id = c.boss_id);
-- like-all flat
select c.id from clerk c where c.name like all (select s.note || '%' from sale s where s.clerk_id = c.id);
-- operand-is-a-subquery flat
select c.id from clerk c where (select max(s.qty) from sale s where s.clerk_id = c.id) in (select k.qty from stock k where k.shop_id = c.shop_id);
-- scalar-by-key flat +unnest-scalar
select c.id, (select h.city || c.name from shop h where h.id = c.shop_id) from clerk c;
-- scalar-that-is-not-null-for-nulls flat
select c.id, (select coalesce(h.city, c.name) from shop h where h.id = c.shop_id) from clerk c;
-- scalar-without-a-key flat
select k.qty, (select i.price from item i where coalesce(i.id, 0) = k.item_id) from stock k;
-- scalar-without-a-key-under-case -unnest-scalar
select c.id, case when c.id < 0 then (select s.qty from sale s where s.clerk_id = c.id) end from clerk c;
-- scalar-with-order-and-limit flat
select c.id, (select s.qty from sale s where s.clerk_id = c.id order by s.qty desc nulls last limit 1) from clerk c;
-- scalar-with-offset flat
select c.id, (select s.qty from sale s where s.clerk_id < c.id order by s.qty limit 1 offset 2) from clerk c;
-- scalar-with-having flat
select c.id, (select count(*) + 1 from sale s where s.clerk_id = c.id having count(*) <> 1) from clerk c;
-- scalar-grouped-by-its-correlation flat
select c.id, (select count(*) from sale s where s.clerk_id = c.id group by s.clerk_id) from clerk c;
-- scalar-reads-the-outer-row-inside-an-aggregate flat
select c.id, (select sum(s.qty * c.wage) from sale s where s.clerk_id = c.id) from clerk c;
-- scalar-correlated-through-or flat
select c.id, (select count(*) from sale s where s.clerk_id = c.boss_id or c.boss_id is null) from clerk c;
-- scalar-ranks-by-a-decimal flat
select i.id, (select count(*) from item j where j.price > i.price) from item i;
-- scalar-inside-a-scalar flat
select h.id, (select sum((select count(*) from sale s where s.clerk_id = c.id and s.qty > h.id)) from clerk c where c.shop_id = h.id) from shop h;
-- scalar-over-two-outer-tables flat
select c.id, h.id from clerk c left join shop h on h.id = c.shop_id
where 1 > (select count(*) from sale s where s.clerk_id < c.id and s.qty is not distinct from h.id);
-- scalar-in-having flat
select c.shop_id, count(*) from clerk c group by c.shop_id having count(*) > (select count(*) from item i where i.shop_id = c.shop_id);
-- scalar-divides-only-for-matches flat
select c.id from clerk c where c.id = 0 and (select 10 / (count(*) - 1) from sale s where s.clerk_id = c.id) > 0;
-- scalar-keeps-a-sorted-input-sorted flat
select array_agg(d.id + (select count(*) from sale s where s.clerk_id = d.id)) from (select id from clerk order by id desc) d;
-- domain-from-a-limit flat
select d.id, (select count(*) from sale s where s.clerk_id > d.id) from (select id from clerk order by id limit 3) d;
-- on-reads-the-kept-side flat
select c.id, h.id from clerk c left join shop h on h.id = c.shop_id and exists (select from sale s where s.clerk_id = c.id);
-- on-reads-both-sides flat +join-to-lateral
select c.id, i.id from clerk c left join item i on i.shop_id = c.shop_id and exists (select from sale s where s.clerk_id = c.id and s.item_id = i.id);
-- lateral-top-n flat +unnest-lateral
select h.id, t.id from shop h left join lateral (select c.id from clerk c where c.shop_id = h.id order by c.wage desc, c.id limit 2) t on true;
-- lateral-aggregate-with-a-condition flat
select h.id, t.n, t.top from shop h left join lateral (select count(*) n, max(c.wage) + h.id top from clerk c where c.shop_id = h.id) t on t.n < 2;
-- lateral-window flat
select h.id, t.* from shop h, lateral (select c.id, rank() over (order by c.wage) from clerk c where c.shop_id = h.id) t;
-- lateral-distinct-on flat
select h.id, t.* from shop h, lateral (select distinct on (c.wage) c.wage, c.id from clerk c where c.shop_id <= h.id order by c.wage, c.id) t;
-- lateral-rollup -unnest-lateral
select h.id, t.* from shop h, lateral (select c.wage, count(*) from clerk c where c.shop_id = h.id group by rollup (c.wage)) t;
-- inside-a-recursion flat
with recursive up (id) as (select 1 union select c.id from up join clerk c on c.boss_id = up.id
  where exists (select from sale s where s.clerk_id = c.id and s.qty >= up.id)) select * from up;
-- row-against-one-row flat
select c.id, (c.wage, 1) = (select max(b.wage), count(*) from clerk b where b.boss_id = c.id), (c.id, 'a') < (select h.id, h.city from shop h where h.id = c.shop_id)
from clerk c;

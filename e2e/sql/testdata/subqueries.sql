-- exists-keeps-duplicates flat
select qty from sale x where exists (select from stock k where k.item_id = x.item_id);
-- not-in-with-nulls-on-both-sides flat
select id from clerk where wage not in (select qty from sale);
-- not-in-correlated flat
select id from clerk c where wage not in (select qty from sale x where x.clerk_id = c.id);
-- not-in-over-an-expression-of-not-null-columns flat
select id from shop where id not in (select nullif(shop_id, 2) from item);
-- not-in-over-a-padded-column flat
select id from item where id not in (select c.id from shop s left join clerk c on c.shop_id = s.id);
-- not-in-over-rows flat
select * from sale where (item_id, qty) not in (select item_id, qty from stock);
-- all-over-no-rows flat
select id from clerk c where wage > all (select qty from sale x where x.clerk_id = c.id);
-- in-as-a-value flat
select id, wage in (select qty from sale x where x.clerk_id = c.id) from clerk c;
-- count-of-no-rows flat
select id from shop s where (select count(*) from clerk c where c.shop_id = s.id) = 0;
-- expression-over-a-count flat
select id, (select coalesce(sum(qty), -1) + count(*) from sale x where x.clerk_id = c.id) from clerk c;
-- having-inside-a-scalar-subquery
select id, (select count(*) from clerk c where c.shop_id = s.id having count(*) < 2) from shop s;
-- aggregate-inside-exists
select id from shop s where exists (select max(wage) from clerk c where c.shop_id = s.id);
-- limit-zero-inside-exists
select id from shop s where not exists (select from clerk c where c.shop_id = s.id limit 0);
-- offset-inside-exists
select id from shop s where exists (select from clerk c where c.shop_id = s.id offset 1);
-- limit-inside-in
select id from clerk c where wage in (select qty from sale x where x.clerk_id <= c.id order by 1 limit 2);
-- correlation-two-levels-up flat
select id from shop s where exists (select from clerk c where c.wage > 0 and not exists (select from stock k where k.shop_id = s.id and k.qty = c.wage));
-- correlation-by-inequality flat
select id, (select sum(wage) from clerk o where o.wage < c.wage) from clerk c;
-- correlation-through-null
select id, (select count(*) from sale x where x.qty is not distinct from c.wage) from clerk c;
-- outer-aggregate-in-a-subquery
select shop_id, (select count(*) from sale x where x.qty < max(c.wage)) from clerk c group by shop_id;
-- subquery-in-on
select s.id, c.id from shop s left join clerk c on c.shop_id = s.id and exists (select from sale x where x.clerk_id = c.id and x.item_id <> s.id);
-- subquery-guarded-by-case
select id, case when id > 100 then (select c.id from clerk c where c.id > s.id - 200) end from shop s;
-- division-guarded-by-a-join
select 12 / d.wage from (select id, wage from clerk where wage <> 0) d join sale x on x.clerk_id = d.id;
-- array-subquery
select id, array(select c.id from clerk c where c.shop_id = s.id order by wage desc, id) from shop s;

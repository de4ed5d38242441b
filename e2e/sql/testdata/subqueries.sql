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
-- twelve-levels +unnest-deep
select id from clerk c0 where c0.id in (select c1.id from clerk c1 where c1.id > 0 and 0 <= (select count(*) from clerk c2 where c2.id = c1.id and exists (select from clerk c3 where c3.id = c2.id and c3.id in (select c4.id from clerk c4 where c4.id > 0 and 0 <= (select count(*) from clerk c5 where c5.id = c4.id and exists (select from clerk c6 where c6.id = c5.id and c6.id in (select c7.id from clerk c7 where c7.id > 0 and 0 <= (select count(*) from clerk c8 where c8.id = c7.id and exists (select from clerk c9 where c9.id = c8.id and c9.id in (select c10.id from clerk c10 where c10.id > 0 and 0 <= (select count(*) from clerk c11 where c11.id = c10.id and exists (select from clerk c12 where c12.id = c11.id and true))))))))))));

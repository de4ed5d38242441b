-- six-tables
select s.name, c.name, i.name, k.qty, d.due, x.note
from shop s join clerk c on c.shop_id = s.id join stock k on k.shop_id = s.id join item i on i.id = k.item_id
join delivery d on d.shop_id = k.shop_id and d.item_id = k.item_id join sale x on x.item_id = i.id;
-- using-merges-columns
select * from stock full join delivery using (shop_id, item_id) full join sale using (item_id);
-- using-across-types
select id, pg_typeof(id)::text from shop right join item using (id);
-- using-with-an-alias
select u.item_id, stock.qty from stock join sale using (item_id) as u;
-- natural-without-shared-columns
select * from shop natural join delivery;
-- join-with-an-alias
select j.* from (clerk c left join sale x on x.clerk_id = c.id) j (a, b) where j.a > 2;
-- left-inside-left-without-rejection
select s.id, c.id, x.qty from shop s left join clerk c on c.shop_id = s.id left join sale x on coalesce(c.id, 1) = x.clerk_id;
-- inner-inside-left
select s.id, c.id, x.qty from shop s left join (clerk c join sale x on x.clerk_id = c.id) on c.shop_id = s.id;
-- full-beside-inner
select s.id, c.id, i.id from (shop s full join clerk c on c.shop_id = s.id and c.wage > 1) join item i on i.weight is not distinct from c.wage;
-- full-on-false
select s.id, c.id from shop s full join clerk c on false;
-- expression-on-the-padded-side
select s.id, d.one, d.w from shop s left join (select shop_id, 1 as one, coalesce(wage, 7) as w from clerk) d on d.shop_id = s.id;
-- condition-on-three-tables
select count(*) from shop s, clerk c, item i where s.id + c.wage = i.weight;
-- lateral-top-two
select s.id, t.id from shop s left join lateral (select id from clerk c where c.shop_id = s.id order by wage, id limit 2) t on true;
-- lateral-without-from
select c.id, t.twice from clerk c, lateral (select c.wage * 2 as twice) t where t.twice > 2;
-- lateral-function
select c.id, g from clerk c left join generate_series(1, c.wage) g on g % 2 = 0;
-- same-table-name-in-two-levels
select shop.id from shop where exists (select from clerk shop2 join (select shop.id + 1 as id from shop) shop3 using (id) where shop2.shop_id = shop.id);
-- whole-rows
select s, c is null, row_to_json(s)::text from shop s left join clerk c on c.shop_id = s.id;
-- quoted-names
select p."Item", p."from" as "select ""x""" from archive."Price List" p join item on item.id = p."Item" where "from" <> 'it''s';
-- views
select * from staffing f left join unsold u on u.item_id = f.staff;
-- view-before-the-query
create view busy (clerk, total) as select clerk_id, sum(qty) from sale group by 1;
select name, total from clerk join busy on clerk = id where total = (select max(total) from busy);
drop view busy;

-- later-join-drops-padding inner +outer-to-inner
select c.id from clerk c left join sale s on s.clerk_id = c.id join item i on i.id = s.item_id;
-- full-loses-one-side +outer-to-inner
select c.id, s.qty from clerk c full join sale s on s.clerk_id = c.id where s.qty > 1;
-- full-loses-both-sides inner
select c.id, s.qty from clerk c full join sale s on s.clerk_id = c.id where s.qty > c.wage;
-- both-terms-of-or-drop-padding inner
select c.id from clerk c left join sale s on s.clerk_id = c.id where s.qty > 1 or s.paid;
-- one-term-of-or-keeps-padding -outer-to-inner
select c.id from clerk c left join sale s on s.clerk_id = c.id where s.qty > 1 or c.wage = 1;
-- in-drops-padding inner
select c.id from clerk c left join sale s on s.clerk_id = c.id where s.item_id in (select item_id from stock);
-- not-in-keeps-padding -outer-to-inner
select c.id, s.qty from clerk c left join sale s on s.clerk_id = c.id where s.item_id not in (select item_id from stock where qty > 99);
-- having-drops-padding inner
select s.item_id, count(*) from clerk c left join sale s on s.clerk_id = c.id group by s.item_id having s.item_id > 1;
-- foreign-key inner single
select i.id, h.city from item i left join shop h on h.id = i.shop_id;
-- foreign-keys-in-a-chain inner single
select k.qty, h.city from stock k left join item i on i.id = k.item_id left join shop h on h.id = i.shop_id;
-- composite-foreign-key inner single
select d.due, k.qty from delivery d left join stock k on k.shop_id = d.shop_id and k.item_id = d.item_id where d.item_id > 0;
-- composite-foreign-key-with-a-null -outer-to-inner single
select d.due, k.qty from delivery d left join stock k on k.shop_id = d.shop_id and k.item_id = d.item_id;
-- foreign-key-to-a-filtered-parent -outer-to-inner single
select i.id, h.city from item i left join shop h on h.id = i.shop_id and h.rent > 2;
-- foreign-key-from-a-padded-child -outer-to-inner single
select s.qty, h.city from sale s left join item i on i.id = s.item_id left join shop h on h.id = i.shop_id;
-- foreign-key-from-a-rollup -outer-to-inner single
select g.shop_id, h.city from (select shop_id from item group by rollup (shop_id)) g left join shop h on h.id = g.shop_id;
-- unread-join-on-a-key +remove-join
select c.id from clerk c left join shop h on h.id = c.shop_id;
-- unread-join-without-a-key -remove-join
select c.id from clerk c left join sale s on s.clerk_id = c.id;
-- unread-subquery-over-a-stage +prune-columns
with totals as materialized (select clerk_id, qty from sale) select id from (select id, array(select qty from totals) from clerk) d;
-- projection-between-joins +pull-up-projection
select d.cost from clerk c join (select s.clerk_id, s.qty * i.price as cost from sale s join item i on i.id = s.item_id) d on d.clerk_id = c.id;
-- projection-that-padding-must-null -pull-up-projection
select d.one from clerk c left join (select s.clerk_id, 1 as one from sale s join item i on i.id = s.item_id) d on d.clerk_id = c.id;
-- view-read-twice +common-subexpression
select shop_id from staffing where staff = (select max(staff) from staffing);
-- view-read-with-two-filters -common-subexpression
select a.staff, b.staff from staffing a, staffing b where a.shop_id = 1 and b.shop_id = 2;
-- stacked-operators ordered +merge-operators
select b + 1 from (select a * 2 as b from (select id + 1 as a from (select * from (select id from clerk order by id limit 5) p limit 3) q) r) s;
-- negated-or-drops-padding inner
select c.id from clerk c left join sale s on s.clerk_id = c.id where not (s.qty > 1 or c.wage > 3);
-- negated-and-keeps-padding -outer-to-inner
select c.id from clerk c left join sale s on s.clerk_id = c.id where not (s.qty > 1 and c.wage > 3);
-- any-drops-padding inner
select c.id from clerk c left join sale s on s.clerk_id = c.id where s.qty = any (array[1, 2]);
-- all-of-nothing-keeps-padding -outer-to-inner
select c.id from clerk c left join sale s on s.clerk_id = c.id where s.qty = all ('{}') and not s.qty = any ('{}');
-- join-above-a-grouping-drops-padding inner
select g.n from (select s.item_id, count(*) n from clerk c left join sale s on s.clerk_id = c.id group by 1) g join item i on i.id = g.item_id;
-- join-above-a-rollup-keeps-padding -outer-to-inner
select g.n from (select c.id, s.qty, count(*) n from clerk c left join sale s on s.clerk_id = c.id group by rollup (c.id, s.qty)) g join item i on i.id = g.qty;

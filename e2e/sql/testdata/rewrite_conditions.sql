-- or-to-in +or-to-in
select id from clerk where shop_id = 1 or 3 = shop_id or wage = 2 or shop_id in (4, null);
-- or-over-two-columns -or-to-in
select id from clerk where shop_id = 1 or wage = 2;
-- factor-a-join-key +factor-or +product-to-join +or-to-filters
select c.id from clerk c, sale s where c.id = s.clerk_id and c.wage = 1 and s.paid or s.clerk_id = c.id and c.wage = 2 and s.qty > 1;
-- factor-absorbs-a-term +factor-or
select id from clerk where wage = 1 or wage = 1 and shop_id = 2;
-- factor-under-not +factor-or
select id from clerk where not (wage = 1 and boss_id = 1 or wage = 1 and shop_id = 2);
-- division-keeps-its-guards -factor-or
select qty from sale where case when qty <> 0 and 6 / qty > 1 or qty > 4 and 6 / qty > 1 then true end;
-- or-says-nothing-of-the-kept-side
select c.id, s.qty from clerk c left join sale s on c.wage = 1 and s.qty = 1 or c.wage = 2 and s.qty = 3;
-- push-through-grouping +push-down
select * from (select shop_id, count(*) from clerk group by shop_id) g where shop_id = 1;
-- push-stops-at-an-aggregate -push-down
select * from (select count(*) as n from clerk) g where false;
-- push-through-a-partition +push-down
select * from (select shop_id, rank() over (partition by shop_id order by wage) from clerk) w where shop_id = 1;
-- push-stops-at-a-limit -push-down
select * from (select id from clerk order by id limit 3) l where id > 1;
-- push-into-branches +push-down
select * from (select 'clerk' as kind, id from clerk union all select 'shop', id from shop except select 'clerk', 1) u where id < 3;
-- push-a-subquery-to-its-table flat +push-down
select c.id from clerk c join shop h on h.id = c.shop_id where c.wage > 2 or c.id in (select clerk_id from sale);
-- rows-compare-as-values
select count(*) from (select row(boss_id, wage) as a, row(boss_id, wage) as b from clerk) r where a = b;
-- constant-carries-over +transitive-predicates
select c.id from clerk c join sale s on s.clerk_id = c.id where c.id between 2 and 4;
-- constant-carries-into-a-subquery flat +transitive-predicates
select c.id, (select sum(s.qty) from sale s where s.clerk_id = c.id) from clerk c where c.id in (1, 2);
-- constant-does-not-carry-to-the-kept-side -transitive-predicates
select c.id, s.qty from clerk c left join sale s on s.clerk_id = c.id and s.clerk_id = 2;
-- equalities-close +transitive-predicates
select c.id from clerk c, shop h, item i where c.shop_id = h.id and h.id = i.shop_id;

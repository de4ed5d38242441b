-- inner used
select c.id as c, s.id as s from clerk c join shop s on c.name = s.city;
select x.rent, y.wage from shop x, clerk y where x.city = y.name
-- further_conditions used
select c.id as c, s.id as s from clerk c join shop s on c.name = s.city;
select s.id, c.id from shop s join clerk c on c.wage > s.id and s.city = c.name where c.hired is not null
-- ranges used
select c.id as c, i.id as i from clerk c, item i where c.wage between i.weight and i.price + 2;
select c.name, i.name from item i join clerk c on i.price + 2 >= c.wage and i.weight <= c.wage
-- disjunction used
select c.id as c, i.id as i from clerk c join item i on c.wage = i.weight or c.name < i.name;
select c.id, i.id from item i join clerk c on i.name > c.name or i.weight = c.wage
-- composite_key used
select k.shop_id, c.id, k.item_id from stock k join clerk c on k.qty = c.wage;
select c.name, k.qty from clerk c join stock k on c.wage = k.qty
-- self_join used
select a.id as a, b.id as b from clerk a join clerk b on a.boss_id = b.badge;
select boss.id, worker.id from clerk boss join clerk worker on worker.boss_id = boss.badge
-- self_join_twice used
select a.id as a, b.id as b from clerk a join clerk b on a.wage < b.wage;
select x.id, y.id, z.id from clerk x, clerk y, clerk z where y.wage > x.wage and z.wage < y.wage
-- self_join_on_one_row unused
select a.id as a, b.id as b from clerk a join clerk b on a.boss_id = b.badge;
select x.id, y.id from clerk x join clerk y on x.boss_id = x.badge and y.wage = x.wage
-- self_join_crosswise unused
select a.id as a, b.id as b from clerk a join clerk b on a.boss_id = b.badge and a.wage < b.wage;
select x.id, y.id from clerk x join clerk y on x.boss_id = y.badge and x.wage > y.wage
-- three_equal_columns used
select c.id as c, i.id as i from clerk c join item i using (shop_id);
select c.id, i.id, k.qty from clerk c, item i, stock k where c.shop_id = k.shop_id and k.shop_id = i.shop_id
-- two_indexes used
select c.id as c, s.id as s from clerk c join shop s on c.name = s.name;
select s.id as s, i.id as i from shop s join item i on i.name = s.name;
select c.id, s.id, i.id from clerk c, shop s, item i where c.name = s.name and s.name = i.name and c.name = i.name
-- partial used
select c.id as c, s.id as s from clerk c join shop s on c.shop_id = s.id where c.wage > 1;
select c.id, s.city from clerk c join shop s on c.shop_id = s.id and 1 < c.wage
-- outside_partial unused
select c.id as c, s.id as s from clerk c join shop s on c.shop_id = s.id where c.wage > 1;
select c.id, s.city from clerk c join shop s on c.shop_id = s.id and c.wage > 0
-- partial_on_kept_side used
select c.id as c, s.id as s from clerk c join shop s on c.name < s.name where c.wage > 1;
select c.id, s.city from clerk c left join shop s on c.name < s.name and c.wage > 1
-- partial_above_anti unused
select c.id as c, s.id as s from clerk c join shop s on c.name < s.name where s.city is null;
select c.id from clerk c left join shop s on c.name < s.name where s.city is null
-- left used
select c.id as c, i.id as i from clerk c join item i on c.wage < i.weight;
select c.id, i.id from clerk c left join item i on c.wage < i.weight and i.price > 1 and c.name <> i.name
-- right used
select c.id as c, i.id as i from clerk c join item i on c.wage < i.weight;
select c.id, i.id from clerk c right join item i on c.wage < i.weight
-- full unused
select c.id as c, i.id as i from clerk c join item i on c.wage = i.weight;
select c.id, i.id from clerk c full join item i on c.wage = i.weight
-- semi used
select c.id as c, i.id as i from clerk c join item i on c.wage < i.weight;
select c.name from clerk c where exists (select from item i where i.weight > c.wage and i.name is not null)
-- anti used
select c.id as c, i.id as i from clerk c join item i on c.wage < i.weight;
select c.name from clerk c where not exists (select from item i where i.weight > c.wage)
-- not_in unused
select c.id as c, i.id as i from clerk c join item i on c.wage = i.weight;
select c.name from clerk c where c.wage not in (select weight from item)
-- padded_rows_never_match used
select c.id as c, i.id as i from clerk c join item i on c.wage < i.weight;
select s.id, c.id, i.id from shop s left join clerk c on c.shop_id = s.id left join item i on c.wage < i.weight
-- nulls_match used
select c.id as c, i.id as i from clerk c join item i on c.wage is not distinct from i.weight;
select c.id, i.id from clerk c join item i on i.weight is not distinct from c.wage
-- padded_rows_match unused
select c.id as c, i.id as i from clerk c join item i on c.wage is not distinct from i.weight;
select s.id, c.id, i.id from shop s left join clerk c on c.shop_id = s.id join item i on c.wage is not distinct from i.weight
-- grouped_input unused
select c.id as c, i.id as i from clerk c join item i on c.wage = i.weight;
select g.n, i.id from (select wage, count(*) as n from clerk group by wage) g join item i on g.wage = i.weight
-- guarded_division unused
select c.id as c, i.id as i from clerk c join item i on c.wage < i.weight;
select c.id from clerk c join item i on c.wage < i.weight and c.wage / (i.id + 9) = 0
-- in_a_stage used
select c.id as c, i.id as i from clerk c join item i on c.wage < i.weight;
with pairs_0 as materialized (select c.name, i.price from clerk c join item i on c.wage < i.weight)
select * from pairs_0 a join pairs_0 b using (name)
-- equal_under_another_type used
select a.id as a, b.id as b from lookalike a join lookalike b on a.big = b.ratio;
select x.id, y.id, z.id from lookalike x, lookalike y, lookalike z where x.big = y.ratio and y.ratio = z.big and x.big = z.big

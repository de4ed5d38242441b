-- inner-int-with-bigint-by-both-sides
select k, a.k, b.k, count(*) from (select item_id as k from sale) a join (select id as k from item) b using (k) group by a.k, b.k;
-- inner-int-with-bigint-by-merged ordered
select k, count(*) from (select item_id as k from sale) a join (select id as k from item) b using (k) group by k order by k;
-- inner-distinct-on-merged ordered
select distinct on (k) k, a.k as l, b.k as r from (select id as k from item) a join (select qty as k from stock) b using (k) order by k, a.k, b.k;
-- inner-distinct-on-a-side ordered
select distinct on (b.k) k from (select qty as k from stock) a join (select id as k from item) b using (k) order by b.k, k;
-- inner-values-keep-their-digits
select k::text from (select id as k from clerk) a join (select price as k from item) b using (k)
union all select k::text from (select price as k from item) a join (select amount as k from lookalike) b using (k);
-- inner-strings
select k, concat(k, '|') from (select code as k from lookalike) a join (select note as k from lookalike) b using (k) join (select name as k from lookalike) c using (k);
-- left-int-with-bigint-by-both-sides
select k, a.k, b.k, count(*) from (select item_id as k from sale) a left join (select id as k from item) b using (k) group by a.k, b.k;
-- left-int-with-bigint-by-merged ordered
select k, count(*) from (select item_id as k from sale) a left join (select id as k from item) b using (k) group by k order by k;
-- left-distinct-on-merged ordered
select distinct on (k) k, a.k as l, b.k as r from (select id as k from item) a left join (select qty as k from stock) b using (k) order by k, a.k, b.k;
-- left-distinct-on-a-side ordered
select distinct on (b.k) k from (select qty as k from stock) a left join (select id as k from item) b using (k) order by b.k, k;
-- left-values-keep-their-digits
select k::text from (select id as k from clerk) a left join (select price as k from item) b using (k)
union all select k::text from (select price as k from item) a left join (select amount as k from lookalike) b using (k);
-- left-strings
select k, concat(k, '|') from (select code as k from lookalike) a left join (select note as k from lookalike) b using (k) left join (select name as k from lookalike) c using (k);
-- right-int-with-bigint-by-both-sides
select k, a.k, b.k, count(*) from (select item_id as k from sale) a right join (select id as k from item) b using (k) group by a.k, b.k;
-- right-int-with-bigint-by-merged ordered
select k, count(*) from (select item_id as k from sale) a right join (select id as k from item) b using (k) group by k order by k;
-- right-distinct-on-merged ordered
select distinct on (k) k, a.k as l, b.k as r from (select id as k from item) a right join (select qty as k from stock) b using (k) order by k, a.k, b.k;
-- right-distinct-on-a-side ordered
select distinct on (b.k) k from (select qty as k from stock) a right join (select id as k from item) b using (k) order by b.k, k;
-- right-values-keep-their-digits
select k::text from (select id as k from clerk) a right join (select price as k from item) b using (k)
union all select k::text from (select price as k from item) a right join (select amount as k from lookalike) b using (k);
-- right-strings
select k, concat(k, '|') from (select code as k from lookalike) a right join (select note as k from lookalike) b using (k) right join (select name as k from lookalike) c using (k);
-- full-int-with-bigint-by-both-sides
select k, a.k, b.k, count(*) from (select item_id as k from sale) a full join (select id as k from item) b using (k) group by a.k, b.k;
-- full-int-with-bigint-by-merged ordered
select k, count(*) from (select item_id as k from sale) a full join (select id as k from item) b using (k) group by k order by k;
-- full-distinct-on-merged ordered
select distinct on (k) k, a.k as l, b.k as r from (select id as k from item) a full join (select qty as k from stock) b using (k) order by k, a.k, b.k;
-- full-distinct-on-a-side ordered
select distinct on (b.k) k from (select qty as k from stock) a full join (select id as k from item) b using (k) order by b.k, k;
-- full-values-keep-their-digits
select k::text from (select id as k from clerk) a full join (select price as k from item) b using (k)
union all select k::text from (select price as k from item) a full join (select amount as k from lookalike) b using (k);
-- full-strings
select k, concat(k, '|') from (select code as k from lookalike) a full join (select note as k from lookalike) b using (k) full join (select name as k from lookalike) c using (k);
-- left-by-the-narrower-side ordered
select k, count(*) from (select item_id as k from sale) a left join (select id as k from item) b using (k) group by a.k order by k;
-- right-by-the-narrower-side
select k, count(*) from (select id as k from item) a right join (select item_id as k from sale) b using (k) group by b.k having k > 1;
-- inner-by-the-wider-side
select k, count(*) from (select item_id as k from sale) a join (select id as k from item) b using (k) group by b.k;
-- inner-by-the-side-without-a-length
select k, count(*) from (select price as k from item) a join (select amount as k from lookalike) b using (k) group by b.k;
-- inner-by-the-left-when-both-convert
select k, count(*) from (select id as k from clerk) a join (select price as k from item) b using (k) group by a.k;
-- merged-is-the-cast-side
select a.k::bigint, count(*) from (select item_id as k from sale) a left join (select id as k from item) b using (k) group by k;
-- by-the-primary-key
select id, c.name, count(*) from clerk c left join item using (id) group by c.id;
-- date-with-timestamp
select k, count(*) from (select day as k from lookalike) a left join (select moment as k from lookalike) b using (k) group by a.k;
-- varchar-with-text
select name, count(*) from item left join shop using (name) group by item.name;
-- text-kept-on-the-right
select name, count(*) from item right join shop using (name) group by shop.name;
-- through-two-joins
select id, count(*) from shop left join item using (id) left join (select amount as id from lookalike) l using (id) group by shop.id;

-- The panels of a sales dashboard, as different people would write them. The last three have nothing in common with the rest.

select sum(l.amount * (1 - l.discount)) as revenue, sum(l.quantity) as units, count(*) as lines
from orders o join order_line l on l.order_id = o.id
where o.placed >= date '2025-01-01' and o.status <> 'returned';

select date_trunc('month', placed) as month, sum(amount * (1 - discount)) as revenue
from order_line, orders
where order_id = orders.id and status <> 'returned'
group by 1 order by 1;

select p.category, sum(l.amount * (1 - l.discount)) as revenue, avg(l.discount) as discount
from order_line l join product p on p.id = l.product_id join orders o on o.id = l.order_id
where o.status <> 'returned' and o.placed >= date '2025-01-01'
group by p.category order by revenue desc;

select s.region, o.channel, sum(l.amount * (1 - l.discount)) as revenue
from store s join orders o on o.store_id = s.id join order_line l on l.order_id = o.id
where o.placed >= date '2025-01-01' and o.status <> 'returned'
group by rollup (s.region, o.channel);

select c.country, sum(l.amount * (1 - l.discount)) as revenue
from customer c join orders o on c.id = o.customer_id join order_line l on l.order_id = o.id
where c.segment = 'business' and date '2025-01-01' <= o.placed and o.status <> 'returned'
group by 1 order by 2 desc limit 10;

select c.segment, count(distinct o.customer_id) as buyers, sum(l.quantity) as units
from orders o join customer c on c.id = o.customer_id join order_line l on l.order_id = o.id
where o.placed >= date '2025-01-01' and o.status <> 'returned'
group by 1;

select p.brand, sum(l.quantity) as units
from orders o join order_line l on l.order_id = o.id join product p on p.id = l.product_id
where o.placed >= date '2025-10-01' and o.channel = 'app'
group by 1 order by 2 desc, 1 limit 10;

select p.category, count(*) filter (where o.status = 'returned') * 100.0 / count(*) as returned_percent
from product p join order_line l on l.product_id = p.id join orders o on o.id = l.order_id
where o.placed >= date '2025-01-01'
group by 1;

select channel, month, revenue, revenue - lag(revenue) over (partition by channel order by month) as growth
from (
  select o.channel, date_trunc('month', o.placed) as month, sum(l.amount * (1 - l.discount)) as revenue
  from orders o join order_line l on l.order_id = o.id
  where o.status <> 'returned' and o.placed >= date '2024-01-01'
  group by 1, 2
) monthly;

select source, count(*) as visits, avg(seconds) as seconds from visit where at >= timestamp '2025-07-01' group by 1;

select topic, count(*) as tickets, max(hours) as slowest from ticket where opened >= date '2025-01-01' group by 1;

select id, placed, status from orders where customer_id = 4711 order by placed desc, id limit 20;

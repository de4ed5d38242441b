-- A nightly job that lists rows, so that nothing can be grouped ahead: one join under a different filter for each report.

select o.id, c.name, p.title, l.amount
from orders o join customer c on c.id = o.customer_id join order_line l on l.order_id = o.id join product p on p.id = l.product_id
where o.status = 'open' and l.amount > 480;

select o.id, c.email, l.quantity
from order_line l join orders o on o.id = l.order_id join product p on p.id = l.product_id join customer c on c.id = o.customer_id
where o.status = 'open' and p.category = 'category 7';

select c.name, p.brand, l.discount
from customer c, orders o, order_line l, product p
where c.id = o.customer_id and o.id = l.order_id and l.product_id = p.id and o.status = 'open' and c.segment = 'public' and l.discount > 0.1;

select c.country, percentile_disc(0.5) within group (order by l.amount) as median
from orders o join customer c on c.id = o.customer_id join order_line l on l.order_id = o.id
where o.status = 'open'
group by 1;

select o.id, l.position, l.amount / l.quantity as unit_price, p.list_price
from orders o join order_line l on l.order_id = o.id join product p on p.id = l.product_id
where o.status = 'returned' and l.quantity > 0 and l.amount / l.quantity > 20 * p.list_price;

select o.id, c.email, l.amount
from orders o join order_line l on l.order_id = o.id join customer c on c.id = o.customer_id
where o.status = 'returned' and c.joined >= date '2025-06-01';

-- No two of these read the same table.

select date_trunc('month', placed) as month, channel, count(*) from orders group by 1, 2;

select position, avg(discount), sum(amount) from order_line where quantity > 2 group by 1;

select c.segment, t.topic, count(*) from ticket t join customer c on c.id = t.customer_id group by 1, 2;

select page, count(*) from visit where source = 'search' group by 1 order by 2 desc, 1 limit 20;

select s.region, p.category, sum(k.units * p.list_price)
from stock k join store s on s.id = k.store_id join product p on p.id = k.product_id
group by 1, 2;

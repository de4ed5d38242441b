-- A shop, with SCALE orders. Popular customers and products come up more often than others.
select setseed(0.5);

create table store (id int primary key, city text not null, region text not null);
insert into store select i, 'city ' || i % 80, (array['north', 'south', 'east', 'west', 'central'])[1 + i % 5] from generate_series(1, 200) i;

create table customer (id int primary key, name text not null, email text not null, country text not null, segment text not null, joined date not null);
insert into customer
select i, 'customer ' || i, md5(i::text) || '@example.com', 'country ' || floor(random() ^ 2 * 30),
  (array['consumer', 'consumer', 'business', 'public'])[1 + floor(random() * 4)], date '2018-01-01' + floor(random() * 2900)::int
from generate_series(1, SCALE / 10) i;

create table product (id int primary key, title text not null, category text not null, brand text not null, list_price numeric(8, 2) not null);
insert into product
select i, 'product ' || md5(i::text), 'category ' || i % 20, 'brand ' || i % 200, 1 + random() * 200 from generate_series(1, SCALE / 50) i;

create table orders (
  id int primary key, customer_id int not null, store_id int not null, placed date not null, channel text not null, status text not null, note text
);
insert into orders
select i, 1 + floor(random() ^ 2 * (SCALE / 10)), 1 + floor(random() * 200), date '2023-01-01' + (i * 1095.0 / SCALE)::int,
  (array['web', 'web', 'app', 'store'])[1 + floor(random() * 4)], case when random() < 0.9 then 'delivered' when random() < 0.5 then 'returned' else 'open' end, md5(i::text)
from generate_series(1, SCALE) i;

create table order_line (
  order_id int, position int, product_id int not null, quantity int not null, amount numeric(10, 2) not null, discount numeric(3, 2) not null,
  primary key (order_id, position)
);
insert into order_line
select i, p, 1 + floor(random() ^ 2 * (SCALE / 50)), 1 + floor(random() * 5), 1 + random() * 500, floor(random() * 4) / 20
from generate_series(1, SCALE) i, generate_series(1, 1 + i % 5) p;

create table visit (id int primary key, page text not null, source text not null, at timestamp not null, seconds int not null);
insert into visit
select i, '/page/' || floor(random() ^ 3 * 500), (array['search', 'direct', 'mail', 'ad'])[1 + floor(random() * 4)],
  timestamp '2025-01-01' + i * interval '365 days' / SCALE, floor(random() * 300)
from generate_series(1, SCALE) i;

create table ticket (id int primary key, customer_id int not null, topic text not null, opened date not null, hours real);
insert into ticket
select i, 1 + floor(random() * (SCALE / 10)), 'topic ' || i % 12, date '2023-01-01' + floor(random() * 1095)::int, random() * 72 from generate_series(1, SCALE / 5) i;

create table stock (store_id int, product_id int, units int not null, primary key (store_id, product_id));
insert into stock select s, p, floor(random() * 50) from generate_series(1, 200) s, generate_series(1, SCALE / 50) p where (s + p) % 5 = 0;

alter table orders add foreign key (customer_id) references customer, add foreign key (store_id) references store;
alter table order_line add foreign key (order_id) references orders, add foreign key (product_id) references product;
create index on orders (customer_id);
create index on orders (placed);
create index on order_line (product_id);

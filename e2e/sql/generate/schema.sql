create table shop (id int primary key, name text not null, city text, rent numeric(6,2));
create table clerk (
  id int primary key, shop_id int references shop, boss_id int, badge int unique, name text not null, wage int, hired date
);
create table item (id bigint primary key, shop_id int not null references shop, name varchar(20), price numeric(6,2), weight smallint);
create table sale (clerk_id int, item_id int, qty int, note text, paid boolean);
create table stock (shop_id int references shop, item_id int references item, qty int, primary key (shop_id, item_id));
create table delivery (shop_id int not null, item_id int, due date, foreign key (shop_id, item_id) references stock);
-- Some claims are poison: they hold values on which many operations fail. Those belong to no shop, and are nobody's parent.
create table claim (
  id int primary key, shop_id int, parent_id int not null references claim, n int, big bigint, tiny smallint, ratio float8, amount numeric,
  note text, day date, list int[], doc jsonb, tag bit(2), tx xid, fee money, area box, docs json[]
);
create schema archive;
create table archive."Price List" ("Item" int, "from" text, price numeric(4,1));
-- Only written cases read this table. Its values are equal under one type's rules and not under another's.
create table lookalike (
  id int primary key, code char(3), name varchar(5) unique, note text, amount numeric, big bigint unique,
  small real, ratio float8, day date, moment timestamp, span interval, doc json
);
create index on sale (item_id);
create index on clerk (shop_id, wage);

create view staffing as
  select s.id as shop_id, s.city, count(c.id) as staff, max(c.wage) as wage
  from shop s left join clerk c on c.shop_id = s.id group by s.id;
create view unsold (item_id, name, qty) as
  select i.id, i.name, 0 from item i where not exists (select from sale s where s.item_id = i.id and s.paid);

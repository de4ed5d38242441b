create table region (id int primary key, name text not null);
create table buyer (id int primary key, region_id int references region, name text not null, age int, joined date not null, vip boolean not null);
create table product (id int primary key, kind text not null, price numeric(8,2) not null);
create table offer (product_id int not null references product, region_id int not null references region, stock int, primary key (product_id, region_id));
create table purchase (
  id int primary key, buyer_id int references buyer, product_id int not null, region_id int not null,
  qty int not null, placed timestamp not null, note text, foreign key (product_id, region_id) references offer
);

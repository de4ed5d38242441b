create table country (id int primary key, name text not null, region text not null);
insert into country select n, 'country ' || n, (array['americas', 'europe', 'asia', 'africa'])[1 + n % 4] from generate_series(1, 60) n;

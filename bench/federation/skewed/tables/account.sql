-- Low numbers are the old, large accounts. Their tier, seats and country go together.
create table account (id int primary key, name text not null, tier text not null, seats int not null, country_id int not null references country, since date not null);
select setseed(0.1);
insert into account
select n, 'account ' || md5(n::text), case when n <= 300 then 'enterprise' when n <= 5000 then 'team' else 'free' end, 1 + 30000 / (n + 10),
  case when n <= 300 then 1 + n % 3 else 1 + floor(60 * random() ^ 3) end, date '2018-01-01' + n / 20
from generate_series(1, 50000) n;

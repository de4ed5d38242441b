-- Urgent tickets come from the largest accounts, and open ones are recent.
create table ticket (id int primary key, account_id int not null, feature_id int not null references feature, opened date not null, priority text not null, open bool not null, subject text not null);
select setseed(0.3);
insert into ticket
select n, account, 1 + floor(2000 * random() ^ 3), date '2023-01-01' + n / 80, case when account <= 300 and random() < 0.6 then 'urgent' else 'normal' end,
  n > 77000, repeat(md5(n::text), 3)
from (select n, 1 + floor(50000 * random() ^ 4)::int as account from generate_series(1, 80000) n) drawn;

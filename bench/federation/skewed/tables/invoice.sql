-- Large accounts get most invoices and the highest. Only recent ones are unpaid.
create table invoice (id int primary key, account_id int not null references account, issued date not null, total numeric(10, 2) not null, paid bool not null);
select setseed(0.2);
insert into invoice
select n, account, date '2023-01-01' + n / 200, (20 + 90000.0 / (account + 10)) * (0.5 + random()), n < 190000 or random() < 0.5
from (select n, 1 + floor(5000 * random() ^ 2)::int as account from generate_series(1, 200000) n) drawn;
create index on invoice (account_id);

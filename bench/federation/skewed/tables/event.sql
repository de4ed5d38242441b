-- A few accounts and features make most events, and errors cluster in the rare features.
create table event (id int primary key, account_id int not null, feature_id int not null, day date not null, failed bool not null, milliseconds int not null);
select setseed(0.4);
insert into event
select n, 1 + floor(50000 * random() ^ 5), feature, date '2025-01-01' + n / 2500, random() < 0.002 + feature / 8000.0, 5 + floor(900 * random() ^ 4)
from (select n, 1 + floor(2000 * random() ^ 4)::int as feature from generate_series(1, 700000) n) drawn;
create index on event (account_id);

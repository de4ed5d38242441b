create table feature (id int primary key, name text not null, area text not null);
insert into feature select n, 'feature ' || n, case when n <= 20 then 'core' when n <= 400 then 'reports' else 'labs' end from generate_series(1, 2000) n;

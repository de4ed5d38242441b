create table account (id int primary key, email text, score numeric, note text);
create table visit (day int, n int, email text, pages int, primary key (day, n)) partition by range (day);
create table visit_early partition of visit for values from (minvalue) to (4);
create table visit_late partition of visit default;
create schema "Odd's";
create table "Odd's"."Bänder with $body$, a ""quote"" and a name of sixty-three bytes" (
  "new" text not null unique, "from" int, "$body$" int
);

-- padded-constant-does-not-carry-to-text
select a.id, b.id from lookalike a join lookalike b on a.code = b.note where a.code = 'a ';
-- constant-does-not-carry-through-a-padded-comparison
select a.id, b.id, c.id from lookalike a join lookalike b on a.name = b.code join lookalike c on b.code = c.name where a.name = 'a';
-- equality-through-char-is-not-transitive
select a.id, b.id, c.id from lookalike a, lookalike b, lookalike c where a.name = b.code and b.code = c.name;
-- equality-through-a-float-is-not-transitive
select a.id, b.id, c.id from lookalike a, lookalike b, lookalike c where a.big = b.ratio and b.ratio = c.big;
-- text-of-equal-numbers-differs
select a.id, b.id from lookalike a join lookalike b using (amount) where a.amount::text = '1.0';
-- text-of-equal-intervals-differs
select a.id, b.id from lookalike a join lookalike b using (span) where extract(day from a.span) = 30;
-- real-constant-does-not-carry-to-double
select a.id, b.id from lookalike a join lookalike b on a.small = b.ratio where a.small = '0.1';
-- date-constant-does-not-carry-to-timestamp
select a.id, b.id from lookalike a join lookalike b on a.day = b.moment where a.day = '2024-01-31 10:00';
-- bigint-constant-does-not-fit-int
select a.id from lookalike a join shop s on s.id = a.big where a.big < '9007199254740993';
-- or-over-real-is-not-in
select id from lookalike where small = 0.1 or small = 0.5;
-- in-over-real-is-not-or
select id from lookalike where small in (0.1, 0.5) or small in (7);
-- or-over-mixed-text-types
select id from lookalike where name = 'a'::char(3) or name = 'b'::text or name = 'c';
-- or-over-mixed-numbers
select id from lookalike where big = 9007199254740993 or big = 1::float8;
-- unique-key-matches-twice-as-char
select id from lookalike a where exists (select from lookalike b where b.name = a.code);
-- unique-key-matches-twice-as-float
select id from lookalike a where a.ratio in (select big from lookalike);
-- groups-match-twice-as-char
select id, (select count(*) from lookalike b where b.name = a.code) from lookalike a;
-- groups-match-twice-as-float
select id, (select count(*) from lookalike b where b.big = a.ratio) from lookalike a;
-- correlation-tells-equal-numbers-apart
select id, (select count(*) from lookalike b where length(b.amount::text) < length(a.amount::text)) from lookalike a;
-- correlation-tells-zeros-apart
select id, (select max(b.id || a.ratio::text) from lookalike b) from lookalike a;
-- correlation-on-a-type-without-equality
select id, (select count(*) from shop s where s.id > (a.doc ->> 'k')::int) from lookalike a;
-- filter-above-a-window-tells-equal-numbers-apart
select * from (select id, amount, count(*) over (partition by amount) from lookalike) w where amount::text = '1.0';
-- filter-above-except-tells-equal-numbers-apart
select * from (select amount from lookalike where id = 1 except select amount from lookalike where id = 2) e where amount::text = '1.0';
-- filter-above-union-sees-the-common-type
select * from (select id::numeric from shop union all select id from clerk) u where id / 2 = 0.5;
-- quoted-constant-above-union-sees-the-common-type
select * from (select moment from lookalike union all select day from lookalike) u where moment = '2024-01-31 10:00';
-- untyped-literal-in-a-derived-table-is-text
select * from (select 'a ' as v) d join lookalike l on l.code = d.v;
-- cast-guarded-by-a-filter
select * from (select note::int as n from sale where note ~ '^[0-9]+$' offset 0) d where n > 0;
-- subquery-guarded-by-its-correlation
select id, (select sum(12 / x.qty) from sale x where x.qty = s.id) from shop s;

package main

import (
	"fmt"

	"github.com/planfront/planfront/core/api"
)

const schema = `
create table person (id int primary key, email text not null, city int not null);
create table message (id int primary key, sender text not null, person_id int not null references person, size int not null, body text);
create table band (id int primary key, low int not null, high int not null);
create index on message (person_id);`

const (
	messagesEach = 10
	bands        = 200
	bandWidth    = 50
	cities       = 100
)

// contents gives each message one sender and one band.
func contents(persons int) string {
	return fmt.Sprintf(`
insert into person select i, md5(i::text) || '@example.org', i %% %[4]d from generate_series(1, %[1]d) i;
insert into message select i, md5((1 + i %% %[1]d)::text) || '@example.org', 1 + i %% %[1]d, i * 7919::bigint %% (%[2]d * %[3]d), repeat('x', 60)
  from generate_series(1, %[1]d * %[5]d) i;
insert into band select i, (i - 1) * %[3]d, i * %[3]d - 1 from generate_series(1, %[2]d) i;`, persons, bands, bandWidth, cities, messagesEach)
}

func request(persons int) api.WorkloadRequest {
	rows := float64(persons)
	address := func(name string) api.Column { return api.Column{Name: name, Distinct: &rows, Width: new(45.0)} }
	size := func(name string, distinct float64) api.Column {
		return api.Column{Name: name, Distinct: &distinct, Min: new(api.Value("0")), Max: new(api.Value(fmt.Sprint(bands * bandWidth)))}
	}
	return api.WorkloadRequest{
		Scenario: api.Scenario{Schema: schema, Objectives: []api.Objective{api.Work}, Tables: []api.Table{
			{Name: "person", Rows: &rows, Columns: []api.Column{address("email"), {Name: "city", Distinct: new(float64(cities))}}},
			{Name: "message", Rows: new(rows * messagesEach), Columns: []api.Column{address("sender"), size("size", bands*bandWidth), {Name: "body", Width: new(61.0)}}},
			{Name: "band", Rows: new(float64(bands)), Columns: []api.Column{size("low", bands), size("high", bands)}},
		}},
		Advice: api.AdviceOptions{Pairs: []api.KnownPairs{{Index: "band_message_pairs", Rows: rows * messagesEach}}},
		Queries: []string{
			"select m.body from person p join message m on m.sender = p.email where p.id = 7",
			"select b.id, count(*) from message m join band b on m.size between b.low and b.high group by b.id",
			"select m.body from person p join message m on m.person_id = p.id where p.id = 7",
		},
	}
}

// joins names the queries' joins, and gives the plain index that would otherwise serve each.
var joins = []struct{ name, plain string }{
	{"Equality, unindexed", "create index on message (sender)"},
	{"Range", "create index on message (size)"},
	{"Foreign key, indexed", ""},
}

// additions inserts messages that each have one match in every join.
func additions(count int) string {
	return fmt.Sprintf("insert into message select -id, sender, person_id, size, body from message where id <= %d", count)
}

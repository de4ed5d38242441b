package main

import (
	"fmt"
	"strings"

	"github.com/planfront/planfront/bench/acyclic"
	"github.com/planfront/planfront/bench/queryset"
	"github.com/planfront/planfront/core/api"
)

func onOneSite(queries []api.Scenario, method api.Method) (single []api.Scenario) {
	for _, s := range queries {
		single = append(single, queryset.OnOneSite(s, method))
	}
	return single
}

// large returns a chain, a star and a tree of so many tables, on eight sites.
func large(tables int) []api.Scenario {
	var queries []api.Scenario
	for _, shape := range []acyclic.Shape{acyclic.Chain, acyclic.Star, acyclic.Tree} {
		queries = append(queries, acyclic.Query{Shape: shape, Joins: tables - 1, MostRows: 100_000, Seed: 1}.On(acyclic.Sites(8)))
	}
	return queries
}

// generated returns joins of 4 to 14 tables on four sites. Column k<j> of each table refers to table j.
func generated() []api.Scenario {
	const tables = 14
	s := api.Scenario{Sites: []api.Site{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}}}
	for i := range tables {
		s.Schema += fmt.Sprintf("create table t%d (id int primary key, label text", i)
		for j := range tables {
			s.Schema += fmt.Sprintf(", k%d int", j)
		}
		s.Schema += ");\n"
		s.Tables = append(s.Tables, api.Table{Name: fmt.Sprint("t", i), Rows: new(float64(int(1000) << (i * 5 % 13))), Sites: []string{s.Sites[i%4].Name}})
	}
	shapes := []struct {
		name    string
		largest int
		joins   func(i, j, n int) bool
	}{
		{"chain", tables, func(i, j, _ int) bool { return j == i+1 }},
		{"cycle", tables, func(i, j, n int) bool { return j == i+1 || j-i == n-1 }},
		{"star", tables, func(i, _, _ int) bool { return i == 0 }},
		{"clique", 8, func(_, _, _ int) bool { return true }},
	}
	var queries []api.Scenario
	for _, shape := range shapes {
		for n := 4; n <= shape.largest; n += 2 {
			s.Title, s.SQL = fmt.Sprint(shape.name, "-", n), joinOf(n, shape.joins)
			queries = append(queries, s)
		}
	}
	return queries
}

func joinOf(n int, joins func(i, j, n int) bool) string {
	var from, where []string
	for j := range n {
		from = append(from, fmt.Sprint("t", j))
		for i := range j {
			if joins(i, j, n) {
				where = append(where, fmt.Sprintf("t%d.k%d = t%d.id", i, j, j))
			}
		}
	}
	return fmt.Sprintf("select t0.label, t%d.label from %s where %s", n-1, strings.Join(from, ", "), strings.Join(where, " and "))
}

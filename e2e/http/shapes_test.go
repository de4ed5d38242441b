package http_test

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// list joins count copies of item, in which # is the copy's number and @ the next.
func list(count int, item, separator string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.NewReplacer("#", strconv.Itoa(i), "@", strconv.Itoa(i+1)).Replace(item)
	}
	return strings.Join(items, separator)
}

// fill puts as long a list between prefix and suffix as fits in size bytes.
func fill(size int, prefix, item, separator, suffix string) string {
	room := size - len(prefix) - len(suffix)
	items := list(room/len(item+separator)+1, item, separator) + separator
	return prefix + items[:strings.LastIndex(items[:room], separator)] + suffix
}

func nest(before, inner, after string, depth int) string {
	return strings.Repeat(before, depth) + inner + strings.Repeat(after, depth)
}

func sites(count int) []api.Site {
	all := make([]api.Site, count)
	for i := range all {
		all[i] = api.Site{Name: fmt.Sprint("s", i), Speed: new(1 + float64(i)/4), USDPerHour: new(0.1 + float64(i*i)/50)}
	}
	return all
}

// spread places the tables t0, t1, … on sites whose links all differ, so that
// the front over all five objectives is large.
func spread(sql string, tables, siteCount int, search api.Search) api.Scenario {
	scenario := api.Scenario{SQL: sql, Sites: sites(siteCount), Objectives: api.Objectives(), Search: search, InferTables: true}
	for i := range tables {
		scenario.Tables = append(scenario.Tables, api.Table{
			Name:  fmt.Sprint("t", i),
			Rows:  new(float64(1000 + i*7919%97*10000)),
			Sites: []string{scenario.Sites[i%siteCount].Name},
		})
	}
	for i, from := range scenario.Sites {
		for j, to := range scenario.Sites[:i] {
			quality := api.LinkQuality{Mbps: new(float64(10 + (i*31+j*17)%990)), USDPerGB: new(float64((i*13+j*7)%20) / 100)}
			scenario.Links = append(scenario.Links, api.Link{From: from.Name, To: to.Name, LinkQuality: quality})
		}
	}
	return scenario
}

func chain(tables int) string {
	return "select t0.a from " + list(tables, "t#", ",") + " where " + list(tables-1, "t#.a = t@.b", " and ")
}

// longList returns a join of six tables whose IN list fills size bytes.
func longList(size int) string {
	return fill(size, chain(6)+" and t0.a in (", "#", ",", ")")
}

func star(tables int) string {
	return "select t0.a from " + list(tables, "t#", ",") + " where " + list(tables-1, "t0.c# = t@.b", " and ")
}

// withStatistics returns a scenario of nearly size bytes, whose columns have
// histograms as long as PostgreSQL's.
func withStatistics(size int) api.Scenario {
	var table api.Table
	for i := range 10 {
		column := api.Column{Name: fmt.Sprint("c", i), Type: "int"}
		for bound := range 101 {
			column.Histogram = append(column.Histogram, api.Value(strconv.Itoa(100000+bound*97)))
		}
		table.Columns = append(table.Columns, column)
	}
	const tableBytes = 9600
	scenario := api.Scenario{SQL: "select * from t0 where c0 < 105000"}
	for i := range size / tableBytes {
		table.Name = fmt.Sprint("t", i)
		scenario.Tables = append(scenario.Tables, table)
	}
	return scenario
}

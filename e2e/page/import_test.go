package page_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/pgimport"
	"github.com/planfront/planfront/internal/pgtest"
)

func TestImportThroughPsql(t *testing.T) {
	postgres := must(pgtest.Start())(t)
	defer postgres.Stop()
	p := usePage(t, "")
	p.press("Import")
	dir := filepath.Dir(p.download("↓ planfront-import.sql", "planfront-import.sql"))
	psql := func(arguments ...string) {
		command := exec.Command("psql", append([]string{"-X", "-v", "ON_ERROR_STOP=1"}, arguments...)...)
		command.Dir = dir
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
	}

	var sites []pgimport.Site
	var files []string
	for _, site := range []struct{ name, tables string }{
		{"north", "create table city as select i as id, 'city ' || i as name from generate_series(1, 300) i; analyze"},
		{"south", "create table trip as select i % 300 as city from generate_series(1, 7000) i; analyze; create table fresh (id int)"},
	} {
		psql(postgres.URL("postgres"), "-c", "create database "+site.name)
		psql(postgres.URL(site.name), "-c", site.tables)
		shown := strings.NewReplacer("eu.txt", site.name+".txt", "shop", postgres.URL(site.name)).Replace(p.text(".import code"))
		psql(strings.Fields(shown)[1:]...)
		output := readFile(t, dir, site.name+".txt")
		sites, files = append(sites, pgimport.Site{Name: site.name, Output: output}), append(files, site.name+".txt", output)
	}

	p.openFiles(files[0], files[1], files[2], files[3][:len(files[3])/2])
	p.waitForText(alert, "south.txt")
	p.openFiles(files...)
	p.waitForText(".import .warnings", "fresh")

	scenario, _, err := pgimport.Scenario(sites, pgimport.Options{})
	check(t, err)
	scenario.SQL, scenario.Objectives = "select c.name from city c join trip t on t.city = c.id", example(t, shop).Objectives
	p.paste(sqlEditor, scenario.SQL)
	p.shows(native(t, scenario), 0)
	p.waitForText(`[data-site="south"]`, "7k rows")
	p.press("Copy link")
	p.waitForText(alert, "real values")
	p.choose(`[aria-label="Example"]`, shop)
	p.shows(native(t, example(t, shop)), 0)
	p.equal("the question, with another scenario open", p.count(alert), 0)
}

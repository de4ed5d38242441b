package sites_test

import (
	"encoding/json"
	"flag"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/planfront/planfront/core/api"
)

var everyPick = flag.Bool("picks", false, "run each written query under every objective and transport for each site")

// TestCases plays the files of testdata, whose sections are commands:
//
//	database SITE SERVER OPTIONS   makes a database; "at" does so too, on the usual server
//	standby SITE OTHER             makes a site of a standby of the other's server
//	at SITE...                     runs statements as the superuser; "whole" holds every table
//	await SITE                     waits until a condition holds
//	sites SITE...                  names the sites of the runs, the client first
//	login USER SITE...             logs in as another user; the body has the options of the URL
//	flags FLAG...                  sets the flags of the runs and imports
//	via TRANSPORT...               names those that take turns in the runs, at first both
//	import                         saves a scenario for the runs
//	scenario                       takes the body for that, or with none goes back to running without
//	entries                        sets fields in the saved scenario's entries of tables
//	rows                           has queries, one a line, that must give the rows of the whole database.
//	                               A line "= QUERY" says what the one before means there
//	                               A JSON list before a query has the values of its parameters
//	refused WORDS                  has queries that must fail with those words, and print nothing
//	rows or refused WORDS          allows either, depending on the plan
func TestCases(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob("testdata/*.txtar")
	if len(files) == 0 {
		t.Fatal("there are no cases:", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(file)
			check(t, err)
			p := &player{fleet: newFleet(t), via: []string{"client", "fdw"}}
			for _, section := range archive.Files {
				p.play(strings.Fields(section.Name), string(section.Data))
			}
		})
	}
}

// player is a case as far as it has been played.
type player struct {
	*fleet
	flags []string
	via   []string
	saved *api.Scenario
	// variants holds the flags of each run of a query, until a command changes anything.
	variants [][]string
}

func (p *player) play(words []string, body string) {
	verb, args := words[0], words[1:]
	if verb == "rows" || verb == "refused" {
		_, reason, _ := strings.Cut(strings.Join(words, " "), "refused ")
		p.queries(body, verb == "rows", reason)
		return
	}
	p.variants = nil
	switch verb {
	case "database":
		p.create(args[0], args[1], strings.Join(args[2:], " "))
	case "standby":
		p.standby(args[0], p.databases[args[1]])
	case "at":
		for _, site := range args {
			if p.databases[site] == nil {
				p.create(site, "usual", "")
			}
			p.admin(site, body)
		}
	case "await":
		p.await(args[0], body)
	case "sites":
		p.sites = args
	case "login":
		for _, site := range args[1:] {
			p.databases[site].login, p.databases[site].options = args[0], body
		}
	case "flags":
		p.flags = args
	case "via":
		p.via = args
	case "import":
		p.saved, p.flags = new(p.analyzedImport()), nil
	case "scenario":
		p.saved = nil
		if body != "" {
			check(p.t, json.Unmarshal([]byte(body), &p.saved))
		}
	case "entries":
		p.entries(body)
	default:
		p.t.Fatalf("there is no command %q", verb)
	}
}

func (p *player) standby(site string, primary *database) {
	server, err := primary.server.StartStandby()
	check(p.t, err)
	p.t.Cleanup(server.Stop)
	p.add(site, &database{server: server, name: primary.name, login: primary.login})
}

func (p *player) await(site, condition string) {
	for deadline := time.Now().Add(time.Minute); p.admin(site, "select "+condition)[0] != "t"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("at %s, never: %s", site, condition)
		}
	}
}

func (p *player) analyzedImport() api.Scenario {
	for _, site := range p.sites {
		if p.admin(site, "select pg_is_in_recovery()")[0] == "f" {
			p.admin(site, analyze)
		}
	}
	return p.imported(p.flags)
}

func (p *player) entries(body string) {
	var changes map[string]json.RawMessage
	check(p.t, json.Unmarshal([]byte(body), &changes))
	for name, change := range changes {
		i := slices.IndexFunc(p.saved.Tables, func(table api.Table) bool { return table.Name == name })
		if i < 0 {
			p.t.Fatalf("the scenario has no table %s", name)
		}
		check(p.t, json.Unmarshal(change, &p.saved.Tables[i]))
	}
}

// allVariants returns flags for running as the case says, and with the work drawn to each site.
func (p *player) allVariants() [][]string {
	variants, scenario := [][]string{p.flags}, p.saved
	if scenario == nil {
		scenario = new(p.analyzedImport())
	} else {
		variants[0] = slices.Concat(p.flags, p.save(*scenario))
	}
	for i, site := range p.sites {
		picks := []string{"work", "network", "latency"}
		if !*everyPick {
			picks = picks[i%len(picks):][:1]
		}
		for _, pick := range picks {
			variants = append(variants, slices.Concat(p.flags, p.save(inflated(*scenario, site)), []string{"--pick", pick}))
		}
	}
	var carried [][]string
	for i, flags := range variants {
		for j, via := range p.via {
			if *everyPick || j == i%len(p.via) {
				carried = append(carried, slices.Concat(flags, transports[via]))
			}
		}
	}
	return carried
}

func (p *player) queries(body string, mayRun bool, reason string) {
	if p.variants == nil {
		p.variants = p.allVariants()
	}
	for entry := range strings.Lines(strings.ReplaceAll(p.expand(body), "\n= ", "\x00")) {
		query, meaning, differs := strings.Cut(strings.TrimSpace(entry), "\x00")
		if !differs {
			meaning = query
		}
		if query != "" {
			p.query(query, meaning, mayRun, reason)
		}
	}
}

// cutParameters returns a query's values as PostgreSQL takes them, and as flags.
func (p *player) cutParameters(line string) (query string, values [][]byte, flags []string) {
	if !strings.HasPrefix(line, "[") {
		return line, nil, nil
	}
	var texts []*string
	decoder := json.NewDecoder(strings.NewReader(line))
	check(p.t, decoder.Decode(&texts))
	for _, text := range texts {
		if text == nil {
			values, flags = append(values, nil), append(flags, "--param-null")
		} else {
			values, flags = append(values, append([]byte{}, *text...)), append(flags, "--param", *text)
		}
	}
	return line[decoder.InputOffset():], values, flags
}

func (p *player) query(query, meaning string, mayRun bool, reason string) {
	query, values, given := p.cutParameters(query)
	meaning, _, _ = p.cutParameters(meaning)
	var want answer
	if mayRun {
		var err error
		if want, err = p.answer(meaning, ordersItsRows(meaning), values...); err != nil {
			p.t.Errorf("%s\nfails on one database: %v", meaning, err)
			return
		}
	}
	for i, flags := range p.variants {
		got, fault := p.run(query, slices.Concat(flags, given)...), ""
		switch {
		case got.failed && (reason == "" || got.printed != "" || !strings.Contains(got.reason(), reason)):
			fault = "failed, but not as the case allows"
		case got.failed:
		case !mayRun:
			fault = "was not refused, and printed:\n" + got.printed[:min(len(got.printed), 200)]
		default:
			fault = want.difference(got.printed)
		}
		if fault != "" {
			p.t.Errorf("%s\nin variant %d, %s\n%s", query, i, fault, got.messages)
			return
		}
	}
}

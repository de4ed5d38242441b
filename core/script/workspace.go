package script

import "fmt"

// enter connects to a site that is known to be no pooler, and readies the session for a workspace.
func (w *writer) enter(site string) {
	w.connect(site)
	w.lines(`:neutral \gset`)
}

func (w *writer) setUp() {
	w.heading("Set up")
	for _, site := range w.Sites {
		w.enter(site)
		w.statements("begin", ":drop_workspace", ":create_workspace")
		w.perform("keep_private")
		for _, number := range w.Sources(site) {
			w.link(number)
		}
		w.statements("commit")
	}
}

// link makes sure that the site can read from the one of that number.
func (w *writer) link(number int) {
	source := w.Sites[number]
	server, password := w.variable(source, "server"), w.variable(source, "password")
	w.lines(`\if :{?`+server+"}",
		`  \set link :`+server,
		`  \set advice 'The reader needs a foreign server of that name, USAGE on it, and a user mapping to the user in the URL.'`,
		`\else`,
		`  \set link `+w.workspace.Server(number),
		fmt.Sprintf(`  \set advice 'Name a foreign server with -v %s=NAME, or send the password with -v %s=...'`, server, password),
		"  "+w.workspace.CreateServer(number, ":"+w.own(source, "address"))+";",
		"  "+w.workspace.CreateMapping(number, literal(w.own(source, "user")))+";",
		`  \if :{?`+password+"}",
		"    -- A server logs statements, but not the data of a COPY.",
		`    \setenv PLANFRONT_PASSWORD :`+password,
		"    create temporary table password (hex text);",
		`    \copy pg_temp.password from program 'printf %s "$PLANFRONT_PASSWORD" | od -An -v -tx1 | tr -d " \n"; echo'`,
		fmt.Sprintf("    do $$ begin execute format('%s', (select convert_from(decode(hex, 'hex'), 'UTF8') from pg_temp.password));", w.workspace.AddPassword(number, "%L")),
		"      exception when others or query_canceled then raise '%', sqlerrm; end $$;",
		"    drop table pg_temp.password;",
		`  \endif`,
		`\endif`,
		`\set `+w.own(source, "link")+" :link",
		`\set source `+argument(source))
	w.perform("check_link")
}

func (w *writer) tearDown() {
	w.heading("Tear down")
	for _, site := range w.Sites {
		w.enter(site)
		w.statements(":drop_workspace")
		w.lines(`\set held ` + shell("release "+literal(w.own(site, "held"))))
	}
}

package postgres

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/sitesql"
)

// clientSession is what every stage takes from the client's session.
type clientSession struct {
	// settings are those of sitesql.Settings, and values those of the stages' Session.
	settings, values map[string]string
}

func (r *run) readClientSession(ctx context.Context) error {
	client := r.hosts[0]
	r.client = clientSession{settings: maps.Clone(client.settings), values: map[string]string{}}
	var names, queries []string
	for _, stage := range r.Stages {
		for _, value := range stage.Session {
			if !slices.Contains(names, value.Setting) {
				names, queries = append(names, value.Setting), append(queries, value.SQL)
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	// One statement, so that statement_timestamp() is one value too.
	results, err := client.anchor.exec(ctx, "select "+strings.Join(queries, ", "))
	if err != nil {
		return err
	}
	for i, name := range names {
		r.client.values[name] = string(results[0].Rows[0][i])
	}
	return nil
}

// installed has the settings whose value a site may lack, with the words of a query that uses them.
var installed = map[string]*regexp.Regexp{
	"lc_monetary":                regexp.MustCompile(`\b(to_char|to_number|money)\b`),
	"lc_numeric":                 regexp.MustCompile(`\b(to_char|to_number)\b`),
	"lc_time":                    regexp.MustCompile(`\b(to_char|to_date|to_timestamp)\b`),
	"default_text_search_config": regexp.MustCompile(`ts(vector|query|_headline)|@@`),
}

// adoptSettings finds the client's settings that differ from those of the site's sessions.
func (r *run) adoptSettings(ctx context.Context, m *member) error {
	own := maps.Clone(m.host.settings)
	if !r.Single() {
		for _, neutral := range sitesql.Neutral() {
			own[neutral.Name] = neutral.Value
		}
	}
	for _, name := range sitesql.Settings() {
		setting := sitesql.Setting{Name: name, Value: r.client.settings[name]}
		if name == "search_path" && m.user != r.hosts[0].user {
			setting.Value = userInPath.ReplaceAllLiteralString(setting.Value, sitesql.Name(r.hosts[0].user))
		}
		if setting.Value == own[name] {
			continue
		}
		has, err := r.canSet(ctx, m, setting)
		if err != nil {
			return err
		}
		if has {
			m.settings = append(m.settings, setting)
		}
	}
	return nil
}

var userInPath = regexp.MustCompile(`"?\$user"?`)

// canSet reports whether the site takes a setting. That it does not is an error only if it matters.
func (r *run) canSet(ctx context.Context, m *member, setting sitesql.Setting) (bool, error) {
	uses := installed[setting.Name]
	if uses == nil || m.host.settings[setting.Name] == setting.Value {
		return true, nil
	}
	_, err := m.ask(ctx, sitesql.Set([]sitesql.Setting{setting}, true))
	if sqlState(err) != invalidParameterValue {
		return true, err
	}
	matters := slices.ContainsFunc(r.Stages, func(s api.Stage) bool { return s.Site == m.Name && uses.MatchString(s.SQL+r.Hidden[s.Name].Source) })
	if !matters && setting.Name == "lc_monetary" {
		found, err := m.ask(ctx, "select true from pg_attribute where atttypid in ('money'::regtype, 'money[]'::regtype) limit 1")
		if err != nil {
			return false, err
		}
		matters = found[0] != ""
	}
	if matters {
		return false, unfit("site %q cannot take the client's %s, %q; install that there, or add options=-c%%20%[2]s%%3D%[4]s to the client's URL",
			m.Name, setting.Name, setting.Value, m.host.settings[setting.Name])
	}
	return false, nil
}

// settingsOf returns the statement that gives a stage the client's session, until its transaction ends.
func (r *run) settingsOf(stage api.Stage) string {
	settings := slices.Clone(r.member(stage.Site).settings)
	for _, hidden := range r.Hidden[stage.Name].Settings {
		settings = append(settings, sitesql.Setting{Name: hidden.Name, Value: hidden.Value})
	}
	for _, value := range stage.Session {
		settings = append(settings, sitesql.Setting{Name: value.Setting, Value: r.client.values[value.Setting]})
	}
	return sitesql.Set(settings, true)
}

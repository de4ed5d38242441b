package live

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/sitesql"
)

// Hidden is what a stage takes from its session out of the planner's sight:
// within functions, policies, and the views that count as tables.
type Hidden struct {
	// Source is the text of all those.
	Source string
	// Settings are those that they read, where the client's values differ from the site's.
	Settings []Setting
}

// Setting is a setting with the client's value.
type Setting struct {
	sitesql.Setting
	// New is set if the site's session has not heard of it.
	New bool
}

// uses returns the names that must be asked for to tell what the object hides.
func (o *object) uses() Names {
	names := namesAmong(o.source())
	for _, used := range slices.Concat(identities.in(o.source()), extensionSettings.in(o.Extension)) {
		names.add(setting, Name{Name: used.Name})
	}
	return names
}

// hidden returns what a stage with these names hides, and the object in which it reads the clock, if any.
func (s *Objects) hidden(stage api.Stage, names Names) (h Hidden, clock *object, err error) {
	named := slices.DeleteFunc(s.named(stage.Site, names), func(o *object) bool { return o.Bypassed })
	var sources []string
	for _, o := range s.within(stage.Site, named...) {
		// Only the site knows that a function's parameter makes a time of 'now'.
		givenTheTime := takesTime.MatchString(o.Signature) && !o.Overload && (namesTime.MatchString(stage.SQL) || s.parameters.nameTheTime(stage))
		sources = append(sources, o.source())
		if clock == nil && (givenTheTime || readsClock.MatchString(o.source())) {
			clock = o
		}
		if stage.Site != s.sites[0] && computesSettingName(o.source()) {
			return Hidden{}, nil, fmt.Errorf("the %s at site %q reads a setting whose name it computes, so it cannot be given the client's value; "+
				"write the name as a literal there, or make that site the client", o, stage.Site)
		}
		for _, name := range bare(o.uses().Settings) {
			if h.Settings, err = s.forward(h.Settings, name, stage.Site, o); err != nil {
				return Hidden{}, nil, err
			}
		}
	}
	h.Source = strings.Join(sources, "\n")
	return h, clock, nil
}

func computesSettingName(source string) bool {
	return slices.ContainsFunc(readsSetting.FindAllStringSubmatch(source, -1), func(match []string) bool { return match[1] == "" })
}

// forward adds a setting that an object reads at a site, unless the site has the client's value already.
func (s *Objects) forward(settings []Setting, name, site string, reader *object) ([]Setting, error) {
	own, siteHas := s.value(site, name)
	clients, clientHas := s.value(s.sites[0], name)
	if known := extensionSettings.named(name); known != nil && !clientHas && siteHas {
		clients, clientHas = known.Usual, true
	}
	switch {
	// Every stage has the client's path, with the client's own name for $user.
	case name == "search_path", own == clients && siteHas == clientHas, slices.ContainsFunc(settings, func(s Setting) bool { return s.Name == name }):
		return settings, nil
	case identities.named(name) != nil:
		return nil, fmt.Errorf("the %s at site %q reads %s, which is %q there but %q at the client; connect to both alike, or make that site the client",
			reader, site, name, own, clients)
	case siteHas && s.counterpart(site, &object{Kind: setting, Name: name}).Fixed:
		return nil, fmt.Errorf("the %s at site %q reads the setting %s, which is %q there but %q at the client; make that site the client", reader, site, name, own, clients)
	case !clientHas:
		return nil, fmt.Errorf("the %s at site %q reads the setting %s, which that site has and the client lacks; add options=-c%%20%[3]s%%3DVALUE to the client's URL",
			reader, site, name)
	}
	return append(settings, Setting{sitesql.Setting{Name: name, Value: clients}, !siteHas}), nil
}

// check holds a plan's stages against the sites' objects. It returns what each hides, by its name.
func (s *Objects) check(stages []api.Stage, asked Names) (map[string]Hidden, error) {
	all := map[string]Hidden{}
	// A stage's own clock is one moment, and the client's, which every session value has, another.
	var ownClocks []string
	clientsClock := false
	for _, stage := range stages {
		names, err := namesIn(stage.SQL)
		if err != nil {
			return nil, err
		}
		// The other types and collations are those that the planner gives back to a column that came as text.
		names.Types = slices.DeleteFunc(names.Types, func(name Name) bool { return !slices.Contains(asked.Types, name) })
		names.Collations = slices.DeleteFunc(names.Collations, func(name Name) bool { return !slices.Contains(asked.Collations, name) })
		if err := s.means(stage.Site, names); err != nil {
			return nil, err
		}
		h, clock, err := s.hidden(stage, names)
		if err != nil {
			return nil, err
		}
		all[stage.Name] = h
		if clock != nil {
			ownClocks = append(ownClocks, fmt.Sprintf("the %s at site %q", clock, stage.Site))
		}
		clientsClock = clientsClock || slices.ContainsFunc(stage.Session, func(v api.SessionValue) bool { return v.Clock })
	}
	if len(ownClocks) > 1 || len(ownClocks) == 1 && clientsClock {
		return nil, fmt.Errorf("%s reads the time there, and the query would then have two; write the time as a literal in the rest of the query, "+
			"or read one site at a time, as the client", ownClocks[0])
	}
	return all, nil
}

package live

import (
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
)

// tablesRead returns the relations of its site that a function or operator may read, at any depth.
func (s *Objects) tablesRead(site string, o *object) []*object {
	var read Names
	for _, used := range s.within(site, o) {
		for _, match := range fromItem.FindAllStringSubmatch(fromOnwards.FindString(used.source()), -1) {
			read.add(relation, Name{anySchema, unquoted(match[1])})
		}
	}
	return s.named(site, read)
}

// readByRoutines returns the names of the tables that the named functions and operators read, and that several sites have.
func (s *Objects) readByRoutines(names Names) (shared []string) {
	for _, site := range s.sites {
		for _, o := range s.named(site, Names{Functions: names.Functions, Operators: names.Operators}) {
			for _, table := range s.tablesRead(site, o) {
				if slices.ContainsFunc(s.sites, func(other string) bool { return other != site && s.counterpart(other, table) != nil }) {
					shared = append(shared, table.Name)
				}
			}
		}
	}
	return shared
}

// readsSameRows fails unless one site's function, if it is called at another or the same, sees all the rows of its tables.
func (s *Objects) readsSameRows(o *object, home, site string) error {
	if s.counterpart(site, o) == nil {
		return nil
	}
	for _, read := range s.tablesRead(home, o) {
		if s.counterpart(site, read) == nil {
			return fmt.Errorf("the %s reads %s, which site %q lacks; call it in a view at site %q", o, read.Name, site, home)
		}
		for _, table := range s.today.Tables {
			holds := func(name string) bool {
				return slices.ContainsFunc(table.Sites, func(id catalog.SiteID) bool { return s.today.Network.Sites[id].Name == name })
			}
			switch {
			case !table.Name.At("").Is(catalog.Name{Schema: read.Schema, Object: read.Name}), !holds(home):
			case len(table.Fragments) > 1:
				return fmt.Errorf("the %s reads %s, of which site %q has only a part; if that is enough, call it in a view at each site, and name the view in --sharded",
					o, read.Name, site)
			case !holds(site):
				return fmt.Errorf("the %s reads %s, which is another table at site %q than at site %q; call it in a view at the site that you mean, "+
					"or if they are copies, add --replicated %[2]s", o, read.Name, site, home)
			}
		}
	}
	return nil
}

package live

import (
	"regexp"
	"slices"

	"github.com/planfront/planfront/core/sitesql"
)

var (
	identifier   = regexp.MustCompile(`(` + sitesql.Word + `)(\s*\()?`)
	fromOnwards  = regexp.MustCompile(sitesql.FromOnwards)
	fromItem     = regexp.MustCompile(sitesql.FromItem)
	readsSetting = regexp.MustCompile(sitesql.ReadsSetting)
	readsClock   = regexp.MustCompile(sitesql.ReadsClock)
	namesTime    = regexp.MustCompile(sitesql.NamesTime)
	takesTime    = regexp.MustCompile(sitesql.TakesTime)

	identities        = compile(sitesql.Identities())
	syntaxSettings    = compile(sitesql.SyntaxSettings())
	extensionSettings = compile(sitesql.ExtensionSettings())
)

type use struct {
	sitesql.Use
	pattern *regexp.Regexp
}

type uses []use

func compile(given []sitesql.Use) (all uses) {
	for _, u := range given {
		all = append(all, use{u, regexp.MustCompile(u.Pattern)})
	}
	return all
}

// in returns those that a text depends on.
func (all uses) in(text string) uses {
	return slices.DeleteFunc(slices.Clone(all), func(u use) bool { return !u.pattern.MatchString(text) })
}

// named returns the one of that name, or nil.
func (all uses) named(name string) *use {
	if i := slices.IndexFunc(all, func(u use) bool { return u.Name == name }); i >= 0 {
		return &all[i]
	}
	return nil
}

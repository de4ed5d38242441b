package inputs

import (
	"strconv"
	"strings"

	"github.com/planfront/planfront/ui/form"
	"github.com/planfront/planfront/ui/kit"
)

// listing is a filter and a place in a long list.
type listing struct {
	filter string
	page   int
}

const rowsPerPage = 10

func (l *listing) admits(name string) bool {
	return l.filter == "" || strings.Contains(strings.ToLower(name), strings.ToLower(strings.TrimSpace(l.filter)))
}

// narrow gives a group a filter and a pager if it needs them, and returns the
// bounds of the page among the admitted items.
func (l *listing) narrow(group *form.Group, noun string, all, admitted int) (start, end int) {
	if all > rowsPerPage || l.filter != "" {
		group.Tools = append([]form.Control{{
			Name: "Filter the " + noun, Class: "filter", Text: l.filter, Placeholder: "Filter " + strconv.Itoa(all) + " " + noun, Live: true,
			Set: func(text string) error { *l = listing{filter: text}; return nil },
		}}, group.Tools...)
	}
	pages := max(1, (admitted+rowsPerPage-1)/rowsPerPage)
	page := min(l.page, pages-1)
	if pages > 1 {
		group.Pager = &kit.Pager{Noun: "page of " + noun, At: page, Count: pages, Go: func(page int) { l.page = page }}
	}
	return page * rowsPerPage, min(admitted, (page+1)*rowsPerPage)
}

package page_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/planfront/planfront/core/api"
)

// inEditor returns the texts of some elements inside the SQL editor.
func (p *tab) inEditor(selector string) []string {
	p.Helper()
	return eval[[]string](p, script("[...document.querySelector(%s).shadowRoot.querySelectorAll(%s)].map(e => e.textContent)", sqlEditor, selector))
}

// complete types, waits for a name to be offered first, and takes it with Tab.
func (p *tab) complete(typed, offered string) {
	p.Helper()
	p.keys(typed)
	p.until("the completion "+offered, func() bool {
		labels := p.inEditor(".cm-tooltip:not(.cm-tooltip-autocomplete-disabled) .cm-completionLabel")
		return len(labels) > 0 && labels[0] == offered
	})
	eval[bool](p, "new Promise(done => setTimeout(done, 100, true))") // a list ignores keys as it opens
	p.keys(kb.Tab)
}

func TestEditorCompletesFromTheCatalog(t *testing.T) {
	scenario := api.Scenario{SQL: "select 1", Schema: `create table "Order Items" (quantity int, "user" text, "a""b" int)`}
	p := usePage(t, linkTo(t, scenario))
	p.paste(sqlEditor, "select 1 from ")
	p.complete("Ord", "Order Items")
	p.complete(" i where i.qua", "quantity")
	p.complete(" > 1 and i.us", "user")
	p.complete(" < 'x' and i.a", `a"b`)
	p.keys(" = 1")
	scenario.SQL = `select 1 from "Order Items" i where i.quantity > 1 and i."user" < 'x' and i."a""b" = 1`
	p.equal("the query", p.value(sqlEditor), scenario.SQL)
	p.shows(native(t, scenario), 0)
	p.equal("keywords", slices.Compact(p.inEditor(".keyword")), []string{"select", "from", "where", "and"})
	p.equal("the text box's name", eval[string](p, script(`document.querySelector(%s).shadowRoot.querySelector("[role=textbox]").ariaLabel`, sqlEditor)), "SQL")
}

func TestEnterAndTabKeepTheirMeaning(t *testing.T) {
	p := usePage(t, "")
	p.paste(sqlEditor, "select 1 from orders ")
	p.keys("o")
	p.until("completions", func() bool { return len(p.inEditor(".cm-completionLabel")) > 0 })
	p.keys(kb.Enter)
	p.equal("the first line", strings.SplitAfter(p.value(sqlEditor), "\n")[0], "select 1 from orders o\n")
	p.keys(kb.Tab)
	p.equal("focused editors", p.count(sqlEditor+":focus-within"), 0)
}

func TestASecondClickClosesAnEditorOnlyWhileTheWindowIsNarrow(t *testing.T) {
	p := usePage(t, "")
	p.press("Schema")
	p.resize(390, 900)
	p.press("Schema")
	p.waitFor(schemaEditor + "[hidden]")
	p.resize(1440, 900)
	p.press("Schema")
	p.press("Schema")
	p.press("Warnings")
	p.waitFor(".details .warnings") // so both clicks have been drawn
	p.equal("hidden editors of the schema", p.count(schemaEditor+"[hidden]"), 0)
}

package page_test

import (
	"html"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
)

const (
	markupName = `<img src=x onerror=console.error(1)>`
	quotedName = "a\"b'c\nd</text>&amp;\"]"
)

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// oddScenario gives both names to a table, a column and a site.
func oddScenario() api.Scenario {
	a, b := quoted(markupName), quoted(quotedName)
	return api.Scenario{
		Title: markupName, Description: markupName,
		SQL: "select " + a + "." + b + " from " + a + " left join " + b + " on " + a + "." + b + " = " + b + "." + a + " where " + b + "." + a + " > 1",
		Tables: []api.Table{
			{Name: markupName, Sites: []string{quotedName}, Columns: []api.Column{{Name: quotedName, Type: "int"}}},
			{Name: quotedName, Sites: []string{markupName}, Columns: []api.Column{{Name: markupName, Type: "int"}}},
		},
		Links: []api.Link{{From: markupName, To: quotedName}},
	}
}

// keepsNamesAsText goes through every view that shows a name.
func (p *tab) keepsNamesAsText(result *api.Result) {
	p.Helper()
	noImages := func(view string) {
		p.Helper()
		p.equal("images in "+view, eval[int](p, `[document, ...[...document.querySelectorAll("code-text, code-editor")].map(e => e.shadowRoot ?? e)]
			.flatMap(root => [...root.querySelectorAll("img:not(.cm-widgetBuffer), image, [onerror]")]).length`), 0)
	}
	p.shows(result, 0)
	for _, view := range []struct{ tab, selector string }{
		{"Statement", ".statement"}, {"Steps", ".steps"}, {"Warnings", ".warnings"}, {"Plans", ".legend"},
	} {
		p.press(view.tab)
		p.waitForText(view.selector, markupName)
		noImages(view.tab)
	}
	p.click(`.tree [data-op="join"]`)
	p.waitForText(".operator", markupName)
	p.waitForText(".legend", draw.Printable(quotedName))
	noImages("Operator")
	p.paste(sqlEditor, "select * from "+quoted(markupName+"?"))
	p.waitForText(alert, "onerror")
	noImages("an error")
}

func TestNamesStayTextInThePageAndItsExports(t *testing.T) {
	result := native(t, oddScenario())
	p := usePage(t, linkTo(t, oddScenario()))
	p.waitForText(".placement", markupName)
	p.press("Sites")
	p.waitForText(".map", markupName)

	// core/draw's tests hold these two against each format's grammar.
	p.equal("Mermaid", readFile(t, p.export("plan.mmd")), draw.Mermaid(result.Plans[0], result))
	p.equal("DOT", readFile(t, p.export("plan.dot")), draw.DOT(result.Plans[0], result))
	picture := p.export("plan.svg")
	p.keepsNamesAsText(result)

	p.press("Timeline")
	p.waitForText(".tree .run", markupName)
	p.equal("images in the timeline", p.count("img, image, [onerror]"), 0)

	p = newTab(t)
	p.visit("file://" + picture)
	p.equal("errors and images in the SVG", p.count("parsererror, img, [onerror]"), 0)
	p.waitForText("title", markupName)
	p.waitForText("title", draw.Printable(quotedName))
}

func TestEditableEmbedKeepsNamesAsTextAndLinksToItsEdits(t *testing.T) {
	p, _ := openHost(t, `<pre><code class="language-planfront editable">`+html.EscapeString(draft.Format(oddScenario()))+`</code></pre>`)
	embed := p.embed(0)
	embed.waitForText("h1", markupName)
	embed.keepsNamesAsText(native(t, oddScenario()))
	p.equal("images in the host", p.count("img"), 0)

	scenario := oddScenario()
	scenario.SQL = "select * from " + quoted(markupName)
	embed.paste(sqlEditor, scenario.SQL)
	embed.shows(native(t, scenario), 0)
	p.visit(embed.each("#full-page:not([hidden])", "e.href")[0])
	p.shows(native(t, scenario), 0)
	p.waitFor(".full")
}

package page_test

import "testing"

// violations runs axe-core, and lists what it finds. Whatever fades in or out is judged at rest.
const violations = `(async () => {
	const still = new CSSStyleSheet();
	still.replaceSync("* { animation: none !important; transition: none !important }");
	document.adoptedStyleSheets.push(still);
	const {violations} = await axe.run({preload: false, resultTypes: ["violations"]});
	document.adoptedStyleSheets = document.adoptedStyleSheets.filter(sheet => sheet !== still);
	return violations.flatMap(v => v.nodes.map(n => v.id + " at " + n.target + ": " + n.failureSummary));
})()`

// audit checks that the page is accessible and fits its window.
func (p *tab) audit(view string) {
	p.Helper()
	if !eval[bool](p, `"axe" in window`) {
		eval[bool](p, readFile(p, checkout, "node_modules/axe-core/axe.min.js")+";true")
	}
	p.equal(view+": violations", eval[[]string](p, violations), []string{})
	p.equal(view+": sideways overflow", eval[int](p, "document.documentElement.scrollWidth - document.documentElement.clientWidth"), 0)
}

func TestEveryViewIsAccessibleAndFitsItsWindow(t *testing.T) {
	p := usePage(t, linkTo(t, example(t, churn)))
	for scheme, width := range map[string]int64{"light": 1440, "dark": 390} {
		p.preferScheme(scheme)
		p.resize(width, 900)
		p.equal("dark", eval[bool](p, isDark), scheme == "dark")
		for _, view := range []string{"Plans", "Operator", "Statement", "Steps", "Warnings", "Export"} {
			p.press(view)
			p.audit(scheme + " " + view)
		}
	}
	p.press("Schema")
	p.paste(sqlEditor, "select * from nowhere")
	p.waitFor(alert)
	p.audit("an error")
}

func TestTheOtherViewsAreAccessibleInBothThemes(t *testing.T) {
	for _, view := range []string{"Workload", "Skyline", "Documents"} {
		t.Run(view, func(t *testing.T) {
			p := useView(t, view)
			for scheme, width := range map[string]int64{"light": 390, "dark": 1440} {
				p.preferScheme(scheme)
				p.resize(width, 900)
				p.audit(scheme + " " + view)
			}
		})
	}
}

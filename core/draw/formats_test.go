package draw

import (
	"encoding/json"
	"encoding/xml"
	"flag"
	"html"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/planfront/planfront/core/api"
)

var update = flag.Bool("update", false, "rewrite the golden files in testdata")

func sample(t *testing.T) *api.Result {
	t.Helper()
	data, err := os.ReadFile("testdata/result.json")
	if err != nil {
		t.Fatal(err)
	}
	var result api.Result
	if err := json.Unmarshal(data, &result); err != nil {
		t.Fatal(err)
	}
	return &result
}

func TestGoldenFiles(t *testing.T) {
	result := sample(t)
	for name, got := range map[string]string{
		"plan.txt":   Text(result.Plans[0], result),
		"plan.mmd":   Mermaid(result.Plans[0], result),
		"plan.dot":   DOT(result.Plans[0], result),
		"result.svg": ResultSVG(result, 0),
	} {
		if *update {
			if err := os.WriteFile("testdata/"+name, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile("testdata/" + name); err != nil || got != string(want) {
			t.Errorf("%s differs (%v); if that is intended, run with -update. Got:\n%s", name, err, got)
		}
	}
}

// element is a parsed SVG element.
type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Text     string     `xml:",chardata"`
	Children []element  `xml:",any"`
}

func parseSVG(t *testing.T, document string) element {
	t.Helper()
	var root element
	if err := xml.Unmarshal([]byte(document), &root); err != nil {
		t.Fatalf("%v in\n%s", err, document)
	}
	if root.XMLName != (xml.Name{Space: "http://www.w3.org/2000/svg", Local: "svg"}) {
		t.Fatalf("the root is %v", root.XMLName)
	}
	if strings.Contains(document, "NaN") || strings.Contains(document, "Inf") {
		t.Fatalf("a number is not finite in\n%s", document)
	}
	return root
}

func (e element) attr(name string) string {
	for _, attr := range e.Attrs {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

func (e element) all(keep func(element) bool) []element {
	var found []element
	if keep(e) {
		found = append(found, e)
	}
	for _, child := range e.Children {
		found = append(found, child.all(keep)...)
	}
	return found
}

func (e element) having(attr string) []element {
	return e.all(func(e element) bool { return e.attr(attr) != "" })
}

func (e element) ofClass(class string) []element {
	return e.all(func(e element) bool { return slices.Contains(strings.Fields(e.attr("class")), class) })
}

func oddNames() []string {
	return []string{
		`<img src=x onerror=alert(1)>`, `"]; click n0 "x`, "two\nlines\r", "\x00\x1b[31m\u202e\ufffe\xff", `back\N\`,
		"&lt;#35; ]]> -->", "`*x*` _y_ $$z$$", "%%{init:{}}%% fa:fa-x", "注文 🙂",
	}
}

func named(name string) *api.Result {
	scan := &api.Node{Label: api.Label{Op: "scan", Table: name, Detail: name}, Index: name, ID: name, Estimate: name, Site: name}
	plan := api.Plan{Name: name, Tree: scan}
	return &api.Result{Plans: []api.Plan{plan}, Baselines: []api.Plan{plan}, Sites: []string{name}, Client: name + "2"}
}

func TestNamesStayTextInSVG(t *testing.T) {
	tags := func(root element) (tags []string) {
		for _, e := range root.all(func(element) bool { return true }) {
			tags = append(tags, e.XMLName.Local+strings.Repeat("@", len(e.Attrs)))
		}
		return slices.Compact(tags) // a longer name may wrap into more lines
	}
	plain := tags(parseSVG(t, ResultSVG(named("plain"), 1)))
	for _, name := range oddNames() {
		root := parseSVG(t, ResultSVG(named(name), 1))
		if !slices.Equal(tags(root), plain) {
			t.Errorf("%q changed the elements or their attributes", name)
		}
		if got := root.having("data-site")[0].attr("data-site"); got != Printable(name) {
			t.Errorf("%q reads back as %q", name, got)
		}
	}
}

func TestNamesStayTextInGraphs(t *testing.T) {
	// Each pattern is the format's own rule for where a label ends.
	mermaidLabel := regexp.MustCompile(`(?m)^  n0\["((?:[^"<>&#*:%$\\` + "`" + `]|#\d+;|<br/>)*)"\]$`)
	dotLabel := regexp.MustCompile(`(?m)^  n0 \[label="((?:[^"\\]|\\["\\n])*)", color="#\w+", fillcolor="#\w+"\]$`)
	for _, name := range oddNames() {
		result, want := named(name), "Scan "+Printable(name)+" at "+Printable(name)
		mermaid := mermaidLabel.FindStringSubmatch(Mermaid(result.Plans[0], result))
		if mermaid == nil || !strings.HasPrefix(html.UnescapeString(strings.ReplaceAll(mermaid[1], "#", "&#")), want) {
			t.Errorf("Mermaid for %q:\n%s", name, Mermaid(result.Plans[0], result))
		}
		dot := dotLabel.FindStringSubmatch(DOT(result.Plans[0], result))
		if dot == nil || !strings.HasPrefix(html.UnescapeString(strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(dot[1])), want) {
			t.Errorf("DOT for %q:\n%s", name, DOT(result.Plans[0], result))
		}
	}
}

func TestNamesAddNoLinesOrControlCharacters(t *testing.T) {
	plain := named("plain")
	for _, write := range []func(api.Plan, *api.Result) string{Text, Mermaid, DOT} {
		lines := strings.Count(write(plain.Plans[0], plain), "\n")
		for _, name := range oddNames() {
			result := named(name)
			got := write(result.Plans[0], result)
			hidden := strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) })
			if hidden || strings.Count(got, "\n") != lines {
				t.Errorf("%q gives %q", name, got)
			}
		}
	}
}

func TestEmptyResultsDraw(t *testing.T) {
	for _, selected := range []int{-1, 0, 7} {
		parseSVG(t, ResultSVG(&api.Result{}, selected))
		parseSVG(t, ResultSVG(&api.Result{Plans: []api.Plan{{}}}, selected))
	}
}

func TestUnits(t *testing.T) {
	for _, c := range []struct {
		objective api.Objective
		value     float64
		want      string
	}{
		{api.Latency, 0, "0 s"}, {api.Latency, 4.2e-6, "4.2 µs"}, {api.Latency, 0.34, "340 ms"}, {api.Latency, 0.9996, "1 s"},
		{api.Work, 250, "250 s"}, {api.Work, 1800, "30 min"}, {api.Work, 9000, "2.5 h"}, {api.Work, 3e20, "3e+20 s"},
		{api.Network, 0, "0 B"}, {api.Network, 12.4, "12 B"}, {api.Network, 999_600, "1 MB"}, {api.Network, 1.234e9, "1.23 GB"},
		{api.Network, 5e30, "5e+30 B"},
		{api.Money, 0, "$0"}, {api.Money, 0.00012345, "$0.000123"}, {api.Money, 1.5, "$1.50"}, {api.Money, 12345, "$12.3k"},
		{api.Rows, 0.25, "0.25"}, {api.Rows, 17.6, "18"}, {api.Rows, 1_400_000, "1.4M"}, {api.Rows, 2e300, "2e+300"},
	} {
		if got := Quantity(c.objective, c.value); got != c.want {
			t.Errorf("Quantity(%s, %g) = %q, want %q", c.objective, c.value, got, c.want)
		}
	}
}

func TestFragmentsAndPredictionsShowInEveryFormat(t *testing.T) {
	for predicted, want := range map[float64]string{90: "predicted 90, 16× too few", 1500: "predicted 1.5k", 7000: "predicted 7k, 5× too many"} {
		scan := &api.Node{Label: api.Label{Op: "scan", Table: "orders", Alias: "o", Fragment: "eu"}, Rows: 1400, Predicted: &predicted}
		if got := Prediction(scan); got != want {
			t.Errorf("%q, want %q", got, want)
		}
		for _, write := range []func(api.Plan, *api.Result) string{Text, Mermaid, DOT, TreeSVG} {
			got := write(api.Plan{Tree: scan}, &api.Result{})
			if !strings.Contains(got, "Scan orders (eu) o") || !strings.Contains(got, "predicted "+Count(predicted)) {
				t.Errorf("the fragment or the prediction is missing in\n%s", got)
			}
		}
	}
}

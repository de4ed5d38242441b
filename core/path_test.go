package core_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

const sections = `<!DOCTYPE book [<!-- it's no node > -->]><book xmlns:m="urn:meta">
<part n="1"><s n="a"><s n="b"/><s n="c"/></s>text<s n="d" m:draft="yes"/></part>
<part n="2"><?page 7?><s n="e"/><m:note n="f"/></part>
</book>`

func runPath(t *testing.T, request api.PathRequest, options core.Options) *api.PathResult {
	t.Helper()
	result, err := core.Path(t.Context(), request, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// told returns an answer's value, or the text of its matches.
func told(answer api.PathAnswer) string {
	if answer.Value != nil {
		return *answer.Value
	}
	var texts []string
	for _, match := range answer.Matches {
		texts = append(texts, match.Text)
	}
	return strings.Join(texts, " ")
}

// These are the cases that the library, or libxml2, gets wrong alone. e2e/path covers the rest.
func TestPathFollowsTheStandard(t *testing.T) {
	for query, want := range map[string]string{
		"//s[1]/@n":                              "a b e",
		"(//s)[1]/@n":                            "a",
		"/descendant::s[1]/@n":                   "a",
		"//s[last()]/@n":                         "c d e",
		"//s[@n > 'a' or @n != 'b'][1]/@n":       "a c e",
		"//*//s/@n":                              "a b c d e",
		"//*/descendant::s[2]/@n":                "b c",
		"//s/ancestor::*[1]/@n":                  "1 a 2",
		"//s/preceding::s[1]/@n":                 "b c d",
		"//part[(s | m:note)[2]/@n = 'f']/@n":    "2",
		"//s[following::m:note and @n = 'b']/@n": "b",
		"//part[1]/@n/following::s[1]/@n":        "a",
		"count(//s/@n/following::*)":             "6",
		"//m:*/@n | //@m:*":                      "yes f",
		"//processing-instruction()":             "7",
		"(//part[1]/text() | //s/s/@n)[last()]":  "text",
		"count(/.//.) = count(//node()) + 1":     "true",
		"count(//comment())":                     "0",
		"number('-')":                            "NaN",
		"1 div 3":                                "0.3333333333333333",
		"-1 div 0":                               "-Infinity",
		"count(//s[1 div count(//x) > 1e300])":   "5",
		"count(//s[1 div (-count(//x)) < 0])":    "5",
		"count(//ꙮ)":                             "0",
		"1" + strings.Repeat(" + 1", 900):        "901",
		"//s[" + strings.Repeat("@n = 'x' or ", 300) + "position() = 2]/@n":   "c d",
		strings.Repeat("//*[", 90) + "1" + strings.Repeat("]", 90) + "/@none": "",
	} {
		result := runPath(t, api.PathRequest{XML: sections, Queries: []string{query, query}}, core.Options{})
		if cold, warm := told(result.Results[0]), told(result.Results[1]); cold != want || warm != want {
			t.Errorf("%.80s: got %q and then %q, want %q", query, cold, warm, want)
		}
	}
}

func TestPathFollowsTheLongestKnownPrefix(t *testing.T) {
	steps := []struct{ query, shortcut string }{
		{"/book/part[@n = 1]/s", ""},
		{`book / child::part[ attribute::n=1.0 ] /s/s`, `book / child::part[ attribute::n=1.0 ] /s`},
		{"/book/part[@n = 1]/text()", "/book/part[@n = 1]"},
		{"/book/part[@n = 1][2]", ""},
		{"count(/book/part[@n = 1]/s/s)", "/book/part[@n = 1]/s/s"},
		{"/book/part[@n = 3]/s", ""},
		{"/book/part[@n = 3]/x/y", "/book/part[@n = 3]"},
	}
	request := api.PathRequest{XML: sections}
	for _, step := range steps {
		request.Queries = append(request.Queries, step.query)
	}
	result := runPath(t, request, core.Options{})
	for i, answer := range result.Results {
		if answer.Shortcut != steps[i].shortcut {
			t.Errorf("%s went by %q, want %q", steps[i].query, answer.Shortcut, steps[i].shortcut)
		}
	}
	if visited := result.Results[6].Visited; visited != 0 {
		t.Errorf("a path behind an empty edge took %d steps", visited)
	}
}

func TestPathSharesWalksBelowAnyNode(t *testing.T) {
	shelf := "<shelf>" + strings.Repeat("<box><x/><x/></box>", 20) + "<a k='1'/><a k='2'/></shelf>"
	result := runPath(t, api.PathRequest{
		XML: "<r>" + shelf + shelf + "</r>", Queries: []string{"/r/shelf[2]//a[@k = 1]", "/r/*[last()]//a[2]"},
	}, core.Options{})
	first, second := result.Results[0], result.Results[1]
	if second.Count != 1 || second.Shortcut != "//a" || 10*second.Visited > first.Visited {
		t.Errorf("got %+v after %d steps", second, first.Visited)
	}
}

func TestPathStepsAreLinear(t *testing.T) {
	const siblings = 3000
	result := runPath(t, api.PathRequest{XML: "<r>" + strings.Repeat("<a k='1'><b/></a>", siblings) + "</r>", Warp: new(false), Queries: []string{
		"//a/following::b", "//a/preceding::x", "//a/following-sibling::x", "//a/preceding-sibling::a[@k][1]", "//a[last()]",
		"//a[following-sibling::a]", "//a[position() > count(//b) - 2]", "//*//*//*", "//a | //b", "//a/following::a[position() < 3]",
	}}, core.Options{})
	for i, answer := range result.Results {
		if answer.Visited > 20*siblings {
			t.Errorf("query %d took %d steps", i, answer.Visited)
		}
	}
}

func laughs(levels int) string {
	var entities strings.Builder
	for i := range levels {
		fmt.Fprintf(&entities, `<!ENTITY e%d "%s">`, i+1, strings.Repeat(fmt.Sprintf("&e%d;", i), 10))
	}
	return fmt.Sprintf("<!DOCTYPE a [<!ENTITY e0 'lol'>%s]>\n<a>&e%d;</a>", &entities, levels)
}

func TestPathRefusesDocuments(t *testing.T) {
	for _, c := range []struct {
		xml     string
		limits  api.Limits
		code    api.Code
		message string
	}{
		{"<!DOCTYPE a [<!ENTITY e SYSTEM 'notes.txt'>]>\n<a>&e;</a>", api.Limits{}, api.Unsupported, "xml:2:4: the entity &e; is external"},
		{"<!DOCTYPE a [<!ENTITY e PUBLIC 'p' 'n.txt'><!ENTITY f '&e;'>]>\n<a x='&f;'/>", api.Limits{}, api.Unsupported, "xml:2:7: the entity &f; is external"},
		{"<!DOCTYPE a [<!ENTITY % p SYSTEM 'a.dtd'> %p;]>\n<a>&e;</a>", api.Limits{}, api.SyntaxError, "no external DTD or parameter entity"},
		{"<!DOCTYPE a [<!ENTITY e '<b/>'>]>\n<a>&e;</a>", api.Limits{}, api.Unsupported, "holds markup"},
		{"<!DOCTYPE a [<!ENTITY e '&f;'><!ENTITY f '&e;'>]><a>&e;</a>", api.Limits{}, api.LimitExceeded, "refers to itself"},
		{laughs(12), api.Limits{}, api.LimitExceeded, "xml:2:4: &e12; expands to too much"},
		{"<!DOCTYPE a [<!ENTITY e '" + strings.Repeat("x", 1e4) + "'>]><a>" + strings.Repeat("&e;", 1e4) + "</a>", api.Limits{}, api.LimitExceeded, "too much"},
		{strings.Repeat("<a>", 1e5), api.Limits{}, api.LimitExceeded, "xml:1:3001: elements are nested more than 1000 deep"},
		{"<a>12345</a>", api.Limits{DataBytes: 10}, api.LimitExceeded, "12 bytes"},
		{"<a>" + strings.Repeat("<b/>", 1000) + "</a>", api.Limits{SearchBytes: 1e4}, api.LimitExceeded, "memory"},
		{"<a xmlns='" + strings.Repeat("u", 3000) + "'/>", api.Limits{}, api.LimitExceeded, "longer than 2048"},
		{"", api.Limits{}, api.SyntaxError, "has no element"},
	} {
		_, err := core.Path(t.Context(), api.PathRequest{XML: c.xml}, core.Options{Limits: c.limits})
		if fault, ok := errors.AsType[*api.Error](err); !ok || fault.Code != c.code || fault.Path != "xml" || !strings.Contains(err.Error(), c.message) {
			t.Errorf("%.60q: got %v, want %s with %q", c.xml, err, c.code, c.message)
		}
	}
}

func TestPathRefusesQueries(t *testing.T) {
	xml := "<r>" + strings.Repeat("<a>"+strings.Repeat("text ", 20)+"</a>", 500) + "</r>"
	for query, want := range map[string]string{
		"":                                 "1:1: expected a step or a value, but the query ends",
		"//a b":                            `1:5: expected an operator or the end of the query at "b"`,
		"//a/":                             "1:5: expected a step",
		"/ /a":                             "1:3: expected an operator",
		"//a[1":                            "expected ]",
		"//a[\n@x = 'b]":                   "2:6: this string has no closing quote",
		"//a/(b, c)":                       "expected a step",
		"//q:a":                            `unknown namespace prefix "q"`,
		"//folowing::a":                    `did you mean "following"`,
		"//namespace::*":                   "not supported",
		"id('a')":                          "//*[@id=",
		"$x":                               "variables",
		"matches(., 'a')":                  `unknown XPath 1.0 function "matches"`,
		"count(1)":                         "1:7: count() needs nodes, but 1 is a number",
		"'a'[1]":                           "a predicate needs nodes",
		"//a | true()":                     "| needs nodes",
		"substring('a')":                   "takes 2 or 3 arguments, not 1",
		"//a\x00":                          "NUL",
		"//a[count(../a[../a = 'x']) > 0]": "more than its budget of 1000000 steps",
		strings.Repeat("(", 5e4):           "nested more than 100 deep",
		strings.Repeat("1+", 2e4) + "1":    "more than 1000 operators",
		strings.Repeat("/a", 2e4):          "more than 1000 operators or steps",
		strings.Repeat("-", 1e5):           "more than the limit of 65536",
		"concat(" + strings.Repeat("/,", 100) + "'')": "bytes of memory",
	} {
		_, err := core.Path(t.Context(), api.PathRequest{XML: xml, Queries: []string{"/", query}, Budget: 1e6}, core.Options{Limits: api.Limits{SearchBytes: 4e6}})
		if fault, ok := errors.AsType[*api.Error](err); !ok || fault.Path != "queries[1]" || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", query, err, want)
		}
	}
}

func TestPathRefusesTooManyNodesBeforeItParses(t *testing.T) {
	options, tags := core.Options{Limits: api.Limits{SearchBytes: 1e4}}, strings.Repeat("<b/>", 1000)
	// Parsing would stop at the stray ampersand.
	if _, err := core.Path(t.Context(), api.PathRequest{XML: "<a>&" + tags + "</a>"}, options); err == nil || !strings.Contains(err.Error(), "memory") {
		t.Errorf("got %v", err)
	}
	quoted := "<a><!--" + tags + "--><![CDATA[" + tags + "]]><?p " + tags + "?></a>"
	if _, err := core.Path(t.Context(), api.PathRequest{XML: quoted}, options); err != nil {
		t.Errorf("what only looks like tags is refused: %v", err)
	}
}

func TestPathStopsWithinAQuery(t *testing.T) {
	request := api.PathRequest{XML: "<r>" + strings.Repeat("<a/>", 1000) + "</r>", Queries: []string{"//a[../a[../a = 1]]"}, Budget: 1e18}
	_, err := core.Path(t.Context(), request, core.Options{Limits: api.Limits{Budget: 1e5}})
	if fault, ok := errors.AsType[*api.Error](err); !ok || fault.Code != api.BudgetExceeded {
		t.Errorf("a request raised the host's budget: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := core.Path(ctx, request, core.Options{Progress: func(api.Progress) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled", err)
	}
}

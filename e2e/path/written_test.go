package path

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

func TestDocumentsAsPeopleWriteThem(t *testing.T) {
	queries := []string{
		"count(//node())", "count(//@*)", "count(//text())", "count(//b)", "count(//p:b)", "count(//p:*)", "count(//@p:*)", "string(/)",
		"string(//@x)", "string-length(//@x)", "string(//comment())", "string(//processing-instruction())", "name(/*)", "namespace-uri(/*/*)",
		"count(//*[lang('en')])", "count(//*[local-name() = 'b'])", "translate(//@x, ' ', '_')",
	}
	for name, document := range map[string]string{
		"byte order mark":   "\uFEFF<?xml version='1.0' encoding='UTF-8'?><a x='é'>ü<b/></a>",
		"CRLF":              "<a\r\n x='1\r\n2'>\r\n<b>x\ry</b><!--a\r\nb-->\r\n</a>\r\n",
		"attribute spaces":  "<a x='1\t2&#9;3\n4' y=\"'\n\"/>",
		"references":        "<a x='&lt;&quot;&#x1F600;'>&amp;amp;&#65;&gt;</a>",
		"CDATA":             "<a>1<![CDATA[<b>&x;]]>2<b/><![CDATA[ ]]></a>",
		"around the root":   "<?xml version='1.0'?>\n<!-- c -->\n<?style href='a' ?>\n<a/>\n<!-- d -->\n",
		"external DTD":      `<!DOCTYPE a SYSTEM "absent.dtd"><a><b/></a>`,
		"unused entity":     `<!DOCTYPE a [<!ENTITY e SYSTEM "absent.txt"><!ELEMENT a (b*)>]><a><b/><!--&e;--></a>`,
		"entities":          `<!DOCTYPE a [<!ENTITY c "&#169; &n;"><!ENTITY n 'A &amp; "B" &#38;#60;'><!ENTITY n "2">]><a x="&c;">&c;&n;!</a>`,
		"entity with lines": "<!DOCTYPE a [<!ENTITY e '1\n2'><!ENTITY none ''>]><a x='&e;'>&e;&none;</a>",
		"default namespace": `<a xmlns="urn:p" x="1"><b/><b xmlns=""><b/></b><q:b xmlns:q="urn:p" q:x="2"/></a>`,
		"rebound prefix":    `<p:a xmlns:p="urn:other"><p:b/><p:b xmlns:p="urn:p" p:x="1"><p:b/></p:b><p:b/></p:a>`,
		"languages":         `<a xml:lang="EN-us"><b/><b xml:lang="eng"><b/></b></a>`,

		"version 1.1":  "<?xml version='1.1' encoding='UTF-8'?><a x='1\u0085'>\u2028<b/></a>",
		"version 1.23": `<?xml version="1.23"?><a/>`,
	} {
		t.Run(name, func(t *testing.T) {
			agree(t, api.PathRequest{XML: document, Queries: queries, Namespaces: []api.Namespace{{Prefix: "p", URI: "urn:p"}}, Matches: new(math.MaxInt32)})
		})
	}
}

// libxml2 takes these instructions for nodes, so it is asked only about values.
func TestInstructionsInTheDoctypeHoldAnyText(t *testing.T) {
	for _, text := range []string{"don't", `5" disk`, "a > b", "a < b", "]>", "<!--", `<!ENTITY e "no">`, "<!ATTLIST a x ID #IMPLIED>"} {
		document := "<!DOCTYPE a [<?p " + text + `?><!ENTITY f "<?"><!-- <? --><!ENTITY e "yes">]><a x=" &e;">&e;</a>`
		agree(t, api.PathRequest{XML: document, Queries: []string{"string(/a)", "string(/a/@x)"}})
	}
}

func TestAttributesAreNormalizedByTheirType(t *testing.T) {
	for _, declarations := range []string{
		"a x CDATA #IMPLIED", "a x NMTOKENS #IMPLIED", "a x NMTOKEN #REQUIRED", "a x ID #IMPLIED", "a x IDREF #IMPLIED", "a x IDREFS #IMPLIED",
		"a x ENTITY #IMPLIED", "a x ENTITIES #IMPLIED", "a x (m|CDATA) #IMPLIED", "a x ( CDATA | n ) #IMPLIED", "a x NOTATION (m | n) #IMPLIED",
		"a y CDATA #FIXED ' x ID ' x NMTOKENS 'm'", "a y ( m | n ) 'm'\n\tx CDATA #IMPLIED", "b x NMTOKENS #IMPLIED", "p:b p:x NMTOKENS #IMPLIED",
		"a x CDATA #IMPLIED x ID #IMPLIED", "a x ID #IMPLIED><!ATTLIST a x CDATA #IMPLIED", "a xmlns:q NMTOKEN #IMPLIED", "a",
	} {
		const value = "'  m \n\t&e;&#32;&#32;n&#9;\u00a0 '"
		document := "<!DOCTYPE a [<!ENTITY e ' 1  2 '><!ATTLIST " + declarations + ">]><a xmlns:p='urn:p' xmlns:q=' urn:p' y=' m' x=" + value +
			"><b x=" + value + "/><p:b x=" + value + " p:x=" + value + "/><q:b/></a>"
		t.Run(declarations, func(t *testing.T) {
			agree(t, api.PathRequest{XML: document, Namespaces: []api.Namespace{{Prefix: "p", URI: "urn:p"}}, Queries: []string{
				"string(/a/@x)", "string(/a/@y)", "string(/a/b/@x)", "string(/a/p:b/@x)", "string(/a/p:b/@p:x)", "count(//p:b)",
			}})
		})
	}
}

// The characters are those on both sides of each bound in the Fifth Edition's productions.
func TestNamesAreThoseOfTheFifthEdition(t *testing.T) {
	for _, bound := range []rune{
		'-', '0', 'A', '[', '_', 'a', '{', 0xB7, 0xB8, 0xC0, 0xD7, 0xD8, 0xF7, 0xF8, 0x300, 0x370, 0x37E, 0x37F, 0x2000, 0x200C, 0x200E, 0x203F, 0x2041,
		0x2070, 0x2190, 0x2C00, 0x2FF0, 0x3001, 0xF900, 0xFDD0, 0xFDF0, 0xFFFD, 0x10001, 0xF0000,
	} {
		for _, name := range []string{string(bound - 1), string(bound), "a" + string(bound-1), "a" + string(bound)} {
			document := "<" + name + "/>"
			_, ours := core.Path(t.Context(), api.PathRequest{XML: document}, core.Options{})
			if theirs := xmllint(t, document, "--noout").Run(); (ours == nil) != (theirs == nil) {
				t.Errorf("%+q: got %v, but xmllint says %v", name, ours, theirs)
			}
		}
	}
}

// libxml2 reads such names in documents but not in queries, so it is asked with name().
func TestQueriesTakeNamesOfTheFifthEdition(t *testing.T) {
	for _, name := range []string{"ስም", "ᏣᎳᎩ", "ឈ្មោះ", "𠮷田", "a‿b", "😀", "€", "٣", "a\u1680", "名前", "né"} {
		named := strings.NewReplacer("§", name)
		document := named.Replace(`<!DOCTYPE § [<!ENTITY § "1">]><§ xmlns:§="urn:p"><?§ x?><a §="&§;"><§/><§:§ §:§="2"/></a><a b="3"><§>&§;</§><§b/></a></§>`)
		queries := []string{"count(/§/a/§)", "count(//§)", "count(//§:§)", "sum(//@§)", "sum(//@§:§)", "count(//a[§ = 1])", "count(//*[@§])", "count(//a/§[1]/ancestor::§)"}
		request, commands := api.PathRequest{XML: document}, []string{}
		for _, query := range queries {
			request.Queries = append(request.Queries, named.Replace(query))
			commands = append(commands, "xpath "+strings.NewReplacer("§:§", named.Replace("*[name()='§:§']"), "§", named.Replace("*[name()='§']")).Replace(query))
		}
		result, err := core.Path(t.Context(), request, core.Options{})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for i, reply := range shell(t, document, commands) {
			if got, same := compare(result.Results[i], strings.TrimSpace(reply)); !same || got == "0" {
				t.Errorf("%s: got %s, but xmllint says %s", request.Queries[i], got, reply)
			}
		}
	}
}

func TestMalformedDocumentsFailOnTheSameLine(t *testing.T) {
	firstError := regexp.MustCompile(`document\.xml:(\d+): \w+ error`)
	for _, document := range []string{
		"<a>\n<b>\n</a>\n", "<a>\n<b/>\n", "<a/>\n\n<b/>", "<a/>\ntext", "\ntext<a/>", "<a/>\n</a>", "\n\n",
		"<a>\n<b x=1/></a>", "<a>\n<b x/></a>", "<a>\n<b x='1' x='2'/></a>", "<a>\n<b x='1'y='2'/></a>", "<a>\n<b x='<'/></a>",
		"<a>\r\n\r\nR&D</a>", "<a>\n&nbsp;</a>", "<a>\n&#0;</a>", "<a>\n&#xD800;</a>", "<a>\n<b x='&#xDFFF;'/></a>", "<a>\n1 < 2</a>", "<a>\n]]></a>", "<a>\n\x01</a>", "<a>\n\xe9</a>",
		"<a>\n<!-- a -- b --></a>", "<a>\n<!-- a\n</a>", "<a>\n<![CDATA[\n</a>", "<a>\n<1b/></a>", "<a>\n<b", "<a>\n<!DOCTYPE a></a>",
		"\n<?xml version='1.0'?><a/>", "<a>\n<p:b/></a>", "<a>\n<b p:x='1'/></a>", "<a>\n<b xmlns:p='u' xmlns:p='u'/></a>",
		"<a xmlns:p='u' xmlns:q='u'>\n<b p:x='1' q:x='2'/></a>", "<a>\n<B></b></a>", "\n<![CDATA[ ]]><a/>",
		"<?xml version='2.0'?>\n<a/>", "<?xml version='1.1'?><a>\n&#1;</a>", "<!DOCTYPE a [\n<?p don't]><a/>", "<a>\n<a:b:c/></a>", "<a>\n</a b>", "<a>\n<b/ ></a>",
		"<!DOCTYPE a [<!ENTITY e 'x'>]><a>\n&e</a>", "<a>\n&#x;</a>", "<a>\n&#x110000;</a>", "<a>\n<? p?></a>", "<a>\n<!- c -></a>", "<a>\n<b x=“1”/></a>", "<a>\n<b x='1/>\n</a>",
	} {
		output, _ := xmllint(t, document, "--noout").CombinedOutput() // a namespace error leaves the status 0
		theirs := firstError.FindSubmatch(output)
		_, err := core.Path(t.Context(), api.PathRequest{XML: document}, core.Options{})
		ours, ok := errors.AsType[*api.Error](err)
		if !ok || theirs == nil || ours.Code != api.SyntaxError || strconv.Itoa(ours.Line) != string(theirs[1]) {
			t.Errorf("%q: got %v, but xmllint says\n%s", document, err, output)
		}
	}
}

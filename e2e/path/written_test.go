package path

import (
	"errors"
	"math"
	"regexp"
	"strconv"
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
	} {
		t.Run(name, func(t *testing.T) {
			agree(t, api.PathRequest{XML: document, Queries: queries, Namespaces: []api.Namespace{{Prefix: "p", URI: "urn:p"}}, Matches: new(math.MaxInt32)})
		})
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

// Package generate makes random XML documents, and XPath 1.0 queries over the
// whole grammar. Names and values are few, so that most queries select something.
package generate

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Generator makes the same documents and queries for the same seed.
type Generator struct {
	*rand.Rand
	// earlier holds the paths made so far, which later queries repeat and extend.
	earlier []path
}

// New returns a generator.
func New(seed uint64) *Generator { return &Generator{Rand: rand.New(rand.NewPCG(seed, 0))} }

func (g *Generator) oneOf(words ...string) string { return words[g.IntN(len(words))] }

func (g *Generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *Generator) elementName() string {
	return g.oneOf("a", "a", "a", "b", "b", "b", "c", "c", "div", "p:a", "né-1")
}

// text has no minus sign, because libxml2 reads one that a substring leaves alone as 0.
func (g *Generator) text() string {
	return g.oneOf("1", "2", "3", "1", "2", "10", "0", "2.5", " 2 ", "x", "y", "x y", "añb", "")
}

// Document returns a document with so many elements, which declares the prefix p.
func (g *Generator) Document(elements int) string {
	var b strings.Builder
	b.WriteString(g.oneOf("", `<?xml version="1.0"?>`+"\n", "<!--top-->", "<?t top?>") + `<a xmlns:p="urn:p">`)
	g.content(&b, elements-1)
	b.WriteString("</a>" + g.oneOf("", "\n"))
	return b.String()
}

func (g *Generator) content(b *strings.Builder, elements int) {
	for g.filler(b); elements > 0; {
		size := 1 + g.IntN(1+g.IntN(elements))
		elements -= size
		name := g.elementName()
		b.WriteString("<" + name)
		for _, attribute := range []string{"x", "y", "p:x"} {
			if g.chance(40) {
				fmt.Fprintf(b, ` %s="%s"`, attribute, g.text())
			}
		}
		if g.chance(10) {
			fmt.Fprintf(b, ` xml:lang="%s"`, g.oneOf("en", "en-GB", "de"))
		}
		b.WriteString(">")
		g.content(b, size-1)
		b.WriteString("</" + name + ">")
		// libxml2 sorts text that follows an element before that element's own elements.
		if size == 1 {
			g.filler(b)
		}
	}
}

func (g *Generator) filler(b *strings.Builder) {
	if g.chance(45) {
		b.WriteString(g.text())
	}
	if g.chance(15) {
		b.WriteString(g.oneOf("<!--1-->", "<!--x-->", "<?t 2?>", "<?a x?>", "<![CDATA[x<]]>", "x&amp;", "&#120;", "\n\t"))
	}
}

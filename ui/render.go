package ui

import (
	"strings"
	"unicode/utf8"

	"github.com/vugu/vugu"
)

// longestString stays well inside the 16 kB buffer that vugu's renderer must
// fit each attribute and text into.
const longestString = 8000

// Normalize rewrites a built tree into one that vugu's renderer gets right. Call it between Build and Render.
func Normalize(built *vugu.BuildResults) {
	z := normalizer{built, strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">", "&#34;", `"`, "&#39;", "'")}
	z.visit(built.Out.Out[0])
}

type normalizer struct {
	built *vugu.BuildResults
	// unescaper undoes vg-content's escaping, without linking in HTML's entity table.
	unescaper *strings.Replacer
}

func (z normalizer) visit(n *vugu.VGNode) {
	for n.Component != nil {
		n = z.built.ResultFor(n.Component).Out[0]
	}
	n.Data, _ = cut(n.Data) // a label; longer texts come as vg-content
	for i, attr := range n.Attr {
		n.Attr[i].Val, _ = cut(attr.Val)
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		z.visit(child)
	}
	if n.InnerHTML != nil {
		if strings.Contains(*n.InnerHTML, "<") {
			return // a template's own static markup, as vg-content escapes every "<"
		}
		// The renderer cuts long markup at any byte, even within a character.
		for rest := z.unescaper.Replace(*n.InnerHTML); rest != ""; {
			text := &vugu.VGNode{Type: vugu.TextNode}
			text.Data, rest = cut(rest)
			n.AppendChild(text)
		}
		n.InnerHTML = nil
	}
	if n.Type == vugu.ElementNode && n.FirstChild == nil && n.JSCreateHandler == nil {
		// The renderer removes old children only while it visits a new one.
		n.AppendChild(&vugu.VGNode{Type: vugu.CommentNode})
	}
}

// cut splits text after the last whole character that fits the renderer.
func cut(text string) (head, rest string) {
	end := min(len(text), longestString)
	for end < len(text) && end > longestString-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end], text[end:]
}

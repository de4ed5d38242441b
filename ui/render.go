package ui

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/vugu/vugu"
)

// longestAttribute stays well inside the 16 kB buffer that vugu's renderer
// must fit each attribute into.
const longestAttribute = 8000

// Mend works around vugu's renderer. Call it between Build and Render.
func Mend(built *vugu.BuildResults) { mend(built, built.Out.Out[0]) }

func mend(built *vugu.BuildResults, n *vugu.VGNode) {
	if n.Component != nil {
		n = built.ResultFor(n.Component).Out[0]
	}
	for i, attr := range n.Attr {
		if len(attr.Val) > longestAttribute {
			n.Attr[i].Val = strings.ToValidUTF8(attr.Val[:longestAttribute], "")
		}
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		mend(built, child)
	}
	switch {
	case n.InnerHTML != nil:
		// The renderer cuts long markup at any byte, even within a character.
		n.InnerHTML = new(asASCII(*n.InnerHTML))
	case n.Type == vugu.ElementNode && n.FirstChild == nil:
		// The renderer removes old children only while it visits a new one.
		n.AppendChild(&vugu.VGNode{Type: vugu.CommentNode})
	}
}

func asASCII(markup string) string {
	var b strings.Builder
	for _, r := range markup {
		if r < utf8.RuneSelf {
			b.WriteRune(r)
		} else {
			b.WriteString("&#" + strconv.Itoa(int(r)) + ";")
		}
	}
	return b.String()
}

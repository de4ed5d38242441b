package draw

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/planfront/planfront/core/api"
)

// Mermaid returns a plan as a Mermaid flowchart. Transfers are thick arrows, and edges from reused sub-plans dashed.
func Mermaid(plan api.Plan, result *api.Result) string {
	var b strings.Builder
	fmt.Fprintf(&b, "flowchart BT\n  client([\"%s\"])\n", mermaidText("Client at "+result.Client))
	nodes := Nodes(plan, result)
	for i, n := range nodes {
		fmt.Fprintf(&b, "  %s[\"%s\"]\n", nodeID(i), graphLabel(n, mermaidText, "<br/>"))
		arrow := "-->"
		if n.Warp {
			arrow = `-.->|"` + edgeLabel(n, mermaidText) + `"|`
		} else if n.Transfer() {
			arrow = `==>|"` + edgeLabel(n, mermaidText) + `"|`
		}
		fmt.Fprintf(&b, "  %s %s %s\n", nodeID(i), arrow, nodeID(n.Parent))
		fmt.Fprintf(&b, "  style %s fill:%[2]s22,stroke:%[2]s\n", nodeID(i), SitePaint(result, n.Site).Hex)
		if cte := cteOf(n, nodes); cte >= 0 {
			fmt.Fprintf(&b, "  %s -.-> %s\n", nodeID(cte), nodeID(i))
		}
	}
	return b.String()
}

// DOT returns a plan as a Graphviz graph. Transfers are dashed, and edges from reused sub-plans doubly so.
func DOT(plan api.Plan, result *api.Result) string {
	var b strings.Builder
	b.WriteString("digraph plan {\n  rankdir=BT\n" +
		"  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=11]\n" +
		"  edge [fontname=Helvetica, fontsize=10]\n")
	fmt.Fprintf(&b, "  client [label=\"%s\", shape=oval, fillcolor=white]\n", dotText("Client at "+result.Client))
	nodes := Nodes(plan, result)
	most := mostBytes(nodes)
	for i, n := range nodes {
		colour := SitePaint(result, n.Site).Hex
		fmt.Fprintf(&b, "  %s [label=\"%s\", color=\"%[3]s\", fillcolor=\"%[3]s22\"]\n", nodeID(i), graphLabel(n, dotText, `\n`), colour)
		look := fmt.Sprintf("color=%q", wire().Hex)
		if n.Warp {
			look = fmt.Sprintf("color=\"%s:invis:%[1]s\", style=dashed, label=\" %s\"", accent().Hex, edgeLabel(n, dotText))
		} else if n.Transfer() {
			look = fmt.Sprintf("color=%q, style=dashed, label=\" %s\"", colour, edgeLabel(n, dotText))
		}
		fmt.Fprintf(&b, "  %s -> %s [%s, penwidth=%s]\n", nodeID(i), nodeID(n.Parent), look, number(edgeWidth(n.Bytes, most)/2))
		if cte := cteOf(n, nodes); cte >= 0 {
			fmt.Fprintf(&b, "  %s -> %s [style=dotted, constraint=false]\n", nodeID(cte), nodeID(i))
		}
	}
	return b.String() + "}\n"
}

// edgeLabel says what is special about the edge from a node to its parent.
func edgeLabel(n Placed, escape func(string) string) string {
	sent := ""
	if n.Transfer() {
		sent = words(Bytes(n.Bytes), escape(n.Through()))
	}
	return strings.Join(nonEmpty(sent, reuse(n.Node)), ", ")
}

func nodeID(index int) string {
	if index < 0 {
		return "client"
	}
	return "n" + strconv.Itoa(index)
}

// cteOf returns the index of the CTE that a ref reads, or -1.
func cteOf(ref Placed, nodes []Placed) int {
	if ref.Op != "ref" {
		return -1
	}
	return slices.IndexFunc(nodes, func(n Placed) bool { return n.ID == ref.ID && cteName(n.Node) != "" })
}

func graphLabel(n Placed, escape func(string) string, lineBreak string) string {
	lines := nonEmpty(Title(n.Node)+" at "+n.Site, clip(detail(n.Node), detailColumns/2), output(n.Node), Prediction(n.Node), cteName(n.Node))
	for i, line := range lines {
		lines[i] = escape(line)
	}
	return strings.Join(lines, lineBreak)
}

// mermaidText writes as an entity whatever Mermaid might read as syntax, HTML,
// Markdown, an icon or a formula.
func mermaidText(text string) string {
	var b strings.Builder
	runes := []rune(Printable(text))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		between := inWord(i-1) && inWord(i+1)
		if inWord(i) || strings.ContainsRune(" ,=()'…", r) || between && strings.ContainsRune("_.-", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
}

// dotText also escapes the ampersand, as Graphviz reads entities in plain labels.
func dotText(text string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace(Printable(text))
}

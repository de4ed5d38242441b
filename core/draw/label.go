package draw

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/planfront/planfront/core/api"
)

// Choices returns the front's plans followed by the baselines.
func Choices(result *api.Result) []api.Plan {
	return slices.Concat(result.Plans, result.Baselines)
}

// PlanName returns "Plan 3" for a plan of the front, and a baseline's own name.
func PlanName(result *api.Result, index int) string {
	if index < len(result.Plans) {
		return "Plan " + strconv.Itoa(index+1)
	}
	return Capitalized(result.Baselines[index-len(result.Plans)].Name)
}

// Placed is a node with the site that its output goes to.
type Placed struct {
	*api.Node
	// To is the parent's site, or the client for the root.
	To string
	// Parent is the parent's index in Nodes, or -1 for the root.
	Parent int
}

// Transfer reports whether the node's output crosses the network.
func (p Placed) Transfer() bool { return p.Site != p.To }

// Through names the sites that relay the node's output, as in "via eu". It is empty if none does.
func (p Placed) Through() string {
	if len(p.Via) == 0 {
		return ""
	}
	return "via " + strings.Join(p.Via, ", ")
}

// Destination is To, with the sites on the way.
func (p Placed) Destination() string { return words(p.To, p.Through()) }

// Nodes lists a plan's nodes, each before its inputs.
func Nodes(plan api.Plan, result *api.Result) []Placed {
	var nodes []Placed
	var visit func(Placed)
	visit = func(p Placed) {
		index := len(nodes)
		nodes = append(nodes, p)
		for _, input := range p.Inputs {
			visit(Placed{Node: input, To: p.Site, Parent: index})
		}
	}
	if plan.Tree != nil {
		visit(Placed{Node: plan.Tree, To: result.Client, Parent: -1})
	}
	return nodes
}

// Title names a node with its method, such as "Hash left join" or "Index scan orders o".
func Title(n *api.Node) string {
	switch {
	case n.Op == "ref":
		return words("Reuse", "stage", n.ID)
	case n.Op == "stage":
		return "Compute once"
	case n.Op == "aggregate" && strings.HasPrefix(n.Detail, "group by "): // as a semijoin sends them
		return "Distinct keys"
	}
	return title(n.Label, n.Method)
}

func title(label api.Label, method string) string {
	op := label.Op
	switch {
	case label.Kind == "all":
		op += " all"
	case label.Kind != "inner":
		op = words(label.Kind, op)
	}
	method = strings.TrimSpace(strings.TrimSuffix(method, label.Op))
	if method == "streaming" || label.Op == "scan" && method != "index" { // the plain way needs no word
		method = ""
	}
	alias := label.Alias
	if alias == label.Table || strings.HasSuffix(label.Table, "."+alias) {
		alias = ""
	}
	return words(Capitalized(words(method, op)), FragmentName(label.Table, label.Fragment), alias)
}

// FragmentName returns "orders (eu)" for a table's fragment, and the table's name for none.
func FragmentName(table, fragment string) string {
	if fragment == "" {
		return table
	}
	return table + " (" + fragment + ")"
}

// detail is what a node's title leaves out.
func detail(n *api.Node) string {
	if n.Index == "" {
		return n.Detail
	}
	return words(n.Detail, "using", n.Index)
}

// cteName marks the node that refs read.
func cteName(n *api.Node) string {
	if n.ID == "" || n.Op == "ref" {
		return ""
	}
	return "stage " + n.ID
}

// reuse marks the top of a sub-plan that came from a store.
func reuse(n *api.Node) string {
	if n.Warp {
		return "reused"
	}
	return ""
}

func output(n *api.Node) string { return Counted(n.Rows, "row") + ", " + Bytes(n.Bytes) }

// Prediction sets the estimate beside a node's measured rows, as in "predicted
// 90k, 16× too few". It is empty where nothing was measured.
func Prediction(n *api.Node) string {
	if n.Predicted == nil {
		return ""
	}
	text, ratio := "predicted "+Count(*n.Predicted), max(*n.Predicted, 1)/max(n.Rows, 1)
	switch {
	case ratio >= 2:
		return text + ", " + Count(ratio) + "× too many"
	case ratio <= 0.5:
		return text + ", " + Count(1/ratio) + "× too few"
	}
	return text
}

func words(parts ...string) string { return strings.Join(nonEmpty(parts...), " ") }

func nonEmpty(parts ...string) []string {
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// ObjectiveName returns an objective as a heading.
func ObjectiveName(objective api.Objective) string {
	if objective == api.TCC || objective == api.TPC {
		return strings.ToUpper(string(objective))
	}
	return Capitalized(string(objective))
}

// Capitalized returns text with its first letter in upper case, unless it
// starts with a piece of SQL such as o.total or count(*).
func Capitalized(text string) string {
	if word, _, _ := strings.Cut(text, " "); word == "" || strings.ContainsAny(strings.TrimRight(word, "."), "._(") {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// Printable returns text on one line, with characters that would steer a
// terminal or vanish from a picture spelled out, as in \n or \u202e.
func Printable(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if strconv.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// clip returns printable text of at most the given width in columns.
func clip(text string, width int) string {
	text = Printable(text)
	if columns(text) <= width {
		return text
	}
	used := 0
	for i, r := range text {
		used += runeColumns(r)
		if used >= width {
			return strings.TrimRight(text[:i], " ") + "…"
		}
	}
	return text
}

// wrap breaks printable text, at spaces where it can, into at most the given
// number of lines, and clips the last.
func wrap(text string, width, most int) []string {
	var lines []string
	for text = Printable(text); text != ""; {
		line := clip(text, width)
		if line == text || len(lines) == most-1 {
			return append(lines, line)
		}
		line = strings.TrimSuffix(line, "…")
		if space := strings.LastIndexByte(line, ' '); space > width/5 && text[len(line)] != ' ' {
			line = line[:space]
		}
		lines, text = append(lines, line), strings.TrimLeft(text[len(line):], " ")
	}
	return lines
}

func columns(text string) int {
	total := 0
	for _, r := range text {
		total += runeColumns(r)
	}
	return total
}

// runeColumns counts East Asian scripts and emoji double. Pictures have no
// font metrics, so an estimate has to do.
func runeColumns(r rune) int {
	const firstWideBlock = 0x2E80
	if r >= firstWideBlock {
		return 2
	}
	return 1
}

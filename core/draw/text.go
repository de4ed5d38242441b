package draw

import (
	"strings"

	"github.com/planfront/planfront/core/api"
)

// detailColumns bounds a node's conditions in the formats that are read as text.
const detailColumns = 100

// Text returns a plan's tree for a terminal, one node a line. A double line
// leads to each node whose output crosses the network, and a dashed one to a reused sub-plan.
func Text(plan api.Plan, result *api.Result) string {
	var b strings.Builder
	b.WriteString("Client at " + Printable(result.Client) + "\n")
	nodes := Nodes(plan, result)
	lastInput := map[int]int{}
	for i, n := range nodes {
		lastInput[n.Parent] = i
	}
	indents := map[int]string{}
	for i, n := range nodes {
		branch, transfer, below := "├─ ", "╞═ ", "│  "
		if lastInput[n.Parent] == i {
			branch, transfer, below = "└─ ", "╘═ ", "   "
		}
		facts := output(n.Node)
		if n.Transfer() {
			branch, facts = transfer, facts+" sent to "+n.Destination()
		}
		if n.Warp {
			branch = strings.TrimRight(branch, "─═ ") + "╌ "
		}
		facts = strings.Join(nonEmpty(facts, Prediction(n.Node), cteName(n.Node), reuse(n.Node)), "; ")
		line := Printable(Title(n.Node)+" at "+n.Site+" ("+facts+")") + "  " + clip(detail(n.Node), detailColumns)
		b.WriteString(indents[n.Parent] + branch + strings.TrimRight(line, " ") + "\n")
		indents[i] = indents[n.Parent] + below
	}
	return b.String()
}

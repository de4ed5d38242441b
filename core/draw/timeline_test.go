package draw

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
)

// timedPlan returns a random plan whose nodes start when their last input ends.
func timedPlan(random *rand.Rand, size int) api.Plan {
	last := func(n *api.Node) *api.Node {
		return slices.MaxFunc(n.Inputs, func(a, b *api.Node) int { return int(a.End - b.End) })
	}
	plan := api.Plan{Tree: randomNode(random, size)}
	for _, n := range slices.Backward(Nodes(plan, &api.Result{})) {
		if len(n.Inputs) > 0 {
			n.Start = last(n.Node).End
		}
		n.End = n.Start + float64(random.IntN(100))
	}
	n := plan.Tree
	for n.Critical = true; len(n.Inputs) > 0; n.Critical = true {
		n = last(n)
	}
	return plan
}

func share(t *testing.T, s Shape, name string) float64 {
	t.Helper()
	value := s.Attrs[slices.IndexFunc(s.Attrs, func(a Attr) bool { return a.Name == name })].Value
	number, err := strconv.ParseFloat(strings.TrimSuffix(value, "%"), 64)
	if err != nil {
		t.Fatal(err)
	}
	return number / 100
}

func hasClass(s Shape, class string) bool {
	return slices.ContainsFunc(s.Attrs, func(a Attr) bool { return a.Name == "class" && slices.Contains(strings.Fields(a.Value), class) })
}

func TestTimelineKeepsTheCriticalPathAndTheSelection(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		const limit = 30
		plan := timedPlan(random, 1+random.IntN(4*limit))
		nodes := Nodes(plan, &api.Result{})
		selected, rows, bars := random.IntN(len(nodes)), 0, map[int]Shape{}
		for _, s := range Timeline(plan, &api.Result{}, TimelineView{Selected: selected, Limit: limit}).Shapes {
			if hasClass(s, "band") {
				rows++
			} else if hasClass(s, "run") {
				bars[*s.Pick] = s
			}
		}
		if rows > limit || len(nodes) <= limit && rows != len(nodes) {
			t.Fatalf("%d nodes take %d rows", len(nodes), rows)
		}
		for index, n := range nodes {
			bar, drawn := bars[index]
			if !drawn && (n.Critical || index == selected || len(nodes) <= limit) {
				t.Fatalf("node %d of %d has no bar", index, len(nodes))
			} else if drawn {
				checkBar(t, bar, n.Node, max(plan.Tree.End, 1))
			}
		}
	}
}

func checkBar(t *testing.T, bar Shape, n *api.Node, latency float64) {
	t.Helper()
	start, width := share(t, bar, "x"), share(t, bar, "width")
	if math.Abs(start-n.Start/latency) > 0.005 || math.Abs(start+width-n.End/latency) > 0.005 || hasClass(bar, "critical") != n.Critical {
		t.Fatalf("%s of %g s is drawn as %v", Period(n), latency, bar.Attrs)
	}
}

func TestTimelineFileKeepsNamesAsText(t *testing.T) {
	const name = `<a href="x">&`
	plan := api.Plan{Tree: &api.Node{Label: api.Label{Op: "scan", Table: name}, Site: name}} // which takes no time
	bars := parseSVG(t, TimelineSVG(plan, &api.Result{})).ofClass("run")
	if len(bars) != 1 || bars[0].attr("data-site") != name {
		t.Errorf("the bars are %v", bars)
	}
}

func TestLargePlansKeepEveryNodeWithinReach(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 40 {
		plan := timedPlan(random, 50+random.IntN(200))
		nodes := Nodes(plan, &api.Result{})
		cards, width, height := arrangeOutline(TreeView{Limit: len(nodes)}.cards(nodes))
		for i, c := range cards {
			touches := func(other *card) bool {
				return math.Abs(c.top.x-other.top.x) < 42 && math.Abs(c.top.y-other.top.y) < 15
			}
			if len(cards) != len(nodes) || c.top.x > width || c.top.y > height || slices.ContainsFunc(cards[:i], touches) {
				t.Fatalf("a mark at %v overlaps, or leaves an outline of %g by %g", c.top, width, height)
			}
		}
		selected := 1 + random.IntN(len(nodes)-1)
		view := TreeView{Root: nodes[selected].Parent, Selected: selected, Limit: 45, Width: 500}
		marked := parseSVG(t, SVG(Tree(plan, &api.Result{}, view))).ofClass("marked")
		if len(marked) != 1 || marked[0].attr("class") != "node marked" {
			t.Fatalf("node %d is not open in a narrow tree", selected)
		}
	}
}

func TestEvolutionDrawsAnyPopulation(t *testing.T) {
	many := make([]api.Cost, 2000)
	for i := range many {
		many[i] = api.Cost{Latency: float64(i), Network: 1e30 / float64(i+1)}
	}
	for _, population := range [][]api.Cost{{}, {{}}, many[:3], many} {
		e := Evolution{X: api.Latency, Y: api.Network, Planned: 1, Other: population, Generations: []api.Progress{{Population: population}}}
		dots := parseSVG(t, SVG(e.Population())).ofClass("population")[0].attr("d")
		if got := strings.Count(dots, "M"); got != min(len(population), pointsInPath) {
			t.Errorf("%d plans give %d dots", len(population), got)
		}
		parseSVG(t, SVG(e.Hypervolume()))
	}
}

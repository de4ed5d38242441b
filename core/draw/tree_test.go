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

func randomNode(random *rand.Rand, size int) *api.Node {
	n := &api.Node{Label: api.Label{Op: "join", Detail: strings.Repeat("x", random.IntN(2))}, Site: strconv.Itoa(random.IntN(3))}
	for size--; size > 0; {
		share := size
		if len(n.Inputs) < 2 && random.IntN(4) > 0 {
			share = 1 + random.IntN(size)
		}
		n.Inputs, size = append(n.Inputs, randomNode(random, share)), size-share
	}
	return n
}

func TestCardsNeverOverlapAndFoldingLosesNoCount(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		size, limit := 1+random.IntN(120), 1+random.IntN(80)
		all := planCards(Nodes(api.Plan{Tree: randomNode(random, size)}, &api.Result{}))
		all[0].count()
		all[0].fold(limit)
		cards, width, height := arrange(all[0])
		accounted := 0
		for i, c := range cards {
			accounted++
			if c.folded {
				accounted += c.size - 1
			}
			if c.top.x < cardWidth/2 || c.top.x > width-cardWidth/2 || c.top.y+c.height() > height {
				t.Fatalf("a card at %v leaves a picture of %g by %g", c.top, width, height)
			}
			checkApart(t, c, cards[:i])
		}
		if len(cards) > limit || accounted != size || size <= limit && len(cards) != size {
			t.Fatalf("%d nodes with limit %d: %d cards stand for %d", size, limit, len(cards), accounted)
		}
	}
}

func checkApart(t *testing.T, c *card, earlier []*card) {
	t.Helper()
	for _, other := range earlier {
		if math.Abs(c.top.x-other.top.x) < cardWidth && c.top.y < other.top.y+other.height() {
			t.Fatalf("cards at %v and %v overlap", c.top, other.top)
		}
	}
}

func TestTreeShowsSitesTransfersAndRefs(t *testing.T) {
	result := sample(t)
	root := parseSVG(t, TreeSVG(result.Plans[0], result))
	colours := map[string]string{}
	for _, node := range root.having("data-op") {
		colour, site := node.ofClass("border")[0].attr("fill"), node.attr("data-site")
		if other, taken := colours[colour]; taken && other != site {
			t.Errorf("%s and %s share %s", site, other, colour)
		}
		colours[colour] = site
		if len(node.all(func(e element) bool { return e.Text == site })) == 0 {
			t.Errorf("a node at %s does not name its site", site)
		}
	}
	// The stage and its ref go from asia to us, and the root goes to the client.
	got := [...]int{len(colours), len(root.having("data-op")), len(root.ofClass("edge")), len(root.ofClass("transfer")), len(root.ofClass("reuse"))}
	if want := [...]int{2, 7, 7, 3, 1}; got != want {
		t.Fatalf("colours, nodes, edges, transfers and reuse links: %v, want %v", got, want)
	}
	width := func(e element) float64 { return attrNumber(t, e, "stroke-width") }
	if toClient, stage := root.ofClass("transfer")[0], root.ofClass("transfer")[1]; width(toClient)*2 > width(stage) {
		t.Errorf("800 B is %g wide and 36 MB is %g", width(toClient), width(stage))
	}
}

func attrNumber(t *testing.T, e element, name string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(e.attr(name), 64)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestStepKeepsADeepChangeInView(t *testing.T) {
	tree := &api.Operator{Label: api.Label{Op: "filter"}, Changed: true}
	for range 300 {
		tree = &api.Operator{Label: api.Label{Op: "join"}, Inputs: []*api.Operator{{Label: api.Label{Op: "scan"}}, tree}}
	}
	root := parseSVG(t, SVG(Step(tree, 20)))
	if marked := root.ofClass("marked"); len(marked) != 1 || marked[0].attr("data-op") != "filter" || len(root.having("data-op")) > 20 {
		t.Errorf("%d of %d operators are marked", len(marked), len(root.having("data-op")))
	}
}

func TestWrapLosesNothingBeforeItsLastLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "",
		"a.id = b.id":                      "a.id =|b.id",
		"abcdefghijklmnop":                 "abcdefghi|jklmnop",
		"注文注文注文":                           "注文注文|注文",
		"one two six ten a\nb c d e f g h": `one two|six ten|a\nb c d…`,
	} {
		if got := strings.Join(wrap(text, 10, 3), "|"); got != want {
			t.Errorf("%q wraps as %q, want %q", text, got, want)
		}
	}
}

func TestEveryFormatMarksAWarpEdge(t *testing.T) {
	result := sample(t)
	plan := result.Plans[0]
	nodes := Nodes(plan, result)[1:]
	sent := nodes[slices.IndexFunc(nodes, Placed.Transfer)]
	sent.Warp, nodes[slices.IndexFunc(nodes, func(n Placed) bool { return !n.Transfer() })].Warp = true, true
	tree := parseSVG(t, TreeSVG(plan, result))
	if got, want := len(tree.ofClass("transfer")), len(parseSVG(t, TreeSVG(sample(t).Plans[0], result)).ofClass("transfer")); got != want {
		t.Errorf("%d transfers are left of %d", got, want)
	}
	for _, picture := range []element{tree, parseSVG(t, SVG(Outline(plan, result, TreeView{Selected: -1, Limit: 100})))} {
		if edges := picture.ofClass("warp"); len(edges) != 2 || edges[0].attr("stroke-dasharray") == "" {
			t.Errorf("the warp edges are %v", edges)
		}
	}
	for mark, text := range map[string]string{"╌": Text(plan, result), `reused"|`: Mermaid(plan, result), ":invis:": DOT(plan, result)} {
		if strings.Count(text, mark) != 2 || strings.Count(text, "reused") != 2 {
			t.Errorf("want %q twice in\n%s", mark, text)
		}
	}
}

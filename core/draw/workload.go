package draw

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
)

// WorkloadView chooses the part of a workload that Workload draws.
type WorkloadView struct {
	// Queries are the positions of those that are drawn, with the shared results that they read.
	Queries []int
	// Selected is the position of the query that stands out, or -1.
	Selected int
	// Limit is the most operators drawn of one plan; the rest are folded away.
	Limit int
}

// QueriesByReads returns the positions of a workload's queries, with the readers of each shared result next to each other.
func QueriesByReads(result *api.WorkloadResult) []int {
	var order []int
	add := func(position int) {
		if !slices.Contains(order, position) {
			order = append(order, position)
		}
	}
	for _, shared := range result.Shared {
		for _, reader := range shared.Readers {
			add(reader)
		}
	}
	for position := range result.Queries {
		add(position)
	}
	return order
}

// forest is some trees side by side.
type forest struct {
	cards         []*card
	width, height float64
}

// add lays a tree out to the right of the others, and no further left than its top at x.
func (f *forest) add(root *card, x, y float64) {
	cards, width, height := arrange(root)
	left := max(f.width, x-root.top.x)
	for _, c := range cards {
		c.top = c.top.plus(left, y)
	}
	f.cards, f.width, f.height = append(f.cards, cards...), left+width-treeMargin, max(f.height, y+height)
}

// Workload draws queries' plans side by side, and below them the shared results that they read. An edge
// between two dashed rails leads from each result to each of its readers. A click on a query's plan picks its position.
func Workload(result *api.WorkloadResult, view WorkloadView) Picture {
	const gutter = 56
	painter := treePainter{result: &api.Result{Sites: result.Sites, Client: result.Client}}
	cardsOf := func(tree *api.Node, to string, position int) *card {
		nodes := Nodes(api.Plan{Tree: tree}, &api.Result{Client: to})
		cards := planCards(nodes)
		for _, c := range cards {
			// Folding keeps marked cards in view.
			c.index, c.marked = position, c.op == "ref"
		}
		cards[0].count()
		cards[0].fold(view.Limit)
		for _, c := range cards {
			c.marked = false
		}
		painter.mostBytes = max(painter.mostBytes, mostBytes(nodes))
		return cards[0]
	}
	var queries, stored forest
	for _, position := range view.Queries {
		root := cardsOf(result.Queries[position].Tree, result.Client, position)
		root.marked = position == view.Selected
		queries.add(&card{title: QueryName(position), inputs: []*card{root}}, 0, 0)
	}
	var links []Shape
	for _, shared := range result.Shared {
		refs := slices.DeleteFunc(slices.Clone(queries.cards), func(c *card) bool { return c.op != "ref" || c.node.ID != shared.Name })
		if len(refs) == 0 {
			continue
		}
		top := *shared.Tree
		top.ID, top.Detail = "", "for "+Counted(float64(len(shared.Readers)), "reader")
		root := cardsOf(&top, top.Site, -1)
		root.title = "Compute " + shared.Name + " once"
		byX := func(a, b *card) int { return cmp.Compare(a.top.x, b.top.x) }
		slices.SortStableFunc(refs, byX)
		stored.add(root, (refs[0].top.x+refs[len(refs)-1].top.x)/2, queries.height+gutter-2*treeMargin)
		for i, ref := range refs {
			ref.title = "Read " + shared.Name
			count := float64(len(refs))
			from := root.top.plus(12+(float64(i)-(count-1)/2)*min(18, 96/count), 0)
			links = append(links, sharedEdge(from, queries.height-treeMargin, ref)...)
		}
	}
	return Picture{
		Title: "Plans of " + strconv.Itoa(len(view.Queries)) + " of the queries, and the shared results that they read",
		Width: max(queries.width, stored.width) + treeMargin, Height: max(queries.height, stored.height),
		Shapes: painter.paint(links, slices.Concat(queries.cards, stored.cards)),
	}
}

// sharedEdge crosses the gutter, which starts at y, and rises straight to a ref.
func sharedEdge(from point, y float64, ref *card) []Shape {
	middle, below := (from.y+y)/2, point{ref.top.x, y}
	course := path("M", from.String(), "C", point{from.x, middle}.String(), point{below.x, middle}.String(), below.String(), "V", number(ref.top.y+ref.height()))
	return warpRails(course, thinnestEdge)
}

package joins

import "slices"

const (
	// maxSplitTables is the widest condition that links every split of its tables.
	maxSplitTables = 5
	// maxProductParts is the most unconnected parts that are all linked to each
	// other. No budget covers the orders of more, so those form a chain.
	maxProductParts = 24
)

// cluster is a run of adjacent inner joins. How they were nested, and which of
// them had which condition, means nothing.
type cluster struct {
	*builder
	conditions []*Condition
	// parts start as the cluster's inputs, and merge until one is left.
	parts []part
	// partOf indexes parts by table.
	partOf map[int]int
	// merged holds, in order, the links that merged two parts.
	merged []link
	// needs collects the tables of every edge and cross product.
	needs Set
}

func (b *builder) visitInner(t *Tree) part {
	start := len(b.operators)
	c := cluster{builder: b, partOf: map[int]int{}}
	c.collect(t)
	rules := (&operator{kind: Inner}).conflicts(b.operators[start:], nil)

	var spanning, local []*edge
	for _, condition := range c.conditions {
		e := &edge{kind: Inner, conditions: []*Condition{condition}, needs: condition.Tables}
		e.constrain(rules)
		if len(c.partsOf(e.needs)) < 2 {
			local = append(local, e)
			continue
		}
		spanning = append(spanning, e)
		c.linkSplits(e.needs)
	}
	inputs := c.inputsOf(local)
	whole := c.connect(spanning)
	for i, e := range local {
		c.attach(e, inputs[i], rules)
	}
	for _, e := range slices.Concat(spanning, local) {
		c.needs.AddAll(e.needs)
		b.add(e)
	}
	b.operators = append(b.operators, &operator{kind: Inner, left: whole.tables, right: whole.tables, needs: c.needs})
	return whole
}

func (c *cluster) collect(t *Tree) {
	if t.Left != nil && t.Kind == Inner {
		c.collect(t.Left)
		c.collect(t.Right)
		c.conditions = append(c.conditions, t.Conditions...)
		return
	}
	input := c.visit(t)
	for table := range input.tables.All() {
		c.partOf[table] = len(c.parts)
	}
	c.parts = append(c.parts, input)
}

// partsOf returns the indexes of the parts that hold the tables.
func (c *cluster) partsOf(tables Set) []int {
	var found []int
	for table := range tables.All() {
		if i := c.partOf[table]; !slices.Contains(found, i) {
			found = append(found, i)
		}
	}
	return found
}

// linkSplits links each way to split a condition's tables in two. With
// a.x + b.x = c.x, the last table to arrive may be any of the three.
func (c *cluster) linkSplits(needs Set) {
	tables := slices.Collect(needs.All())
	if len(tables) > maxSplitTables {
		return
	}
	for choice := 1; choice < 1<<(len(tables)-1); choice++ {
		var left Set
		for i := range (Set{uint64(choice)}).All() {
			left.Add(tables[i])
		}
		c.links = append(c.links, link{left, needs.Without(left)})
	}
}

// connect merges the parts along the edges, and by cross products where edges give out.
func (c *cluster) connect(edges []*edge) part {
	for changed := true; changed; {
		changed = false
		for _, e := range edges {
			if ends := c.partsOf(e.needs); len(ends) == 2 {
				left := e.needs.Intersection(c.parts[ends[0]].tables)
				joining := link{left, e.needs.Without(left)}
				if e.needs.Len() > maxSplitTables {
					c.links = append(c.links, joining)
				}
				c.unite(ends[0], ends[1], joining)
				changed = true
			}
		}
	}
	var rest []int
	for i, p := range c.parts {
		if p.tables != nil {
			rest = append(rest, i)
		}
	}
	c.linkProducts(rest)
	for _, i := range rest[1:] {
		c.unite(rest[0], i, link{c.parts[rest[0]].tables, c.parts[i].tables})
	}
	return c.parts[rest[0]]
}

func (c *cluster) linkProducts(rest []int) {
	if len(rest) == 1 {
		return
	}
	c.plain, c.partial = false, c.partial || len(rest) > maxProductParts
	for n, i := range rest {
		c.needs.AddAll(c.parts[i].tables)
		earlier := rest[:n]
		if len(rest) > maxProductParts {
			earlier = rest[max(0, n-1):n]
		}
		for _, j := range earlier {
			c.links = append(c.links, link{c.parts[j].tables, c.parts[i].tables})
		}
	}
}

// unite merges part j into part i.
func (c *cluster) unite(i, j int, joining link) {
	c.merged = append(c.merged, joining)
	whole := c.merge(c.parts[i], c.parts[j])
	for table := range c.parts[j].tables.All() {
		c.partOf[table] = i
	}
	c.parts[i], c.parts[j] = whole, part{}
}

// inputsOf returns the input that each local edge reads. A constant gets the first.
func (c *cluster) inputsOf(local []*edge) []Set {
	inputs := make([]Set, len(local))
	for i, e := range local {
		inputs[i] = c.parts[0].tables
		if !e.needs.Empty() {
			inputs[i] = c.parts[c.partOf[e.needs.First()]].tables
		}
	}
	return inputs
}

// attach makes a condition that reads at most one input wait for the first link
// that joins that input. It has to be due at an inner join, but must not link anything itself.
func (c *cluster) attach(e *edge, input Set, rules []conflictRule) {
	joining := c.merged[slices.IndexFunc(c.merged, func(l link) bool { return l.left.Intersects(input) || l.right.Intersects(input) })]
	e.needs = e.needs.Union(joining.left).Union(joining.right)
	e.constrain(rules)
}

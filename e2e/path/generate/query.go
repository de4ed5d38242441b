package generate

import "strings"

// path is an expression that gives nodes.
type path struct {
	text string
	// onAttribute holds if some of the nodes may be attributes. From those,
	// libxml2's following axis skips the element's children, so it is not taken.
	onAttribute bool
}

// scope is where an expression stands.
type scope struct {
	// depth is how many more levels may nest.
	depth                    int
	inPredicate, onAttribute bool
}

func (s scope) deeper() scope {
	s.depth--
	return s
}

// Query returns a query of any type. Many repeat or extend an earlier one.
func (g *Generator) Query() string {
	top := scope{depth: 1 + g.IntN(3)}
	if g.chance(20) {
		return g.scalar(top)
	}
	next := g.nodes(top)
	if len(g.earlier) > 0 && g.chance(30) {
		next = g.earlier[g.IntN(len(g.earlier))]
		if g.chance(70) {
			next = g.extend(next, top)
		}
	}
	g.earlier = append(g.earlier, next)
	return next.text
}

func (g *Generator) nodes(s scope) (p path) {
	switch {
	case s.depth > 0 && g.chance(8):
		left, right := g.nodes(s.deeper()), g.nodes(s.deeper())
		return path{"(" + left.text + g.oneOf("|", " | ") + right.text + ")", left.onAttribute || right.onAttribute}
	case s.depth > 0 && g.chance(10):
		p = g.nodes(s.deeper())
		p.text = "(" + p.text + ")" + g.predicates(s, p.onAttribute, 80)
	case s.inPredicate && g.chance(85):
		p = g.step(g.oneOf("", "", "", "", "./", ".//"), s, s.onAttribute)
	default:
		p = g.step(g.oneOf("//", "//", "//", "//", "//", "/*/", "a/", "/"), s, false)
	}
	for g.chance(35) {
		p = g.extend(p, s)
	}
	return p
}

func (g *Generator) extend(p path, s scope) path {
	return g.step(p.text+g.oneOf("/", "/", "/", "//", " / "), s, p.onAttribute)
}

func (g *Generator) step(before string, s scope, onAttribute bool) path {
	switch {
	case g.chance(6):
		return path{before + "..", false}
	case g.chance(5):
		return path{before + ".", onAttribute}
	case g.chance(15):
		test := g.oneOf("@x", "@x", "@y", "@*", "@p:x", "@p:*", "attribute::x", "@node()", "@xml:lang")
		return path{before + test + g.predicates(s, true, 20), true}
	}
	axis := ""
	if g.chance(45) {
		axis = g.oneOf("child::", "self::", "parent::", "descendant::", "descendant-or-self::", "ancestor::",
			"ancestor-or-self::", "following::", "following-sibling::", "preceding::", "preceding-sibling::")
	}
	if onAttribute && axis == "following::" {
		axis = "ancestor::"
	}
	test := g.elementName()
	if g.chance(50) {
		test = g.oneOf("*", "*", "*", "*", "*", "node()", "node()", "node()", "text()", "text()", "comment()", "p:*", "absent",
			"processing-instruction()", "processing-instruction('t')")
	}
	onAttribute = onAttribute && strings.Contains(axis, "self")
	return path{before + axis + test + g.predicates(s, onAttribute, 45), onAttribute}
}

func (g *Generator) predicates(s scope, onAttribute bool, percent int) (text string) {
	inner := scope{s.depth - 1, true, onAttribute}
	for ; s.depth > 0 && g.chance(percent); percent = 30 {
		switch g.IntN(10) {
		case 0, 1:
			text += "[" + g.oneOf("1", "1", "2", "3", "last()", "last()", "last()-1", "0", "1.5") + "]"
		case 2:
			text += "[position()" + g.comparator() + g.oneOf("1", "2", "3", "last()", "last() div 2") + "]"
		case 3, 4:
			text += "[" + g.nodes(inner).text + "]"
		case 5:
			text += "[" + g.scalar(inner) + "]"
		default:
			text += "[" + g.boolean(inner) + "]"
		}
	}
	return text
}

func (g *Generator) comparator() string {
	return g.oneOf("=", " = ", "=", "!=", "<", " <= ", ">", ">=")
}

func (g *Generator) scalar(s scope) string {
	return []func(scope) string{g.boolean, g.number, g.string}[g.IntN(3)](s)
}

// value is of any type, and safe as any operator's operand.
func (g *Generator) value(s scope) string {
	switch {
	case g.chance(50):
		return g.nodes(s.deeper()).text
	case s.depth < 0 || g.chance(40):
		return g.oneOf("1", "2", "0", "2.5", "'1'", "'x'", `"y"`, "''", "' 2 '", "true()", "false()")
	}
	return "(" + g.scalar(s.deeper()) + ")"
}

// call fills a function's arguments with values of any type.
func (g *Generator) call(s scope, name string, count int) string {
	args := make([]string, count)
	for i := range args {
		args[i] = g.value(s)
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}

func (g *Generator) boolean(s scope) string {
	switch g.IntN(12) {
	case 0, 1:
		return g.value(s) + g.oneOf(" and ", " or ") + g.value(s) + g.oneOf("", "", " or @y", " and *")
	case 2, 3:
		return g.call(s, g.oneOf("not", "not", "boolean"), 1)
	case 4:
		return g.call(s, g.oneOf("contains", "starts-with"), 2)
	case 5:
		return g.oneOf("lang('en')", "lang('DE')", "@x = @y", "@x > 1", ". = 'x'", "* != 1", "../@x <= @*")
	case 6:
		return g.number(s) + g.comparator() + g.number(s)
	}
	return g.value(s) + g.comparator() + g.value(s) + g.oneOf("", "", "", "", " = true()", " < 1")
}

// number keeps to values that libxml2 prints in full: it rounds to 15 digits, and uses exponents from 1e9.
func (g *Generator) number(s scope) string {
	switch g.IntN(9) {
	case 0, 1:
		return "count(" + g.nodes(s.deeper()).text + ")"
	case 2:
		return "sum(" + g.nodes(s.deeper()).text + "/@" + g.oneOf("x", "y[. > 0]") + ")"
	case 3:
		return g.oneOf("floor", "ceiling", "round", "number") + "(" + g.small(s) + g.oneOf("", " div 2", " div -4", " div 0") + ")"
	case 4:
		return g.call(s, "string-length", g.IntN(2))
	case 5:
		return g.oneOf("-", "--", "") + g.small(s)
	}
	return g.small(s) + g.oneOf(" + ", " - ", " * ", " mod ") + g.small(s) + g.oneOf("", "", " * 2", " - 1")
}

func (g *Generator) small(s scope) string {
	switch {
	case s.inPredicate && g.chance(35):
		return g.oneOf("position()", "last()")
	case g.chance(30):
		return g.oneOf("1", "2", "3", ".5", "true()", "'2'")
	case g.chance(50):
		return "count(" + g.nodes(s.deeper()).text + ")"
	}
	return g.nodes(s.deeper()).text + "/@x"
}

func (g *Generator) string(s scope) string {
	switch g.IntN(8) {
	case 0, 1:
		return g.oneOf("name", "local-name", "namespace-uri") + "(" + g.oneOf("", g.nodes(s.deeper()).text) + ")"
	case 2, 3:
		return g.call(s, g.oneOf("string", "normalize-space"), g.IntN(2))
	case 4:
		return g.call(s, g.oneOf("concat", "substring-before", "substring-after"), 2)
	case 5:
		return "substring(" + g.value(s) + ", " + g.small(s) + g.oneOf("", ", 2", ", "+g.small(s)) + ")"
	}
	return g.call(s, g.oneOf("translate", "concat"), 3)
}

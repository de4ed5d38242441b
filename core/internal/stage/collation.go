package stage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/sql/unparse"
)

// collator makes a part order and fold text as one database would. Text that
// has no named collation takes the default one of whichever site it is at, so
// where that is the wrong one, the collator names the right one:
//
//	order by t.name   becomes   order by t.name collate "en-x-icu"
type collator struct {
	*derivation
	network *catalog.Network
	site    catalog.SiteID
	// collates is set once the part is found to depend on a default collation.
	collates bool
	err      error
}

func (c *collator) tree(n *algebra.Node) *algebra.Node {
	n = n.MapChildren(c.tree).MapExprs(func(e *algebra.Expr) *algebra.Expr { return e.Transform(c.operation) })
	switch op := n.Op.(type) {
	case *algebra.Sort:
		return algebra.New(&algebra.Sort{Keys: c.order(op.Keys)}, n.Inputs...)
	case *algebra.DistinctOn:
		// PostgreSQL wants the keys spelled as in the order.
		on := &algebra.DistinctOn{Keys: slices.Clone(op.Keys), Order: c.order(op.Order)}
		for i, key := range op.Keys {
			if j := slices.IndexFunc(op.Order, func(k algebra.SortKey) bool { return algebra.Equal(k.Expr, key) }); j >= 0 {
				on.Keys[i] = on.Order[j].Expr
			}
		}
		return algebra.New(on, n.Inputs...)
	case *algebra.Window:
		window := &algebra.Window{Functions: slices.Clone(op.Functions)}
		for i, f := range op.Functions {
			window.Functions[i].Order = c.order(f.Order)
		}
		return algebra.New(window, n.Inputs...)
	case *algebra.Recursive:
		if namesSiteCollation(n.Inputs[1]) {
			return c.recursion(n, op)
		}
	}
	return n
}

func namesSiteCollation(tree *algebra.Node) bool {
	return tree.Contains(func(n *algebra.Node) bool {
		return slices.ContainsFunc(n.Exprs(), func(e *algebra.Expr) bool { return e.Contains(isSiteCollation) })
	})
}

// recursion names another site's collation in the first round too, as PostgreSQL wants that to have the collation of all rounds.
func (c *collator) recursion(n *algebra.Node, written *algebra.Recursive) *algebra.Node {
	op, items := *written, []algebra.Item(nil)
	op.Sources = [][]algebra.ColumnID{slices.Clone(op.Sources[0]), op.Sources[1]}
	for i, first := range c.query.ReadAll(op.Sources[0]) {
		if own := c.of(first); own.locale != "" && !own.unknown && c.isText(first) {
			op.Sources[0][i] = c.query.AddColumn(c.query.Columns[first.Column])
			items = append(items, algebra.Item{Column: op.Sources[0][i], Expr: c.collate(use{operation: first, collation: own}, first)[0]})
		}
	}
	return algebra.New(&op, algebra.Compute(n.Inputs[0], items...), n.Inputs[1])
}

func (c *collator) order(keys []algebra.SortKey) []algebra.SortKey {
	keys = slices.Clone(keys)
	for i, key := range keys {
		keys[i].Expr = c.collate(use{key.Expr, c.ofOrder(key.Expr), false}, key.Expr)[0]
	}
	return keys
}

// ofOrder returns the collation that decides among values. The strings in a jsonb have the database's.
func (c *collator) ofOrder(operands ...*algebra.Expr) collation {
	typed := slices.DeleteFunc(slices.Clone(operands), (*algebra.Expr).Untyped)
	switch {
	case len(typed) == 0:
		return collation{}
	case c.familyOf(typed[0]) == jsonbFamily:
		// Against a literal without strings, there are no two to compare.
		return collation{absent: slices.ContainsFunc(operands, func(e *algebra.Expr) bool { return e.Untyped() && !strings.Contains(e.Name, `"`) })}
	case slices.ContainsFunc(typed, func(e *algebra.Expr) bool { return c.of(e).absent }):
		return noCollation
	}
	return c.common(typed...)
}

// use is an operation whose result depends on a collation.
type use struct {
	operation *algebra.Expr
	collation
	// yieldsText is set if the result could pass on a collation that is put on the operands.
	yieldsText bool
}

// operation returns e with the collation that it needs on its arguments.
func (c *collator) operation(e *algebra.Expr) *algebra.Expr {
	if len(e.Args) == 0 {
		return e
	}
	changed, yieldsText := *e, !c.of(e).absent
	changed.Args = slices.Clone(e.Args)
	// Such a result can be rid of the collation again.
	plain := slices.Contains(foldings, e.Name) && c.common(e.Args...).with(collation{}) == collation{} && (e.Args[0].Untyped() || c.isText(e.Args[0]))
	yieldsText = yieldsText && !plain
	switch keys := sortedArgs(e); {
	case keys != nil:
		for _, i := range keys {
			changed.Args[i] = c.collate(use{e, c.ofOrder(e.Args[i]), yieldsText}, e.Args[i])[0]
		}
	case followsDatabase(e):
		c.collate(use{operation: e})
	case blindToCollation(e):
		return e
	case e.Kind == algebra.Nested:
		for i, arg := range e.Args {
			changed.Args[i] = c.collate(use{e, c.ofOrder(arg, c.query.Read(e.Subquery.Columns[i])), false}, arg)[0]
		}
	case orders(e) && e.Args[0].IsRow() && e.Args[1].IsRow() && len(e.Args[0].Args) == len(e.Args[1].Args):
		left, right := slices.Clone(e.Args[0].Args), slices.Clone(e.Args[1].Args)
		for i := range left {
			pair := c.collate(use{e, c.ofOrder(left[i], right[i]), false}, left[i], right[i])
			left[i], right[i] = pair[0], pair[1]
		}
		changed.Args = []*algebra.Expr{algebra.Row(left...), algebra.Row(right...)}
	case orders(e), e.Kind == algebra.Between, e.Name == "greatest", e.Name == "least", allUntyped(e.Args):
		changed.Args = c.collate(use{e, c.ofOrder(e.Args...), yieldsText}, e.Args...)
	default:
		changed.Args = c.collate(use{e, c.common(valueArgs(e)...), yieldsText}, e.Args...)
	}
	if slices.EqualFunc(changed.Args, e.Args, algebra.Equal) {
		return e
	}
	if plain {
		return &algebra.Expr{Kind: algebra.Uncollate, Args: []*algebra.Expr{&changed}, Type: catalog.Type{Name: "text"}}
	}
	return &changed
}

// collate returns a use's operands, one of them with the collation named if the site's default will not do.
func (c *collator) collate(u use, operands ...*algebra.Expr) []*algebra.Expr {
	if u.absent {
		return operands
	}
	c.collates = c.collates || !u.named
	wanted := cmp.Or(u.locale, c.network.Locale(c.network.Client))
	switch {
	case !ordersAlike(c.network.Encoding(c.site), c.network.Encoding(c.network.Client)):
		c.refuse(u, "the encoding of the client, which site %q lacks; "+elsewhere, c.network.Sites[c.site].Name)
	case u.named:
	case u.unknown:
		c.refuse(u, `the collations of sites that differ; name the one that you mean, as in COLLATE "C"`)
	case wanted != c.network.Locale(c.site):
		return c.named(u, wanted, operands)
	}
	return operands
}

func (c *collator) named(u use, locale string, operands []*algebra.Expr) []*algebra.Expr {
	homeID := catalog.SiteID(slices.IndexFunc(c.network.Sites, func(s catalog.Site) bool { return s.Locale == locale }))
	home := c.network.Sites[homeID]
	otherVersion := slices.ContainsFunc(c.network.Objects.Called(string(api.CollationObject), home.Collation), func(o *catalog.Object) bool {
		return o.Sites.Has(homeID) && !o.Sites.Has(c.site)
	})
	i := slices.IndexFunc(operands, c.isText)
	// PostgreSQL drops the collation of a literal that turns out to be no text.
	if len(operands) > 0 && allUntyped(operands) {
		i = 0
	}
	// By its name, the client's collation would overrule those that overrule it as the default.
	if home.Collation == "" || otherVersion || i < 0 || u.locale == "" && u.yieldsText {
		remedy := fmt.Sprintf(`make %q the client, or name one that both have, as in COLLATE "C"`, home.Name)
		if u.locale == "" {
			remedy = elsewhere
		}
		c.refuse(u, "the collation of site %q, which differs at site %q; %s", home.Name, c.network.Sites[c.site].Name, remedy)
		return operands
	}
	operands = slices.Clone(operands)
	operands[i] = &algebra.Expr{
		Kind: algebra.Collate, Args: []*algebra.Expr{operands[i]}, Type: operands[i].Type,
		Detail: algebra.Collation{Name: algebra.QualifiedName{Schema: algebra.SystemSchema, Name: home.Collation}, Implicit: true},
	}
	return operands
}

func (c *collator) refuse(u use, needs string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("%s needs %s", unparse.Expr(c.query, u.operation), fmt.Sprintf(needs, args...))
	}
}

func allUntyped(exprs []*algebra.Expr) bool {
	return !slices.ContainsFunc(exprs, func(e *algebra.Expr) bool { return !e.Untyped() })
}

func orders(e *algebra.Expr) bool {
	return e.Kind == algebra.Infix && algebra.IsOrdering(e.Name)
}

// sortedArgs returns the indexes of the arguments that an aggregate sorts by, each under its own collation.
func sortedArgs(e *algebra.Expr) (indexes []int) {
	call := e.Call()
	direct, keys, _ := call.Split(e.Args)
	// DISTINCT sorts too, which shows in a result that keeps the order.
	sortsAll := call.Distinct && e.Traits&algebra.OrderSensitive != 0
	for i := range len(direct) + len(keys) {
		if (sortsAll || i >= len(direct)) && !e.Args[i].Untyped() {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// followsDatabase reports whether e classifies letters by its database's locale, whatever their collation.
func followsDatabase(e *algebra.Expr) bool {
	if strings.HasPrefix(e.Name, "jsonb_path_") || e.Name == "@?" || e.Name == "@@" {
		return e.Contains(func(e *algebra.Expr) bool {
			return e.Kind == algebra.Constant && strings.Contains(e.Name, "like_regex")
		})
	}
	name := e.Function().Name
	return name == "to_tsvector" || name == "ts_headline" || strings.HasSuffix(name, "to_tsquery")
}

// blindToCollation names what gives the same under every deterministic collation,
// as a database's default is, so that anything unforeseen counts.
func blindToCollation(e *algebra.Expr) bool {
	switch e.Kind {
	case algebra.And, algebra.Or, algebra.Not, algebra.In, algebra.Cast, algebra.Postfix, algebra.Case, algebra.SimpleCase,
		algebra.RowConstructor, algebra.ArrayConstructor, algebra.Record, algebra.FieldSelect, algebra.Subscript, algebra.Collate, algebra.Printed:
		return true
	}
	return strings.HasPrefix(e.Name, "json") || slices.Contains(blindOperations, e.Name)
}

var blindOperations = []string{
	"=", "<>", algebra.NotDistinct, algebra.DistinctFrom, algebra.Like, algebra.NotLike, "||", "+", "-", "*", "/", "%", "->", "->>", "#>", "#>>", "@>", "<@", "&&", "?",
	"coalesce", "nullif", "count", "sum", "avg", "array_agg", "string_agg", "grouping", "lag", "lead", "first_value", "last_value",
	"substring", "substr", "left", "right", "length", "char_length", "concat", "concat_ws", "format", "replace", "position", "strpos", "repeat", "lpad", "rpad",
	"btrim", "ltrim", "rtrim", "split_part", "md5", "round", "abs", "extract", "date_trunc", "date_part", "timezone",
	"to_json", "to_jsonb", "row_to_json", "cardinality", "unnest", "array_to_string", "string_to_array", "convert_to", "octet_length", "current_setting",
	"like_escape", "similar_to_escape", "reverse", "translate", "ascii", "to_date", "to_timestamp", "to_number",
}

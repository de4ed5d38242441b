package xpath

import (
	"fmt"
	"slices"

	library "github.com/antchfx/xpath"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/xpath/syntax"
	"github.com/planfront/planfront/core/internal/xpath/tree"
)

const (
	// mostCachedBytes is of queries' text. Parsed and compiled, they take some hundred times as much.
	mostCachedBytes = 128 << 10
	mostWarnings    = 5
	longestText     = 200
	matchBytes      = 64
)

// run is the state of one request.
type run struct {
	meter
	doc        *tree.Document
	namespaces *namespaces
	// edges is nil without warp, and outline unless one is asked for.
	edges    *edges
	outline  *outline
	listed   int
	warnings []string

	// A repeated query is parsed and compiled once, with or without edges.
	parsed      map[string]*query
	compiled    map[string]*library.Expr
	cachedBytes int

	// The query being answered, and its parts that no context changes.
	query          *query
	answer         *api.PathAnswer
	constantSets   map[string][]tree.ID
	constantValues map[string]scalar

	walking frame
	frames  []*frame
	depth   int
	spare   []navigator
}

// query is a parsed query with the parts that have been compiled so far.
type query struct {
	*syntax.Query
	programs map[*syntax.Expr]*program
	walks    map[walkKey]*library.Expr
}

type walkKey struct {
	step *syntax.Step
	axis syntax.Axis
}

// ask fills in r.answer.
func (r *run) ask(text string) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case abortion:
			err = cause.err
		default:
			err = &api.Error{Code: api.Internal, Message: fmt.Sprintf("the query could not be evaluated: %.200v", cause)}
		}
	}()
	r.startQuery()
	r.spend(1 + int64(len(text)))
	if err := r.prepare(text); err != nil {
		return err
	}
	clear(r.constantSets)
	clear(r.constantValues)
	e := r.query.Expr
	r.answer.Type, r.answer.Matches = e.Type.String(), []api.PathMatch{}
	if e.Type == syntax.NodeSet {
		r.report(r.fromRoot(e))
	} else {
		value := r.value(e, focus{tree.Root, 1, 1}).format(e.Type)
		r.answer.Value = &value
		r.output(len(value))
	}
	r.answer.Visited = r.visited
	return nil
}

func (r *run) prepare(text string) *api.Error {
	if r.query = r.parsed[text]; r.query != nil {
		return nil
	}
	parsed, err := syntax.Parse(text, r.namespaces, r.limits.Nesting)
	if err != nil {
		return err
	}
	if r.cachedBytes += len(text); r.cachedBytes > mostCachedBytes {
		clear(r.parsed)
		clear(r.compiled)
		r.cachedBytes = len(text)
	}
	r.query = &query{Query: parsed, programs: map[*syntax.Expr]*program{}, walks: map[walkKey]*library.Expr{}}
	r.parsed[text] = r.query
	for _, test := range parsed.Unprefixed {
		if len(r.warnings) == mostWarnings {
			break
		}
		if warning := r.namespaces.missed(test); warning != "" && !slices.Contains(r.warnings, warning) {
			r.warnings = append(r.warnings, warning)
		}
	}
	return nil
}

func (r *run) report(nodes []tree.ID) {
	r.answer.Count = len(nodes)
	for _, node := range nodes[:min(len(nodes), r.listed)] {
		match := api.PathMatch{Path: r.doc.Path(node), Line: int(r.doc.Nodes[node].Line), Text: shorten(r.doc.Value(node), longestText)}
		r.output(matchBytes + len(match.Path) + len(match.Text))
		r.answer.Matches = append(r.answer.Matches, match)
	}
	if r.outline != nil {
		r.answer.Marks = r.marks(nodes)
	}
}

// output charges for a part of the result.
func (r *run) output(bytes int) {
	r.answered += int64(bytes)
	r.needRoom(0)
	r.spend(int64(bytes / bytesPerStep))
}

func shorten(text string, characters int) string {
	if len(text) > characters {
		for i := range text {
			if characters--; characters < 0 {
				return text[:i] + "…"
			}
		}
	}
	return text
}

package core_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/e2e/path/generate"
)

func randomPathRequest(g *generate.Generator, queries int) api.PathRequest {
	request := api.PathRequest{XML: g.Document(10 + g.IntN(40)), Matches: new(math.MaxInt32)}
	for range queries {
		request.Queries = append(request.Queries, g.Query())
	}
	return request
}

// warmEqualsCold compares a request's answers with those it gets without edges or a store.
func warmEqualsCold(t *testing.T, request api.PathRequest, store *core.Store) *api.PathResult {
	t.Helper()
	warm, warmErr := core.Path(t.Context(), request, core.Options{Store: store})
	request.Warp = new(false)
	cold, coldErr := core.Path(t.Context(), request, core.Options{})
	if warmErr != nil || coldErr != nil {
		t.Error(warmErr, coldErr)
		return &api.PathResult{}
	}
	for i, want := range cold.Results {
		got := warm.Results[i]
		if got.Count != want.Count || told(got) != told(want) || !slices.Equal(got.Matches, want.Matches) || want.Followed+want.Recorded > 0 {
			t.Errorf("%s on\n%s\n got %+v\nwant %+v", request.Queries[i], request.XML, got, want)
		}
	}
	return warm
}

func followedIn(result *api.PathResult) (followed int) {
	for _, answer := range result.Results {
		followed += answer.Followed
	}
	return followed
}

func TestPathIsTheSameUnderEviction(t *testing.T) {
	followed, evicted := 0, 0
	for seed := range uint64(30) {
		request := randomPathRequest(generate.New(seed), 100)
		request.EdgeBytes = 100 << (seed % 10)
		result := warmEqualsCold(t, request, nil)
		if result.Edges.Bytes > request.EdgeBytes {
			t.Errorf("the edges take %d bytes of %d", result.Edges.Bytes, request.EdgeBytes)
		}
		followed, evicted = followed+followedIn(result), evicted+result.Edges.Evicted
	}
	if followed < 100 || evicted < 100 {
		t.Errorf("only %d edges were followed and %d evicted", followed, evicted)
	}
}

func TestPathEvictsTheEdgeUnusedForLongest(t *testing.T) {
	request := api.PathRequest{XML: sections, Queries: []string{"//x", "//y"}}
	request.EdgeBytes = runPath(t, request, core.Options{}).Edges.Bytes
	request.Queries = []string{"//x", "//y", "//x", "//z", "//x", "//y"}
	var followed []int
	for _, answer := range runPath(t, request, core.Options{}).Results {
		followed = append(followed, answer.Followed)
	}
	if want := []int{0, 0, 1, 0, 1, 0}; !slices.Equal(followed, want) {
		t.Errorf("followed %v, want %v", followed, want)
	}
}

func TestPathIsTheSameUnderEdits(t *testing.T) {
	edits := [][2]string{{`x="1"`, `x="2"`}, {"</b>", "</b><a x='1'/>"}, {">1<", ">x<"}, {"<c", "<b/><c"}, {"urn:p", "urn:q"}}
	for seed := range uint64(12) {
		g, budget := generate.New(seed), int64(4<<10)<<(seed%8)
		request, store := randomPathRequest(g, 30), core.NewStore(budget)
		versions := []string{request.XML}
		for range 10 {
			switch edit := edits[g.IntN(len(edits))]; g.IntN(4) {
			case 0:
				request.XML = versions[g.IntN(len(versions))]
			case 1:
				request.Namespaces = []api.Namespace{{Prefix: []string{"p", ""}[g.IntN(2)], URI: []string{"urn:p", "urn:q", ""}[g.IntN(3)]}}
			default:
				request.XML = strings.Replace(request.XML, edit[0], edit[1], 1)
				versions = append(versions, request.XML)
			}
			request.Queries[g.IntN(len(request.Queries))] = g.Query()
			warmEqualsCold(t, request, store)
			if store.Bytes() > budget {
				t.Errorf("the store holds %d bytes of %d", store.Bytes(), budget)
			}
		}
	}
}

func TestPathKeepsEdgesUntilAnEdit(t *testing.T) {
	options, request := core.Options{Store: core.NewStore(1 << 20)}, api.PathRequest{XML: sections, Queries: []string{"//s"}}
	for i, want := range []int{0, 1} {
		if got := followedIn(runPath(t, request, options)); got != want {
			t.Errorf("call %d followed %d edges, want %d", i+1, got, want)
		}
	}
	shallow := core.Options{Store: options.Store, Limits: api.Limits{Nesting: 2}}
	if _, err := core.Path(t.Context(), request, shallow); err == nil {
		t.Error("a stored document passed a lower limit")
	}
	request.XML = strings.Replace(sections, "text", "<s/>", 1)
	if got := runPath(t, request, options).Results[0]; got.Followed != 0 || got.Count != 6 {
		t.Errorf("after an edit, got %+v", got)
	}
}

func TestPathCallsShareAStore(t *testing.T) {
	store, request := core.NewStore(1<<20), randomPathRequest(generate.New(1), 60)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 3 {
				warmEqualsCold(t, request, store)
			}
		})
	}
	group.Wait()
}

func TestPathOutlineAccountsForEveryElement(t *testing.T) {
	for seed := range uint64(40) {
		rows := 1 + 2*int(seed)
		result := runPath(t, api.PathRequest{XML: generate.New(seed).Document(60), Queries: []string{"//*", "//*"}, Outline: rows}, core.Options{})
		elements := map[int]int{}
		for _, mark := range result.Results[0].Marks {
			elements[mark.Row] = mark.Nodes
		}
		for i, row := range result.Outline {
			if want := row.Hidden + min(i, len(row.Name), 1); elements[i] != want || row.Parent >= i {
				t.Errorf("seed %d: row %d is %+v, but has %d elements", seed, i, row, elements[i])
			}
		}
		if len(result.Outline) > rows || rows > 60 && len(result.Outline) != 61 {
			t.Errorf("seed %d: got %d rows of %d", seed, len(result.Outline), rows)
		}
		if edges := result.Results[1].Edges; len(edges) != 1 || !edges[0].Followed || !slices.Equal(edges[0].To, result.Results[0].Marks) {
			t.Errorf("seed %d: the second query's edges are %+v", seed, edges)
		}
	}
}

func FuzzPath(f *testing.F) {
	f.Add(sections, "//s[@n != 'a'][last()]/ancestor::*[1] | //m:*/preceding::node()")
	f.Add(`<!DOCTYPE a [<!ENTITY e "&#38;lt;&f;"><!ENTITY f 'x'><!ATTLIST a b CDATA "c">]><a b='&e;\n' c="1"><![CDATA[x]]>&#x41;</a>`,
		"concat(-1.5e3 div count(.//@*), translate(/, 'x', name(/*)), substring(//text(), 2) or (//a)[position() < 2])")
	f.Fuzz(func(t *testing.T, xml, query string) {
		request := api.PathRequest{XML: xml, Queries: []string{query, query}, Budget: 1e6, Outline: 9, Warp: new(false)}
		_, err := core.Path(t.Context(), request, core.Options{})
		if fault, ok := errors.AsType[*api.Error](err); err == nil {
			request.Warp, request.Budget = nil, 0
			warmEqualsCold(t, request, nil)
		} else if !ok || fault.Code == api.Internal || fault.Code == "" || strings.Contains(fault.Message, "XPath library") {
			t.Error(err)
		}
	})
}

// A query shares the parsed steps of one that it extends, with or without edges.
func TestPathQueriesAnswerAsTheyDoAlone(t *testing.T) {
	queries := []string{
		"/", "//s", "//s/@n", "//s//s", "//s/s | //part", "//s/@n = 'a'", "(//s)", "(//s)/s", "//s[1]", "//s[1]/s", "(//s)[1]", "(//s)[1]/s", "(//s)[1]/s/@n",
		"//.", "//./s[1]", "//./s[1]/@n", "/book//.", "/book//./s", "/book//./..", "(/book)//.", "(/book)//./s", "-//@n", "-//@n/../@n", "//s | //part", "//s | //part/s",
	}
	together := runPath(t, api.PathRequest{XML: sections, Queries: queries}, core.Options{})
	for i, query := range queries {
		got, want := together.Results[i], runPath(t, api.PathRequest{XML: sections, Queries: []string{query}}, core.Options{}).Results[0]
		if got.Count != want.Count || told(got) != told(want) {
			t.Errorf("%s: got %+v, want %+v", query, got, want)
		}
	}
}

package path

import (
	"flag"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/e2e/path/generate"
)

var (
	documents = flag.Int("documents", 40, "how many random documents to query")
	firstSeed = flag.Uint64("seed", 1, "the first document's seed")
)

const queriesEach = 250

func TestGenerated(t *testing.T) {
	selected := 0
	for seed := *firstSeed; seed < *firstSeed+uint64(*documents) && !t.Failed(); seed++ {
		g := generate.New(seed)
		request := api.PathRequest{XML: g.Document(5 + g.IntN(40)), Matches: new(math.MaxInt32)}
		for len(request.Queries) < queriesEach {
			if query := g.Query(); len(query) < longestCommand-100 {
				request.Queries = append(request.Queries, query)
			}
		}
		selected += agree(t, request)
		if t.Failed() {
			t.Logf("-seed %d -documents 1\n%s", seed, request.XML)
		}
	}
	total := *documents * queriesEach
	t.Logf("%d queries, of which %d selected nodes", total, selected)
	if !t.Failed() && selected < total/4 {
		t.Error("too few queries select anything for the comparison to mean much")
	}
}

// agree compares the answers, with and without edges, with xmllint's. It returns how many selected nodes.
func agree(t *testing.T, request api.PathRequest) (selected int) {
	t.Helper()
	for _, warp := range []bool{true, false} {
		request.Warp, selected = &warp, 0
		result, err := core.Path(t.Context(), request, core.Options{})
		if err != nil {
			t.Fatalf("%#v\n%s", err, request.XML)
		}
		commands := make([]string, len(request.Queries))
		for i, query := range request.Queries {
			commands[i] = question(query, result.Results[i])
		}
		for i, reply := range shell(t, request.XML, commands) {
			answer := result.Results[i]
			if got, same := compare(answer, strings.TrimSpace(reply)); !same {
				t.Errorf("%s (warp %t)\n got %q\nwant %q", request.Queries[i], warp, got, reply)
			}
			selected += min(answer.Count, 1)
		}
	}
	return selected
}

// question asks for each node's address. The shell cuts strings short, so it is asked about a string's length and start.
func question(query string, answer api.PathAnswer) string {
	switch answer.Type {
	case "node-set":
		return "whereis (" + query + ")" // without parentheses, a shortcut in libxml2 gets /.//. wrong
	case "string":
		if len(*answer.Value) > 40 || strings.ContainsAny(*answer.Value, "'\n") {
			return "xpath string-length(" + query + ") = " + strconv.Itoa(len([]rune(*answer.Value)))
		}
		return "xpath (" + query + ") = '" + *answer.Value + "'"
	}
	return "xpath " + query
}

func compare(answer api.PathAnswer, reply string) (got string, same bool) {
	switch answer.Type {
	case "node-set":
		var paths []string
		for _, match := range answer.Matches {
			paths = append(paths, match.Path)
		}
		return strings.Join(paths, "\n"), answer.Count == len(paths) && slices.Equal(paths, strings.Fields(reply))
	case "string":
		return *answer.Value, reply == "Object is a Boolean : true"
	case "boolean":
		return *answer.Value, reply == "Object is a Boolean : "+*answer.Value
	}
	ours, _ := strconv.ParseFloat(*answer.Value, 64)
	theirs, err := strconv.ParseFloat(strings.TrimPrefix(reply, "Object is a number : "), 64)
	return *answer.Value, err == nil && strconv.FormatFloat(ours, 'g', 6, 64) == strconv.FormatFloat(theirs, 'g', 6, 64)
}

// Package documentview is the page's view of the path operation: a document's
// tree, and the warp edges that its queries record and follow.
package documentview

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/querylist"
	"github.com/planfront/planfront/ui/documentview/wire"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/kit"
)

const (
	// outlineRows keeps the picture within the elements that vugu redraws quickly.
	outlineRows = 120
	mostQueries = 1000
	// largestKept is the most bytes of XML that are saved at each edit without a noticeable pause.
	largestKept = 1 << 20
	// own stands for the user's inputs, in place of an example's index.
	own = -1
)

// texts are what the user has given. Every release must read this JSON, as it is kept across reloads.
type texts struct {
	XML        string          `json:"xml"`
	Queries    string          `json:"queries"`
	Namespaces []api.Namespace `json:"namespaces,omitzero"`
}

// View is the Documents view.
type View struct {
	kit.NoToolbar
	frame   *kit.Frame
	texts   texts
	inputs  kit.Inputs[texts]
	example int
	// replaced holds from the opening of an example or a file until its answer.
	replaced bool

	// answered are the queries that the comparison is of, and at is the one on screen.
	comparison *wire.Comparison
	answered   []string
	at         int
	player     kit.Player
}

// New opens the view on the user's kept inputs, or else on the first example.
func New(frame *kit.Frame) kit.View {
	c := &View{frame: frame, example: own, replaced: true}
	c.inputs = kit.Inputs[texts]{Frame: frame, Value: &c.texts, Run: c.run, Transient: func() bool {
		return c.example != own || len(c.texts.XML) > largestKept
	}}
	if c.inputs.Restore() {
		c.run()
	} else {
		c.choose("0")
	}
	return c
}

func (c *View) choose(value string) {
	if index, err := strconv.Atoi(value); err == nil && index != own {
		c.example, c.texts, c.replaced = index, examples()[index].texts(), true
		c.inputs.Commit()
	}
}

func (c *View) editXML(text string) {
	c.texts.XML = text
	c.edited()
}

func (c *View) editQueries(text string) {
	c.texts.Queries = text
	c.edited()
}

func (c *View) edited() {
	c.example = own
	c.inputs.Commit()
}

// Open takes a document, a list of queries or a JSON request.
func (c *View) Open(files ...draft.File) *draft.Refusal {
	opened := c.texts
	for _, file := range files {
		if err := opened.open(file); err != nil {
			return &draft.Refusal{File: file, Cause: err}
		}
	}
	c.texts, c.replaced = opened, true
	c.edited()
	return nil
}

func (in *texts) open(file draft.File) error {
	switch text := strings.TrimSpace(file.Text); {
	case text == "":
		return errors.New("the file is empty")
	case strings.ContainsRune(text, 0) || strings.Contains(text, "\uFFFD"):
		return errors.New("this is not UTF-8 text: save it as UTF-8, or use the command line, which reads a declared encoding")
	case text[0] == '{':
		request, err := api.Decode[api.PathRequest]([]byte(file.Text))
		for i, query := range request.Queries {
			request.Queries[i] = strings.ReplaceAll(strings.ReplaceAll(query, "\r", " "), "\n", " ")
		}
		*in = texts{request.XML, strings.Join(request.Queries, "\n"), request.Namespaces}
		return err
	case text[0] == '<' || strings.HasSuffix(strings.ToLower(file.Name), ".xml"):
		in.XML, in.Namespaces = file.Text, nil
	default:
		in.Queries = file.Text
	}
	return nil
}

func (c *View) run() {
	c.player.Pause()
	in := c.texts
	queries, lines := querylist.Parse(in.Queries)
	locate := func(failure api.Error) *kit.Problem {
		if failure.Path == "xml" {
			return kit.ProblemIn("document", "Document", in.XML, failure)
		}
		if index, ok := draft.IndexIn(failure.Path, "queries"); ok {
			failure.Line, failure.Column = lines[index], max(failure.Column, 1)
		}
		return kit.ProblemIn("paths", "Queries", in.Queries, failure)
	}
	body, err := wire.Ask(api.PathRequest{XML: in.XML, Queries: queries, Namespaces: in.Namespaces, Outline: outlineRows})
	if len(queries) > mostQueries {
		err = fmt.Errorf("the page runs up to %d queries: use the command line for more", mostQueries)
	}
	if err != nil {
		c.frame.Fail(locate(kit.AsAPIError(err)))
		return
	}
	c.frame.Run(body, kit.Replies{Failed: locate, Done: func(body []byte) error { return c.show(body, queries) }})
}

// show goes to the first query that changed, or for new inputs to the last, with all edges drawn.
func (c *View) show(body []byte, queries []string) error {
	comparison, err := wire.Unpack(body)
	if err != nil {
		return err
	}
	at := c.at
	if c.replaced {
		at = len(queries)
	} else if !slices.Equal(queries, c.answered) {
		for at = 0; at < min(len(queries), len(c.answered)) && queries[at] == c.answered[at]; {
			at++
		}
	}
	c.comparison, c.answered, c.replaced = comparison, queries, false
	c.moveTo(min(at, len(queries)-1))
	return nil
}

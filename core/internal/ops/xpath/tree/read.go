package tree

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/textutil"
)

const (
	whitespace = " \t\r\n"
	// tokensPerPause is a few milliseconds of reading.
	tokensPerPause = 1 << 12
)

// reader builds a document from the tokens of encoding/xml, and makes the checks
// of well-formedness that its tokenizer leaves out.
type reader struct {
	limits  api.Limits
	source  string
	decoder *xml.Decoder
	// start and line are where the current token begins.
	start int
	line  int32

	doc         *Document
	text, aside strings.Builder
	open        []openElement
	hasElement  bool
	entities    *entities
	names
}

type openElement struct {
	id, lastChild ID
	// bindings is how many namespace declarations were in force outside it.
	bindings int
}

// Read parses a document, which is text already: a declared encoding is ignored.
// It calls pause every few milliseconds, and stops with any error from it.
// A fault in the document is an *api.Error.
func Read(source string, limits api.Limits, pause func() error) (*Document, error) {
	// Offsets have 32 bits, and entities may add as much again.
	limits.DataBytes = min(limits.DataBytes, math.MaxInt32/4)
	if len(source) > limits.DataBytes {
		return nil, &api.Error{Code: api.LimitExceeded, Path: "xml",
			Message: fmt.Sprintf("the document has %d bytes, more than the limit of %d", len(source), limits.DataBytes)}
	}
	r := newReader(source, limits)
	if err := r.checkCharacters(); err != nil {
		return nil, err
	}
	if err := r.reserve(); err != nil {
		return nil, err
	}
	for count := 1; ; count++ {
		r.start = int(r.decoder.InputOffset())
		line, _ := r.decoder.InputPos()
		r.line = int32(line)
		token, err := r.decoder.RawToken()
		switch {
		case errors.Is(err, io.EOF):
			return r.finish()
		case err != nil:
			return nil, r.explain(err)
		}
		if err := r.take(token); err != nil {
			return nil, err
		}
		if count%tokensPerPause == 0 {
			if err := pause(); err != nil {
				return nil, err
			}
		}
	}
}

func newReader(source string, limits api.Limits) *reader {
	source = strings.TrimPrefix(source, textutil.ByteOrderMark)
	source = strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\r", "\n")
	r := &reader{limits: limits, source: source, decoder: xml.NewDecoder(strings.NewReader(source)), open: []openElement{{Root, None, 0}}}
	r.decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	r.doc = &Document{Nodes: []Node{{Parent: None, Previous: None, Child: 1, Line: 1}}}
	r.startNames()
	return r
}

// raw returns the current token as it is written.
func (r *reader) raw() string { return r.source[r.start:r.decoder.InputOffset()] }

func (r *reader) take(token xml.Token) error {
	if int64(len(r.doc.Nodes))*nodeBytes+r.nameBytes > r.limits.SearchBytes {
		return r.outOfMemory(r.start)
	}
	if err := r.checkSurrogates(); err != nil {
		return err
	}
	switch token := token.(type) {
	case xml.StartElement:
		return r.startElement(token)
	case xml.EndElement:
		return r.endElement(token)
	case xml.CharData:
		return r.characters(token)
	case xml.Comment:
		r.setAside(r.addChild(Comment, 0), string(token))
	case xml.ProcInst:
		return r.instruction(token)
	case xml.Directive:
		return r.doctype(string(token))
	}
	return nil
}

func (r *reader) innermost() *openElement { return &r.open[len(r.open)-1] }

func (r *reader) add(kind Kind, name int32) *Node {
	end, at := ID(len(r.doc.Nodes)+1), int32(r.text.Len())
	r.doc.Nodes = append(r.doc.Nodes, Node{
		Parent: r.innermost().id, Previous: None, Child: end, End: end, Line: r.line, Kind: kind, name: name, from: at, to: at,
	})
	return &r.doc.Nodes[end-1]
}

func (r *reader) addChild(kind Kind, name int32) *Node {
	n, parent := r.add(kind, name), r.innermost()
	n.Previous, parent.lastChild = parent.lastChild, n.End-1
	return n
}

func (r *reader) setAside(n *Node, value string) {
	n.from = int32(r.aside.Len())
	r.aside.WriteString(value)
	n.to = int32(r.aside.Len())
}

// characters joins text and CDATA sections that touch into one node.
func (r *reader) characters(data []byte) error {
	if len(r.open) == 1 {
		if stray := strings.TrimLeft(r.raw(), whitespace); stray != "" {
			r.start += len(r.raw()) - len(stray)
			return r.malformed("the text %q is outside the outermost element", textutil.Excerpt(stray))
		}
		return nil
	}
	if len(data) == 0 {
		return nil
	}
	if last := r.innermost().lastChild; last == None || r.doc.Nodes[last].Kind != Text {
		r.addChild(Text, 0)
	}
	r.text.Write(data)
	r.doc.Nodes[r.innermost().lastChild].to = int32(r.text.Len())
	return nil
}

func (r *reader) instruction(token xml.ProcInst) error {
	switch {
	case !strings.EqualFold(token.Target, "xml"):
		r.setAside(r.addChild(Instruction, r.intern(Name{Local: token.Target})), string(token.Inst))
	case r.start > 0:
		return r.malformed("the <?xml ...?> declaration must be the very start of the document")
	}
	return nil
}

func (r *reader) finish() (*Document, error) {
	if id := r.innermost().id; id != Root {
		return nil, r.malformed("the document ends before <%s> of line %d is closed", r.written(id), r.doc.Nodes[id].Line)
	}
	if !r.hasElement {
		return nil, r.malformed("the document has no element")
	}
	r.close()
	r.doc.text, r.doc.aside = r.text.String(), r.aside.String()
	r.doc.rankSiblings(r.expanded)
	return r.doc, nil
}

func (r *reader) close() {
	closed := r.innermost()
	n := &r.doc.Nodes[closed.id]
	n.End, n.to = ID(len(r.doc.Nodes)), int32(r.text.Len())
	r.unbind(closed.bindings)
	r.open = r.open[:len(r.open)-1]
}

// written returns a node's name for a message.
func (r *reader) written(id ID) string { return textutil.Excerpt(r.doc.Name(id).String()) }

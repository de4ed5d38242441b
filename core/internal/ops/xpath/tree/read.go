package tree

import (
	"fmt"
	"math"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/textutil"
)

// tokensPerPause is a few milliseconds of reading.
const tokensPerPause = 1 << 12

// reader builds a document, and checks that it is well formed.
type reader struct {
	scanner
	limits api.Limits

	doc         *Document
	text, aside strings.Builder
	open        []openElement
	hasElement  bool
	// dtd is nil without a DOCTYPE.
	dtd *dtd
	// attributes are those of the current tag.
	attributes []attribute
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
	for count := 1; r.rest() != ""; count++ {
		if err := r.next(); err != nil {
			return nil, err
		}
		r.begin()
		if int64(len(r.doc.Nodes))*nodeBytes+r.nameBytes > limits.SearchBytes {
			return nil, r.outOfMemory(r.start)
		}
		if count%tokensPerPause == 0 {
			if err := pause(); err != nil {
				return nil, err
			}
		}
	}
	return r.finish()
}

func newReader(source string, limits api.Limits) *reader {
	source = normalizeLineEnds(strings.TrimPrefix(source, textutil.ByteOrderMark))
	r := &reader{scanner: scanner{source: source, line: 1}, limits: limits, open: []openElement{{Root, None, 0}}}
	r.doc = &Document{Nodes: []Node{{Parent: None, Previous: None, Child: 1, Line: 1}}}
	r.startNames()
	return r
}

func normalizeLineEnds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func (r *reader) checkCharacters() *api.Error {
	if at := textutil.FirstNonText(r.source); at >= 0 {
		return r.fault(api.SyntaxError, at, textutil.NonText)
	}
	for at, c := range r.source {
		if !isCharacter(c) {
			return r.malformed(at, "the character %U is not allowed", c)
		}
	}
	return nil
}

// next reads one piece of markup, or the text up to the next.
func (r *reader) next() *api.Error {
	switch outside := len(r.open) == 1; {
	case outside && (r.rest()[0] != '<' || strings.HasPrefix(r.rest(), "<![CDATA[")):
		return r.spaceOutside()
	case !r.accept("<"):
		return r.characterData()
	case r.accept("/"):
		return r.endTag()
	case r.accept("?"):
		return r.instruction()
	case !r.accept("!"):
		return r.startTag()
	case r.accept("-"):
		return r.comment()
	case r.accept("[CDATA["):
		text, err := r.through("]]>")
		r.addText(text)
		return err
	case !r.hasElement && r.dtd == nil && r.accept("DOCTYPE"):
		return r.doctype()
	}
	return r.malformed(r.start, "<!%s> is not allowed here", textutil.Excerpt(r.before(">")))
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

// addText joins text and CDATA sections that touch into one node.
func (r *reader) addText(text string) {
	if text == "" {
		return
	}
	if last := r.innermost().lastChild; last == None || r.doc.Nodes[last].Kind != Text {
		r.addChild(Text, 0)
	}
	r.text.WriteString(text)
	r.doc.Nodes[r.innermost().lastChild].to = int32(r.text.Len())
}

func (r *reader) spaceOutside() *api.Error {
	r.skipSpace()
	if r.at == r.start {
		return r.malformed(r.at, "the text %q is outside the outermost element", textutil.Excerpt(r.rest()))
	}
	return nil
}

func (r *reader) characterData() *api.Error {
	written := r.before("<")
	if at := strings.Index(written, "]]>"); at >= 0 {
		return r.malformed(r.start+at, "]]> closes no CDATA section; write it as ]]&gt;")
	}
	text, err := r.expand(written, false)
	r.addText(text)
	return err
}

func (r *reader) comment() *api.Error {
	if !r.accept("-") {
		return r.expected("a second -, as a comment starts with <!--")
	}
	text, err := r.through("--")
	if err != nil {
		return err
	}
	if !r.accept(">") {
		return r.expected("> after --, which cannot stand inside a comment")
	}
	r.setAside(r.addChild(Comment, 0), text)
	return nil
}

func (r *reader) instruction() *api.Error {
	target := r.take(nameLength(r.rest()))
	if target == "" {
		return r.expected("a name after <?")
	}
	r.skipSpace()
	text, err := r.through("?>")
	if err != nil {
		return err
	}
	if strings.EqualFold(target, "xml") {
		return r.checkDeclaration(text)
	}
	r.setAside(r.addChild(Instruction, r.intern(Name{Local: target})), text)
	return nil
}

// checkDeclaration lets any version 1.x pass, which the Fifth Edition says to read as 1.0.
func (r *reader) checkDeclaration(text string) *api.Error {
	if r.start > 0 {
		return r.malformed(r.start, "the <?xml ...?> declaration must be the very start of the document")
	}
	_, quoted, _ := strings.Cut(text, "version=")
	if !isQuoted(quoted) {
		return nil
	}
	if version, _, closed := strings.Cut(quoted[1:], quoted[:1]); closed && version != "" && strings.TrimRight(version, "0123456789") != "1." {
		return r.malformed(r.start, "the version %q is unknown; write 1.0", textutil.Excerpt(version))
	}
	return nil
}

func (r *reader) finish() (*Document, error) {
	if id := r.innermost().id; id != Root {
		return nil, r.malformed(r.at, "the document ends before <%s> of line %d is closed", r.written(id), r.doc.Nodes[id].Line)
	}
	if !r.hasElement {
		return nil, r.malformed(r.at, "the document has no element")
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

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
func Read(source string, limits api.Limits, pause func() error) (_ *Document, err error) {
	// Offsets have 32 bits, and entities may add as much again.
	limits.DataBytes = min(limits.DataBytes, math.MaxInt32/4)
	if len(source) > limits.DataBytes {
		return nil, &api.Error{Code: api.LimitExceeded, Path: "xml",
			Message: fmt.Sprintf("the document has %d bytes, more than the limit of %d", len(source), limits.DataBytes)}
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *api.Error:
			err = cause
		default:
			panic(cause)
		}
	}()
	r := newReader(source, limits)
	r.checkCharacters()
	r.reserve()
	for count := 1; r.rest() != ""; count++ {
		r.next()
		r.begin()
		if int64(len(r.doc.Nodes))*nodeBytes+r.nameBytes > limits.SearchBytes {
			r.outOfMemory(r.start)
		}
		if count%tokensPerPause == 0 {
			if err := pause(); err != nil {
				return nil, err
			}
		}
	}
	return r.finish(), nil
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

func (r *reader) checkCharacters() {
	if at := textutil.FirstNonText(r.source); at >= 0 {
		r.fail(api.SyntaxError, at, textutil.NonText)
	}
	for at, c := range r.source {
		if !isCharacter(c) {
			r.malformed(at, "the character %U is not allowed", c)
		}
	}
}

// next reads one piece of markup, or the text up to the next.
func (r *reader) next() {
	switch outside := len(r.open) == 1; {
	case outside && (r.rest()[0] != '<' || strings.HasPrefix(r.rest(), "<![CDATA[")):
		r.spaceOutside()
	case !r.accept("<"):
		r.characterData()
	case r.accept("/"):
		r.endTag()
	case r.accept("?"):
		r.instruction()
	case !r.accept("!"):
		r.startTag()
	case r.accept("-"):
		r.comment()
	case r.accept("[CDATA["):
		r.addText(r.through("]]>"))
	case !r.hasElement && r.dtd == nil && r.accept("DOCTYPE"):
		r.doctype()
	default:
		r.malformed(r.start, "<!%s> is not allowed here", textutil.Excerpt(r.before(">")))
	}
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

func (r *reader) spaceOutside() {
	r.skipSpace()
	if r.at == r.start {
		r.malformed(r.at, "the text %q is outside the outermost element", textutil.Excerpt(r.rest()))
	}
}

func (r *reader) characterData() {
	written := r.before("<")
	if at := strings.Index(written, "]]>"); at >= 0 {
		r.malformed(r.start+at, "]]> closes no CDATA section; write it as ]]&gt;")
	}
	r.addText(r.expand(written, false))
}

func (r *reader) comment() {
	r.require("-", "a second -, as a comment starts with <!--")
	text := r.through("--")
	r.require(">", "> after --, which cannot stand inside a comment")
	r.setAside(r.addChild(Comment, 0), text)
}

func (r *reader) instruction() {
	target := r.take(nameLength(r.rest()))
	if target == "" {
		r.expected("a name after <?")
	}
	r.skipSpace()
	text := r.through("?>")
	if strings.EqualFold(target, "xml") {
		r.checkDeclaration(text)
		return
	}
	r.setAside(r.addChild(Instruction, r.intern(Name{Local: target})), text)
}

// checkDeclaration lets any version 1.x pass, which the Fifth Edition says to read as 1.0.
func (r *reader) checkDeclaration(text string) {
	if r.start > 0 {
		r.malformed(r.start, "the <?xml ...?> declaration must be the very start of the document")
	}
	_, quoted, _ := strings.Cut(text, "version=")
	if !isQuoted(quoted) {
		return
	}
	if version, _, closed := strings.Cut(quoted[1:], quoted[:1]); closed && version != "" && strings.TrimRight(version, "0123456789") != "1." {
		r.malformed(r.start, "the version %q is unknown; write 1.0", textutil.Excerpt(version))
	}
}

func (r *reader) finish() *Document {
	if id := r.innermost().id; id != Root {
		r.malformed(r.at, "the document ends before <%s> of line %d is closed", r.written(id), r.doc.Nodes[id].Line)
	}
	if !r.hasElement {
		r.malformed(r.at, "the document has no element")
	}
	r.close()
	r.doc.text, r.doc.aside = r.text.String(), r.aside.String()
	r.doc.rankSiblings(r.expanded)
	return r.doc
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

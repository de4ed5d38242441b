package tree

import (
	"strings"

	"github.com/planfront/planfront/core/api"
)

// reserve makes room for the nodes, unless a glance at the tags shows that they cannot fit.
func (r *reader) reserve() {
	tags, room := int64(strings.Count(r.source, "<")), r.limits.SearchBytes/nodeBytes
	if 2*tags > room {
		if offset := pastNodes(r.source, room); offset >= 0 {
			r.outOfMemory(offset)
		}
	}
	likely := min(tags+int64(strings.Count(r.source, "=")), room)
	r.doc.Nodes = append(make([]Node, 0, likely+2), r.doc.Nodes...)
}

// pastNodes returns the offset of the tag by which there are more than so many elements and texts, or -1.
func pastNodes(source string, most int64) int {
	for at, count := 0, int64(0); ; {
		skipped := strings.IndexByte(source[at:], '<')
		if skipped < 0 {
			return -1
		}
		at += skipped
		if length := opaque(source[at:]); length > 0 {
			at += length
			continue
		}
		if at > 0 && source[at-1] != '>' {
			count++
		}
		if !strings.HasPrefix(source[at:], "</") {
			count++
		}
		if count > most {
			return at
		}
		at++
	}
}

// opaque returns the length of the markup at the start of a text, if it is no tag, and otherwise 0.
func opaque(text string) int {
	for _, ends := range [...][2]string{{"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", "?>"}, {"<!", ">"}} {
		if inside, ok := strings.CutPrefix(text, ends[0]); ok {
			_, rest, _ := strings.Cut(inside, ends[1])
			return len(text) - len(rest)
		}
	}
	return 0
}

func (r *reader) outOfMemory(offset int) {
	r.fail(api.LimitExceeded, offset, "the document's nodes need more than the limit of %d bytes of memory", r.limits.SearchBytes)
}

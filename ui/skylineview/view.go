// Package skylineview is the page's view of the skyline operation.
package skylineview

import (
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/kit"
)

//go:generate go tool vugugen -s -skip-go-mod -skip-main .
//go:generate gofmt -w 0_components_gen.go

// View is not built yet.
type View struct {
	*kit.Frame
	request, result string
}

// New opens the view.
func New(frame *kit.Frame) kit.View {
	v := &View{Frame: frame}
	v.edit("{}")
	return v
}

// Open implements kit.View.
func (c *View) Open(files ...draft.File) { c.edit(files[0].Text) }

func (c *View) edit(text string) {
	c.request = text
	c.Run([]byte(text), kit.Replies{
		Done:   func(body []byte) error { c.result = string(body); return nil },
		Failed: func(failure api.Error) *kit.Problem { return kit.ProblemIn("skyline", "Request", text, failure) },
	})
}

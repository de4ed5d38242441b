// The XPath library links regexp even into a program that never calls Path. The
// tag noxpath leaves both out of the module that the page loads first.

//go:build !noxpath

package core

import (
	"context"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/xpath"
)

// Path runs XPath 1.0 queries over an XML document. Each query leaves warp
// edges, which later ones follow in place of walking the tree again. With
// Options.Store, the parsed document and its edges serve later calls too.
//
// A fault in the request is an *api.Error. If ctx ends first, the error is ctx's.
// Its progress reports hold only Steps and Budget.
func Path(ctx context.Context, request api.PathRequest, options Options) (*api.PathResult, error) {
	return xpath.Run(ctx, request, options.Limits.OrDefault(), options.Store.shared(), options.Progress)
}

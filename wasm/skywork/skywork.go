// Package skywork is the heavy half of the Skyline view, which runs in a Web
// Worker: it reads or generates the rows, paints them and runs the methods.
package skywork

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/skylineview/wire"
)

// Page is the worker's line to the view.
type Page interface {
	// Listen lets a newer request in, which ends the context.
	Listen()
	Report(body []byte)
}

// Worker keeps the last request's rows, with their indexes, for the next.
type Worker struct {
	rows *dataset
	// curves holds each method's curve for the query that curvesOf describes.
	curves   map[api.SkylineMethod]draw.SkylineCurve
	curvesOf string
}

// Serve answers a request in reports: the table, the plot, the chosen method's answers, and then each method's curve.
func (w *Worker) Serve(ctx context.Context, body []byte, page Page) error {
	request, files, err := wire.Decode[wire.Request](body)
	if err != nil {
		return err
	}
	if w.rows == nil || w.rows.data != request.Data {
		if request.Data.Distribution == "" && request.Files == nil {
			report(page, wire.Report{NeedsFiles: true})
			return nil
		}
		w.rows = nil // The old rows can go before the new ones come.
		if w.rows, err = load(ctx, request, files, page); err != nil {
			return err
		}
	}
	query := request.Query
	if request.Guess || !w.rows.suits(query) {
		query = w.rows.guess(query)
	}
	report(page, wire.Report{Table: &wire.Table{Sites: w.rows.names(), Columns: w.rows.tables[0].Columns(), Query: query}})
	query.Sites = w.rows.sites
	result, err := w.stream(ctx, request, query, page)
	if err != nil {
		return err
	}
	return w.compare(ctx, query, result, page)
}

func report(page Page, r wire.Report) { page.Report(wire.Encode(r, nil)) }

// stream runs the chosen method. It plots at the first report, by when the query and every cell have been checked.
func (w *Worker) stream(ctx context.Context, request wire.Request, query api.SkylineRequest, page Page) (*api.SkylineResult, error) {
	// answersInReport keeps each of the page's tasks short.
	const answersInReport = 400
	var plotErr error
	plotted := false
	result, err := core.Skyline(ctx, query, core.Options{Progress: func(p api.Progress) {
		if !plotted {
			plotted, plotErr = true, w.rows.plot(request, query, page)
		}
		for answers := range slices.Chunk(p.Skyline.Answers, answersInReport) {
			report(page, wire.Report{Answers: answers})
		}
		page.Listen()
	}})
	if err = cmp.Or(err, plotErr); err != nil {
		return nil, err
	}
	outline := *result
	outline.Answers = nil
	report(page, wire.Report{Result: &outline})
	return result, nil
}

func (w *Worker) compare(ctx context.Context, query api.SkylineRequest, result *api.SkylineResult, page Page) error {
	if key := fmt.Sprintf("%v %q %q %q %v", w.rows.data, query.Minimize, query.Maximize, query.Probability, result.Threshold); key != w.curvesOf {
		w.curvesOf, w.curves = key, map[api.SkylineMethod]draw.SkylineCurve{}
	}
	w.curves[query.Method] = draw.NewSkylineCurve(query.Method, result)
	// The slowest come last.
	for _, method := range []api.SkylineMethod{query.Method, api.SkylineADSUD, api.SkylineOneRound, api.SkylineAuto, api.SkylineEDSUD, api.SkylineDSUD} {
		curve, known := w.curves[method]
		if !known {
			query.Method = method
			other, err := core.Skyline(ctx, query, core.Options{Progress: func(api.Progress) { page.Listen() }})
			if err != nil {
				return err
			}
			curve = draw.NewSkylineCurve(method, other)
			w.curves[method] = curve
		}
		report(page, wire.Report{Curve: &curve})
	}
	return nil
}

package skywork_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/internal/skygen"
	"github.com/planfront/planfront/ui/skylineview/wire"
	"github.com/planfront/planfront/wasm/skywork"
)

// page gathers what the view would hear.
type page struct {
	t *testing.T
	wire.Report
	pixels []byte
	curves map[api.SkylineMethod]bool
}

type line struct{ *page }

func (line) Listen() {}

func (p line) Report(body []byte) {
	r, pixels, err := wire.Decode[wire.Report](body)
	switch {
	case err != nil:
		p.t.Fatal(err)
	case r.Table != nil:
		p.Table = r.Table
	case r.Plot != nil:
		p.Plot, p.pixels = r.Plot, pixels
	case r.Curve != nil:
		p.curves[r.Curve.Method] = true
	}
	p.NeedsFiles, p.Answers = r.NeedsFiles, append(p.Answers, r.Answers...)
}

func serve(t *testing.T, w *skywork.Worker, request wire.Request, files string) *page {
	t.Helper()
	p := &page{t: t, curves: map[api.SkylineMethod]bool{}}
	request.Query.Threshold, request.Query.Method = new(0.3), api.SkylineADSUD
	if err := w.Serve(t.Context(), wire.Encode(request, []byte(files)), line{p}); err != nil {
		t.Fatal(err)
	}
	return p
}

func TestFilesAreAskedForOnceAndTheirColumnsGuessed(t *testing.T) {
	const eu, us = "Name;price;Guest rating;city;Prob\na;1,5;4;x;80%\n", "name,price,guest rating,city,prob\nb,2,3,y,1\nc,2,5,y,1\n"
	w, request := &skywork.Worker{}, wire.Request{Data: wire.Data{Seed: 1}, Query: api.SkylineRequest{Minimize: []string{"x1", "x2"}}}
	if !serve(t, w, request, "").NeedsFiles {
		t.Fatal("the worker did not ask for the files")
	}
	request.Files = []wire.File{{Name: "eu.csv", Bytes: len(eu)}, {Name: "eu.tsv", Bytes: len(us)}}
	first := serve(t, w, request, eu+us)
	want := wire.Table{Sites: []string{"eu", "eu 2"}, Columns: []string{"Name", "price", "Guest rating", "city", "Prob"}, Query: api.SkylineRequest{
		ID: "Name", Probability: "Prob", Minimize: []string{"price"}, Maximize: []string{"Guest rating"}, Threshold: new(0.3), Method: api.SkylineADSUD,
	}}
	if diff := cmp.Diff(&want, first.Table); diff != "" || len(first.Answers) != 2 || len(first.curves) != 5 || len(first.pixels) != 4*wire.Width*wire.Height {
		t.Errorf("%d answers, %d curves, %d bytes of pixels\n%s", len(first.Answers), len(first.curves), len(first.pixels), diff)
	}
	request.Files, request.Painted = nil, wire.Painted{Data: request.Data, X: "price", Y: "Guest rating"}
	if again := serve(t, w, request, ""); again.NeedsFiles || len(again.pixels) > 0 || !cmp.Equal(first.Answers, again.Answers) {
		t.Errorf("the second request gives %d bytes of pixels, and %+v", len(again.pixels), again.Report)
	}
}

func TestThePrunedRegionHoldsMostRowsAndNoAnswer(t *testing.T) {
	spec := skygen.Spec{Distribution: skygen.Independent, Rows: 3000, Sites: 1, Columns: 2, Seed: 4}
	table, err := core.ReadSkylineTable(spec.CSV(0))
	if err != nil {
		t.Fatal(err)
	}
	xs, _ := table.Numbers("x1")
	ys, _ := table.Numbers("x2")
	p := serve(t, &skywork.Worker{}, wire.Request{
		Data:  wire.Data{Distribution: string(spec.Distribution), Rows: spec.Rows, Sites: 1, Columns: 2, Seed: 4},
		Query: api.SkylineRequest{Probability: "p", Minimize: []string{"x1"}, Maximize: []string{"x2"}},
	}, "")
	shaded := func(x, y float64) bool {
		return p.Plot.Y.Share(y)*float64(draw.SkylineAreaHeight) < float64(p.Plot.Pruned[int((1-p.Plot.X.Share(x))*float64(draw.SkylineAreaWidth))])
	}
	count := 0
	for i := range xs {
		if shaded(xs[i], ys[i]) {
			count++
		}
	}
	if len(p.Answers) == 0 || count < 2900 || slices.ContainsFunc(p.Answers, func(a api.SkylineAnswer) bool { return shaded(a.Values[0], a.Values[1]) }) {
		t.Errorf("%d rows are shaded, and the answers are %v", count, p.Answers)
	}
}

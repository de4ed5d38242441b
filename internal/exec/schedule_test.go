package exec_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/exec"
)

func stage(name, site string, inputs ...string) api.Stage {
	return api.Stage{Name: name, Site: site, SQL: "select '" + name + "'", Inputs: inputs}
}

// bushy has two branches, of which one is two stages long.
func bushy() []api.Stage {
	return []api.Stage{stage("s1", "us"), stage("s2", "ap"), stage("s3", "ap", "s1"), stage("s4", "eu", "s3", "s2")}
}

// controlled is a run of bushy whose stages each wait to be told how they end. Its methods return once nothing more can happen.
type controlled struct {
	*fake
	endings map[string]chan error
	out     output
	ended   bool
	report  *exec.Report
	err     error
}

func startBushy(ctx context.Context, t *testing.T) *controlled {
	r := &controlled{fake: newFake(t, "eu", "us", "ap", "idle"), endings: map[string]chan error{}}
	for _, s := range bushy() {
		r.endings[s.Name] = make(chan error)
	}
	r.before = func(ctx context.Context, task exec.Task) error {
		select {
		case err := <-r.endings[task.Name]:
			return err
		case <-ctx.Done():
			r.note("cancel %s", task.Name)
			return errors.New("canceling statement due to user request")
		}
	}
	go func() {
		r.report, r.err = exec.Runner{Transport: r.fake}.Stages(ctx, bushy(), &r.out)
		r.ended = true
	}()
	synctest.Wait()
	return r
}

func (r *controlled) end(stage string, err error) {
	r.endings[stage] <- err
	synctest.Wait()
}

func TestEachStageStartsWhenItsInputsAreThere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := startBushy(t.Context(), t)
		want(t, "at first", r.called("run"), "run s1 at us, run s2 at ap")
		want(t, "at first", r.called("move"), "")
		want(t, "at first", r.called("close"), "close idle")
		r.end("s1", nil)
		want(t, "while s2 stalls", r.called("run"), "run s1 at us, run s2 at ap, run s3 at ap")
		r.end("s3", nil)
		want(t, "while s2 stalls", r.called("run s4"), "")
		want(t, "while s2 stalls", r.called("move"), "move s1 from us to ap, move s3 from ap to eu")
		r.end("s2", nil)
		r.end("s4", nil)
		if r.err != nil {
			t.Fatal(r.err)
		}
		want(t, "rows", &r.out, "stage: s1 s3 s2 s4")
		want(t, "sizes", r.report.Stages, "[{1 0 0s []} {1 0 0s []} {2 0 0s []} {4 52 0s []}]")
		want(t, "in the end", r.called("close"), "close ap, close eu, close idle, close us")
		want(t, "in the end", r.called("tear"), "tear down, diagnose false")
	})
}

func TestTheFirstFailureStopsTheOtherStages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := startBushy(t.Context(), t)
		r.end("s1", errors.New("division by zero"))
		want(t, "error", r.err, "stage s1: division by zero")
		want(t, "started", r.called("run"), "run s1 at us, run s2 at ap")
		want(t, "cancelled", r.called("cancel"), "cancel s2")
		want(t, "in the end", r.called("tear"), "tear down, diagnose true")
	})
}

func TestCancellationIsTheCallersError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		r := startBushy(ctx, t)
		cancel()
		synctest.Wait()
		want(t, "error", r.err, context.Canceled.Error())
		want(t, "cancelled", r.called("cancel"), "cancel s1, cancel s2")
		want(t, "in the end", r.called("tear"), "tear down, diagnose false")
	})
}

func TestALostSiteFailsARunOnlyIfItHasWorkLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := startBushy(t.Context(), t)
		r.end("s1", nil)
		r.stop("us")
		synctest.Wait()
		want(t, "ended without us", r.ended, "false")
		// Its one stage has not even started.
		r.stop("eu")
		synctest.Wait()
		want(t, "down", exec.DownSites(r.err), `[cannot reach site "eu": it was stopped]`)
		want(t, "cancelled", r.called("cancel"), "cancel s2, cancel s3")
	})
}

func TestASlowReaderHoldsUpTheLastStage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := startBushy(t.Context(), t)
		r.out.gate = make(chan struct{})
		for _, s := range bushy() {
			r.end(s.Name, nil)
		}
		want(t, "ended before its rows were taken", r.ended, "false")
		close(r.out.gate)
		synctest.Wait()
		want(t, "rows", &r.out, "stage: s1 s3 s2 s4")
	})
}

func TestEveryInputIsCounted(t *testing.T) {
	for _, c := range []struct {
		input string
		check func(*exec.Input) error
		want  string
	}{
		{"s3", func(in *exec.Input) error { return in.Check(0) }, "stage s4: stage s3 had 2 rows, but 0 have arrived; its site may have crashed"},
		{"s1", func(in *exec.Input) error { return in.Check(2) }, "stage s3: stage s1 had 1 rows, but 2 have arrived; its site may have crashed"},
		{"s3", func(*exec.Input) error { return nil }, `stage s4: the rows of stage s3 were not counted at site "eu"`},
		{"s1", func(*exec.Input) error { return nil }, `stage s3: the rows of stage s1 were not counted at site "ap"`},
	} {
		f, out := newFake(t, "eu", "us", "ap"), new(output)
		f.check = func(input *exec.Input, rows int64) error {
			if input.Stage == c.input {
				return c.check(input)
			}
			return input.Check(rows)
		}
		_, err := exec.Runner{Transport: f}.Stages(t.Context(), bushy(), out)
		want(t, "error", err, c.want)
		want(t, "rows", out, "")
	}
}

func TestJoinsAreCountedOnlyWhenAskedFor(t *testing.T) {
	stages := bushy()
	stages[2].Counts = []api.Count{{KnownRows: api.KnownRows{Tables: []string{"a", "b"}}}}
	for analyze, known := range map[bool]string{false: "[]", true: "[{[a b] 7}]"} {
		report, err := exec.Runner{Transport: newFake(t, "eu", "us", "ap"), Analyze: analyze}.Stages(t.Context(), stages, new(output))
		if err != nil {
			t.Fatal(err)
		}
		want(t, "known rows", report.KnownRows(), known)
	}
}

func TestStagesGetTheClientsSession(t *testing.T) {
	f := newFake(t, "eu", "us")
	f.logins = map[string]exec.Login{
		"eu": {User: "ann", Settings: map[string]string{"search_path": `"$user", public`, "TimeZone": "Asia/Tokyo", "DateStyle": "ISO", "lc_time": "ja_JP"}},
		"us": {User: "bob", Settings: map[string]string{"search_path": `"$user", public`, "TimeZone": "UTC", "DateStyle": "ISO", "lc_time": "C"}},
	}
	f.answer = func(site, query string) (string, error) {
		if strings.Contains(query, "ja_JP") {
			return "", serverError("22023")
		}
		return fmt.Sprintf(`{"planfront.now": "noon at %s"}`, site), nil
	}
	f.before = func(_ context.Context, task exec.Task) error {
		f.note("with %v", task.Settings)
		return nil
	}
	stages := []api.Stage{stage("s1", "us")}
	stages[0].Session = []api.SessionValue{{Setting: "planfront.now", SQL: "now()::text"}}
	_, err := exec.Runner{Transport: f}.Stages(t.Context(), stages, new(output))
	want(t, "error", err, "<nil>")
	want(t, "settings", f.called("with"), `with [{search_path "ann", public} {TimeZone Asia/Tokyo} {planfront.now noon at eu}]`)

	stages[0].SQL = "select TO_CHAR(placed, 'TMDay') from orders"
	_, err = exec.Runner{Transport: f}.Stages(t.Context(), stages, new(output))
	if !strings.Contains(fmt.Sprint(err), `site "us" cannot take the client's lc_time`) {
		t.Errorf("a stage that needs the missing locale gave %v", err)
	}
}

package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/api"
)

// Pack writes a result as lines of JSON: an outline without trees or SQL, then
// each plan, baseline and rewrite in full. A front can run to megabytes, and
// this way the page's thread decodes only the plan on view.
func Pack(result *api.Result) ([]byte, error) {
	outline := *result
	outline.Plans, outline.Baselines = outlinePlans(result.Plans), outlinePlans(result.Baselines)
	outline.Rewrites = make([]api.Rewrite, len(result.Rewrites))
	for i, rewrite := range result.Rewrites {
		outline.Rewrites[i] = api.Rewrite{Rule: rewrite.Rule, Reason: rewrite.Reason}
	}
	var packed bytes.Buffer
	encoder := json.NewEncoder(&packed)
	err := errors.Join(
		encoder.Encode(outline),
		encodeEach(encoder, slices.Concat(result.Plans, result.Baselines)),
		encodeEach(encoder, result.Rewrites),
	)
	return packed.Bytes(), err
}

func outlinePlans(plans []api.Plan) []api.Plan {
	outlines := slices.Clone(plans)
	for i := range outlines {
		outlines[i].Tree, outlines[i].SQL, outlines[i].Stages = nil, "", nil
	}
	return outlines
}

func encodeEach[T api.Plan | api.Rewrite](encoder *json.Encoder, items []T) error {
	for i := range items {
		if err := encoder.Encode(&items[i]); err != nil {
			return err
		}
	}
	return nil
}

// Answer is a packed result. Its plans and rewrites lack their trees and SQL
// until Plan and Rewrite fetch them.
type Answer struct {
	*api.Result
	plans, rewrites [][]byte
}

// Unpack reads what Pack wrote.
func Unpack(packed []byte) (*Answer, error) {
	lines := slices.Collect(bytes.SplitSeq(bytes.TrimSpace(packed), []byte("\n"))) // Split would read the megabytes twice
	var outline api.Result
	if err := json.Unmarshal(lines[0], &outline); err != nil {
		return nil, err
	}
	plans := len(outline.Plans) + len(outline.Baselines)
	if want := 1 + plans + len(outline.Rewrites); len(lines) != want {
		return nil, fmt.Errorf("a packed result has %d lines instead of %d", len(lines), want)
	}
	return &Answer{Result: &outline, plans: lines[1 : 1+plans], rewrites: lines[1+plans:]}, nil
}

// PlanJSON returns a whole plan as JSON. Baselines follow the front's plans.
func (a *Answer) PlanJSON(index int) []byte { return a.plans[index] }

// Plan returns a whole plan. Baselines follow the front's plans.
func (a *Answer) Plan(index int) (plan api.Plan, err error) {
	err = json.Unmarshal(a.plans[index], &plan)
	return plan, err
}

// Rewrite returns a whole rewrite.
func (a *Answer) Rewrite(index int) (rewrite api.Rewrite, err error) {
	err = json.Unmarshal(a.rewrites[index], &rewrite)
	return rewrite, err
}

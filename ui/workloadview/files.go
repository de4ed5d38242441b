package workloadview

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/kit"
)

// usePlansTables takes the tables and sites of the Plans view. Its query replaces the example's, but not the user's own.
func (c *View) usePlansTables() {
	s, ok := c.Scenario()
	if !ok {
		return
	}
	if own := c.inputs.SQL; own != exampleInputs().SQL && strings.TrimSpace(own) != "" {
		s.SQL = own
	} else {
		s.SQL = script([]string{s.SQL}, nil)
	}
	s.KnownRows, s.Max, s.Objectives = nil, api.Max{}, c.inputs.Objectives
	s.Description = "The tables and sites of the Plans view. Add queries on them, each ending with a semicolon."
	c.change(func(in *inputs) { *in = inputs{Draft: draft.From(s)} })
}

// script joins queries, with the comments that give their frequencies.
func script(queries []string, frequencies []float64) string {
	texts := make([]string, len(queries))
	for i, text := range queries {
		text = strings.TrimSpace(text)
		if lastLine := text[strings.LastIndexByte(text, '\n')+1:]; strings.Contains(lastLine, "--") {
			text += "\n"
		}
		if texts[i] = strings.TrimSuffix(text, ";") + ";\n"; i < len(frequencies) && frequencies[i] != 1 {
			texts[i] = "-- frequency: " + strconv.FormatFloat(frequencies[i], 'g', -1, 64) + "\n" + texts[i]
		}
	}
	return strings.Join(texts, "\n")
}

// inputsOf reads a workload's request, or a scenario.
func inputsOf(text string) (inputs, error) {
	request, err := api.Decode[api.WorkloadRequest]([]byte(text))
	request.SQL = cmp.Or(script(request.Queries, request.Frequencies), request.SQL)
	request.Objectives = append(request.Objectives, api.Work)[:1]
	return inputs{draft.From(request.Scenario), request.Advice}, err
}

// Open implements kit.View. It takes what the Plans view does, but also a workload's request, and any number of query files.
func (c *View) Open(files ...draft.File) {
	opened, queries := c.inputs, []string(nil)
	var others []draft.File
	for _, f := range files {
		switch f.Role() {
		case draft.AsScenario:
			var err error
			if opened, err = inputsOf(f.Text); err != nil {
				c.Problem = kit.FileProblem(f, err)
				return
			}
		case draft.AsQuery:
			if _, refusal := new(draft.Draft).Open(f); refusal != nil {
				c.Problem = kit.FileProblem(f, refusal.Cause)
				return
			}
			queries = append(queries, f.Text)
		default:
			others = append(others, f)
		}
	}
	if _, refusal := opened.Open(others...); refusal != nil {
		c.Problem = kit.FileProblem(refusal.File, refusal.Cause)
		return
	}
	if queries != nil {
		opened.SQL, opened.Description = script(queries, nil), ""
	}
	c.Dismiss()
	c.change(func(in *inputs) { *in = opened })
}

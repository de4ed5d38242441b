package draw

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// QueryName returns "Query 3" for the position 2.
func QueryName(position int) string { return "Query " + strconv.Itoa(position+1) }

// QueryOpening returns the start of a query on one line: its first comment, or else its first words.
func QueryOpening(sql string) string {
	const columns, searched = 60, 1000
	sql = sql[:min(len(sql), searched)]
	var text []string
	for line := range strings.Lines(sql) {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "--")
		comment = strings.TrimSpace(comment)
		if !isComment {
			text = append(text, strings.Fields(line)...)
		} else if text == nil && comment != "" && !strings.HasPrefix(strings.ToLower(comment), "frequency:") {
			return clip(comment, columns)
		}
	}
	return clip(strings.Join(text, " "), columns)
}

// WorkloadVerdict says in one sentence what planning a workload together saves.
func WorkloadVerdict(result *api.WorkloadResult) string {
	cost := result.Cost
	apart, noun := Quantity(cost.Objective, cost.Separate), string(cost.Objective)
	switch {
	case len(result.Shared) == 0:
		return "Nothing is worth sharing: each query keeps its own plan, at " + apart + " in all."
	case cost.Objective == api.Network:
		noun = "traffic"
	case cost.Objective == api.Rows:
		noun = "join output"
	}
	percent := 100 * (1 - cost.Shared/cost.Separate)
	saving := strconv.FormatFloat(percent, 'f', 0, 64)
	if percent < 1 {
		saving = "Under 1"
	} else if percent > 99 {
		saving = "Over 99"
	}
	return saving + "% less " + noun + " with " + Counted(float64(len(result.Shared)), "shared result") + ": " +
		Quantity(cost.Objective, cost.Shared) + " together, " + apart + " apart."
}

// WorkloadSearchText says how a workload's plans were chosen.
func WorkloadSearchText(search api.WorkloadSearch) string {
	among := Counted(float64(search.Plans), "plan") + ", from " + Counted(float64(search.Candidates), "candidate") + " for sharing."
	if last := len(search.History) - 1; last >= 0 {
		return "The GA chose in " + Counted(float64(search.History[last].Generation), "generation") + " among " + among
	}
	return "The choice is the best among " + among
}

// AdvisedJoin names the join that an index is for.
func AdvisedJoin(advice api.JoinIndexAdvice) string {
	return strings.Join(advice.Tables, " ⋈ ") + " on " + advice.Condition
}

// AdviceScript returns an index's DDL, with comments that say how it is refreshed, declared and removed.
func AdviceScript(advice api.JoinIndexAdvice) string {
	const columns = 90
	var script strings.Builder
	remark := func(title, text string) {
		script.WriteString("-- " + title + "\n")
		for line := range strings.Lines(strings.TrimSpace(text)) {
			script.WriteString("--   " + Printable(strings.TrimRight(line, "\n")) + "\n")
		}
	}
	declaration, _ := json.Marshal(advice.Index) // its numbers are finite
	remark("A join index for "+Printable(AdvisedJoin(advice)), strings.Join(wrap(advice.Promise, columns, len(advice.Promise)), "\n"))
	script.WriteString(strings.TrimSpace(advice.DDL) + "\n")
	remark(`To plan with it, add to the scenario's "join_indexes":`, string(declaration))
	remark("To rebuild it:", advice.RefreshSQL)
	remark("To remove it:", advice.DropSQL)
	return script.String()
}

package workload

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

// result writes the picked plans out. A table was defined for all the uses that might read it, so it
// also tries the tables cut down to those that do, and takes whichever of the three costs least.
func (w *workload) result(picks []int) (*api.WorkloadResult, error) {
	picked := make([][]read, len(picks))
	for i, pick := range picks {
		picked[i] = w.queries[i].plans[pick].reads
	}
	best, err := w.write(make([][]read, len(picks)))
	choices := [][][]read{picked}
	if narrow, differs := narrowed(picked); differs {
		choices = append(choices, narrow)
	}
	for i, reads := range choices {
		if err != nil {
			return nil, err
		}
		var other *api.WorkloadResult
		// The narrower tables win a tie.
		if other, err = w.write(reads); other != nil && pareto.Less(other.Cost.Shared, other.Cost.Separate) && (i == 0 || !pareto.Less(best.Cost.Shared, other.Cost.Shared)) {
			best = other
		}
	}
	if err != nil {
		return nil, err
	}
	if len(best.Shared) > 0 && slices.ContainsFunc(tasksOf(picked), func(t *task) bool { return readsClock(t.definition.Root) }) {
		w.warnings = slices.Insert(w.warnings, 0, "a shared result reads the clock: run the setup and the queries in one transaction, so that they agree on the time")
	}
	return best, nil
}

// tasksOf lists the tasks that are read, in the order of their first readers.
func tasksOf(picked [][]read) (tasks []*task) {
	for _, r := range slices.Concat(picked...) {
		if !slices.Contains(tasks, r.task) {
			tasks = append(tasks, r.task)
		}
	}
	return tasks
}

// narrowed returns the same reads, of tables that serve no other use.
func narrowed(picked [][]read) (narrow [][]read, differs bool) {
	narrow = make([][]read, len(picked))
	for _, t := range tasksOf(picked) {
		var uses []*use
		for _, r := range slices.Concat(picked...) {
			if r.task == t {
				uses = append(uses, r.use)
			}
		}
		own := &task{candidate: define(uses, t.grouped), table: t.table}
		if own.candidate == nil {
			return nil, false
		}
		for _, r := range own.readings {
			narrow[r.query().position] = append(narrow[r.query().position], read{r, own})
		}
		differs = differs || len(uses) < len(t.readings)
	}
	return narrow, differs
}

// write plans the tables, and the queries that read them, under their final names. It returns nil if one has no plan.
func (w *workload) write(picked [][]read) (*api.WorkloadResult, error) {
	network := &w.catalog.Network
	result := &api.WorkloadResult{Cost: api.WorkloadCost{Objective: w.objective}, Shared: []api.SharedResult{}, Client: network.Sites[network.Client].Name}
	for _, site := range network.Sites {
		result.Sites = append(result.Sites, site.Name)
	}
	tasks, stem := tasksOf(picked), tableStem(w.catalog.Catalog, w.request.Queries)
	named := make([]*task, len(tasks))
	for i, t := range tasks {
		own, stored, err := w.store(t.candidate, t.table.Sites[0])
		if own == nil {
			return nil, err
		}
		named[i], own.table.Name.Object = own, stem+strconv.Itoa(i+1)
		shared := describe(own, stored, result.Sites)
		result.Shared, result.Cost.Setup = append(result.Shared, shared), result.Cost.Setup+shared.Cost
		result.Setup += strings.Repeat("\n", min(i, 1)) + shared.SQL
		result.Teardown += fmt.Sprintf("drop table %s.%s;\n", temporarySchema, shared.Name)
	}
	result.Cost.Shared = result.Cost.Setup
	for i, q := range w.queries {
		written, reads := q.alone, slices.Clone(picked[i])
		for j, r := range reads {
			at := slices.Index(tasks, r.task)
			reads[j].task = named[at]
			if shared := &result.Shared[at]; !slices.Contains(shared.Readers, i) {
				shared.Readers, written.Reads = append(shared.Readers, i), append(written.Reads, shared.Name)
			}
		}
		if len(reads) > 0 {
			statement, err := w.plan(q, reads)
			if statement == nil {
				return nil, err
			}
			plan := statement.written()
			written.SQL, written.Tree, written.Shared = plan.SQL, plan.Tree, statement.cost
			markRefs(written.Tree, written.Reads)
		}
		result.Queries = append(result.Queries, written)
		result.Cost.Separate += float64(q.frequency * written.Separate)
		result.Cost.Shared += float64(q.frequency * written.Shared)
	}
	return result, nil
}

func describe(t *task, stored *temporary, sites []string) api.SharedResult {
	name, plan := t.table.Name.Object, stored.written()
	rows := plan.Tree
	return api.SharedResult{
		Name: name, Summary: t.summary(), Cost: t.cost,
		SQL: fmt.Sprintf("create temporary table %s as\n%s;\nanalyze %s.%s;\n", name, plan.SQL, temporarySchema, name),
		Tree: &api.Node{
			Label: api.Label{Op: "stage", Alias: name}, ID: name, Method: string(cost.Materialize), Site: sites[t.table.Sites[0]],
			Rows: rows.Rows, Bytes: rows.Bytes, Estimate: rows.Estimate, Start: rows.End, End: rows.End + stored.seconds, Critical: true, Inputs: []*api.Node{rows},
		},
	}
}

// markRefs turns the scans of shared results into refs to them.
func markRefs(n *api.Node, names []string) {
	if n.Op == "scan" && slices.Contains(names, n.Table) {
		n.Op, n.ID, n.Alias, n.Table = "ref", n.Table, n.Table, ""
	}
	for _, input := range n.Inputs {
		markRefs(input, names)
	}
}

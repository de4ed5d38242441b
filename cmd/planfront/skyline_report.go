package main

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// skylineTable prints answers as they are confirmed. Its widths are fixed by the first of them, and the label comes last.
type skylineTable struct {
	out     *bufio.Writer
	header  []string
	widths  []int
	printed int
}

func newSkylineTable(out io.Writer, request api.SkylineRequest) *skylineTable {
	t := &skylineTable{out: bufio.NewWriter(out), header: slices.Concat([]string{"probability", "site"}, request.Minimize, request.Maximize, []string{"id"})}
	t.widths = make([]int, len(t.header))
	for _, site := range request.Sites {
		t.widths[1] = max(t.widths[1], cells(draw.Printable(site.Name)))
	}
	return t
}

func (t *skylineTable) add(answers []api.SkylineAnswer) {
	rows := make([][]string, len(answers))
	for i, answer := range answers {
		rows[i] = []string{strconv.FormatFloat(answer.Probability, 'g', 4, 64), answer.Site}
		for _, value := range answer.Values {
			rows[i] = append(rows[i], draw.SkylineValue(value))
		}
		rows[i] = append(rows[i], answer.ID)
	}
	if t.printed == 0 && len(rows) > 0 {
		rows = slices.Insert(rows, 0, t.header)
		t.fit(rows)
	}
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			cell = draw.Printable(cell)
			fmt.Fprint(t.out, cell, strings.Repeat(" ", 2+max(0, t.widths[i]-cells(cell))))
		}
		fmt.Fprintln(t.out, draw.Printable(row[len(row)-1]))
	}
	t.printed += len(answers)
	_ = t.out.Flush() // The writer keeps the error for finish.
}

func (t *skylineTable) fit(rows [][]string) {
	// roomForValues leaves space for the longer values that may follow.
	const roomForValues = 8
	for _, row := range rows {
		for i, cell := range row {
			t.widths[i] = max(t.widths[i], cells(draw.Printable(cell)))
			if i > 1 {
				t.widths[i] = max(t.widths[i], roomForValues)
			}
		}
	}
}

// abandon keeps a failed run's output from passing for a whole skyline.
func (t *skylineTable) abandon() {
	if t.printed > 0 {
		fmt.Fprintln(t.out, "\nINCOMPLETE: the rows above are answers, but there may be more.")
		_ = t.out.Flush() // The failure is reported either way.
	}
}

func (t *skylineTable) finish(result *api.SkylineResult) error {
	if t.printed > 0 {
		fmt.Fprintln(t.out)
	}
	counted := func(count int, noun string) string {
		if count != 1 {
			noun += "s"
		}
		return strconv.Itoa(count) + " " + noun
	}
	fmt.Fprintf(t.out, "%s at the threshold %v, among %s at %s.\n",
		counted(len(result.Answers), "answer"), result.Threshold, counted(result.Rows, "row"), counted(len(result.Sites), "site"))
	fmt.Fprintf(t.out, "%s sent %s in %s.\n", result.Method, counted(result.Traffic.Tuples, "tuple"), counted(result.Traffic.Rounds, "round"))
	return t.out.Flush()
}

package pgimport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// warnings groups the subjects that share a message, since a database may have thousands of tables.
type warnings struct {
	messages []message
	subjects map[message][]string
}

// message is the text before a list of subjects, and the advice after it.
type message struct{ lead, advice string }

func (w *warnings) add(lead, subject, advice string) {
	m := message{lead, advice}
	if w.subjects == nil {
		w.subjects = map[message][]string{}
	}
	if w.subjects[m] == nil {
		w.messages = append(w.messages, m)
	}
	w.subjects[m] = append(w.subjects[m], subject)
}

// warnReaders adds a warning that bears on every query that reads the table.
func (m *merger) warnReaders(lead string, t *table, advice string) {
	m.warnings.add(lead, t.String(), advice)
	if slices.ContainsFunc(m.options.Read, func(r api.Relation) bool {
		return name{cmp.Or(r.Schema, publicSchema), r.Name} == t.name && (r.Site == "" || len(atSites(t.copies, []string{r.Site})) > 0)
	}) {
		m.bearing.add(lead, t.String(), advice)
	}
}

func (w *warnings) lines() []string {
	const mostNamed = 8
	var lines []string
	for _, m := range w.messages {
		subjects := slices.Compact(slices.Sorted(slices.Values(w.subjects[m])))
		line := m.lead + " " + strings.Join(subjects[:min(len(subjects), mostNamed)], ", ")
		if len(subjects) > mostNamed {
			line += fmt.Sprintf(" and %d more", len(subjects)-mostNamed)
		}
		if m.advice != "" {
			line += "; " + m.advice
		}
		lines = append(lines, line)
	}
	return lines
}

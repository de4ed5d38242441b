package pgimport

import (
	"fmt"
	"slices"
	"strings"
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

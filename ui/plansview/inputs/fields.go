package inputs

import (
	"errors"
	"strings"

	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/form"
)

func button(label, name, class string, press func() error) form.Control {
	return form.Control{Label: label, Name: name, Class: class, Press: press}
}

func switchButton(label, name, about string, on bool, press func() error) form.Control {
	return form.Control{Label: label, Name: name, About: about, On: &on, Press: press}
}

func textField(label, name, text string, set func(string) error) form.Control {
	return form.Control{Label: label, Name: name, Text: text, Set: func(typed string) error {
		typed = strings.TrimSpace(typed)
		if typed == text {
			return nil
		}
		return set(typed)
	}}
}

// adder is a field that adds what is typed into it.
func adder(placeholder, name string, add func(string) error) form.Control {
	field := textField("", name, "", add)
	field.Placeholder, field.Class, field.About = placeholder, "adder", "Type a name, then press Enter"
	return field
}

// quantity describes an optional number of a T.
type quantity[T any] struct {
	label, about, byDefault string
	kind                    quantityKind
	of                      func(*T) **float64
}

type quantityKind int

const (
	anAmount quantityKind = iota
	aRate
	aShare
	aCount
)

// quantityFields returns a field for each quantity of something that has a name and an edit.
func quantityFields[T any](all []quantity[T], name string, current T, edit func(change func(*T)) error) []form.Control {
	fields := make([]form.Control, len(all))
	for i, q := range all {
		fields[i] = q.kind.field(q.label, name, *q.of(&current), func(value *float64) error { return edit(func(t *T) { *q.of(t) = value }) })
		fields[i].About, fields[i].Placeholder = q.about, q.byDefault
	}
	return fields
}

func (k quantityKind) field(label, owner string, value *float64, set func(*float64) error) form.Control {
	text := draft.FormatAmount(value)
	if k == aCount && value != nil {
		text = draw.Count(*value)
	}
	what, _, _ := strings.Cut(label, ",")
	field := textField(label, what+" of "+owner, text, func(typed string) error {
		parsed, err := k.parse(typed)
		if err != nil {
			return err
		}
		return set(parsed)
	})
	field.Class = "number"
	return field
}

// parse returns nil, the default, for an empty text.
func (k quantityKind) parse(text string) (*float64, error) {
	if text == "" {
		return nil, nil
	}
	read := draft.ParseAmount
	if k == aCount {
		read = draft.ParseRows
	}
	switch value, err := read(text); {
	case err != nil:
		return nil, err
	case k == aRate && value == 0:
		return nil, errors.New("this must be more than zero")
	case k == aShare && value > 1:
		return nil, errors.New("write a share from 0 to 1, such as 0.05 or 5%")
	default:
		return &value, nil
	}
}

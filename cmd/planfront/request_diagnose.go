package main

import (
	"cmp"
	"errors"

	"github.com/planfront/planfront/core/api"
)

// diagnose ties an *api.Error to the file or flag that caused it.
func (r *request) diagnose(err error) error {
	cause, ok := errors.AsType[*api.Error](err)
	if !ok {
		return err
	}
	origin := r.origins[cause.Path]
	outside := origin != nil
	switch {
	case cause.Source == api.InSchema && r.schemas != nil:
		origin = r.schemaAt(cause)
	case origin != nil, r.document == nil:
	case cause.Source == "", cause.Source == api.InRequest:
		cause.Locate([]byte(r.document.text))
		origin = r.document
	default:
		origin = r.document.inside(cause, r.embeddedText(cause))
	}
	return &diagnostic{cause: cause, origin: cmp.Or(origin, &file{}), outside: outside}
}

// schemaAt returns the file that holds the error's line, and makes the line count in it.
func (r *request) schemaAt(cause *api.Error) *file {
	for _, schema := range r.schemas[:len(r.schemas)-1] {
		count := len(lines(schema.text+schemaSeparator)) - 1
		if cause.Line <= count {
			return schema
		}
		cause.Line -= count
	}
	return r.schemas[len(r.schemas)-1]
}

// embeddedText returns the string inside the scenario that an error points into.
func (r *request) embeddedText(cause *api.Error) string {
	for i, table := range r.scenario.Tables {
		if cause.Path == samplePath(i) {
			return table.CSV
		}
	}
	if cause.Source == api.InSchema {
		return r.scenario.Schema
	}
	return r.scenario.SQL
}

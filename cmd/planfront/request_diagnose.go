package main

import (
	"errors"

	"github.com/planfront/planfront/core/api"
)

// diagnose ties an *api.Error to the file or flag that caused it.
func (r *request) diagnose(err error) error {
	cause, ok := errors.AsType[*api.Error](err)
	if !ok {
		return err
	}
	if cause.Source == api.InSchema && r.schemas != nil {
		return &diagnostic{cause: cause, origin: r.schemaAt(cause), outside: r.origins[cause.Path] != nil}
	}
	return r.locate(cause, r.embeddedText(cause))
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

package api

import "fmt"

// Error is a failure that the request caused, with its place where it has one.
type Error struct {
	// Code classifies the failure for programs.
	Code Code `json:"code"`
	// Message gives the cause in one sentence, with any suggestion.
	Message string `json:"message"`
	// Path is the request's field at fault, such as "sql" or "tables[2].rows".
	Path string `json:"path,omitzero"`
	// Source says which text Line and Column count in.
	Source Source `json:"source,omitzero"`
	// Line counts from 1.
	Line int `json:"line,omitzero"`
	// Column counts characters from 1.
	Column int `json:"column,omitzero"`
	// Suggestion is a known name close to the one that was not found.
	Suggestion string `json:"suggestion,omitzero"`
}

// Error returns the message behind its place.
func (e *Error) Error() string {
	switch {
	case e.Line > 0:
		return fmt.Sprintf("%s:%d:%d: %s", e.Source, e.Line, e.Column, e.Message)
	case e.Path != "":
		return e.Path + ": " + e.Message
	}
	return e.Message
}

// Source names a text that an error can point into.
type Source string

// The texts of a request.
const (
	// InRequest is the JSON document itself.
	InRequest Source = "request"
	// InSQL is the query.
	InSQL Source = "sql"
	// InSchema is the DDL.
	InSchema Source = "schema"
	// InCSV is the sample data of the table that Path names.
	InCSV Source = "csv"
)

// Code classifies an Error.
type Code string

// The error codes.
const (
	InvalidJSON     Code = "invalid_json"
	UnknownField    Code = "unknown_field"
	InvalidValue    Code = "invalid_value"
	SyntaxError     Code = "syntax_error"
	InvalidQuery    Code = "invalid_query"
	UnknownTable    Code = "unknown_table"
	UnknownColumn   Code = "unknown_column"
	AmbiguousColumn Code = "ambiguous_column"
	AmbiguousTable  Code = "ambiguous_table"
	UnknownSite     Code = "unknown_site"
	Unreachable     Code = "unreachable"
	Impossible      Code = "impossible"
	Unsupported     Code = "unsupported"
	BudgetExceeded  Code = "budget_exceeded"
	LimitExceeded   Code = "limit_exceeded"
	Internal        Code = "internal"
)

package postgres

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/core/sitesql"
)

// unfitError says that a plan cannot run on its sites, though another might.
type unfitError struct{ error }

func (e unfitError) Unwrap() error { return e.error }

func unfit(format string, args ...any) error { return unfitError{fmt.Errorf(format, args...)} }

// IsUnfit reports whether a failure of Run may be the plan's, rather than the query's.
func IsUnfit(err error) bool { return errors.As(err, new(unfitError)) }

// IsStale reports whether Run failed only because a table changed after the snapshot was taken.
func IsStale(err error) bool {
	return errors.Is(err, errChanged) || sqlState(err) == sitesql.ChangedCode
}

var errChanged = errors.New(sitesql.ChangedMessage)

// The SQLSTATEs that have advice.
const (
	undefinedObject         = "42704"
	undefinedFunction       = "42883"
	invalidTableDefinition  = "42P16"
	indeterminateCollation  = "42P22"
	collationMismatch       = "42P21"
	insufficientPrivilege   = "42501"
	untranslatableCharacter = "22P05"
	invalidParameterValue   = "22023"
	invalidOption           = "HV00D"
	cannotConnect           = "08001"
	passwordRequired        = "2F003"
)

func sqlState(err error) string {
	if fault, ok := errors.AsType[*pgconn.PgError](err); ok {
		return fault.Code
	}
	return ""
}

func adviseSetUp(err error) error {
	switch sqlState(err) {
	case undefinedObject:
		return unfit("%w; a superuser must run CREATE EXTENSION postgres_fdw in that database", err)
	case invalidOption:
		return fmt.Errorf("%w; that server's libpq is too old for this parameter of another site's URL: upgrade it, or take the parameter out", err)
	case insufficientPrivilege:
		return unfit("%w; the user needs CREATE and TEMPORARY on the database, and USAGE on the foreign data wrapper postgres_fdw", err)
	}
	return err
}

// adviseStage marks the failures that come of where a stage runs, or of what it has to store.
func adviseStage(err error) error {
	switch state := sqlState(err); {
	case state == invalidTableDefinition:
		return unfit("%w; a row value cannot cross sites, so select its fields, or make it jsonb in a view WITH (security_barrier) at its site", err)
	case state == untranslatableCharacter:
		return unfit("%w; read that site's table through a subquery with OFFSET 0, and use the text outside it", err)
	case slices.Contains([]string{undefinedObject, undefinedFunction, indeterminateCollation, collationMismatch}, state):
		return unfitError{err}
	}
	return err
}

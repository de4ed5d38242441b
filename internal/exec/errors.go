package exec

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/sitesql"
)

// DownError says that a site is out of reach. The query is then planned without it.
type DownError struct {
	Site, Cause string
}

func (e *DownError) Error() string { return fmt.Sprintf("cannot reach site %q: %s", e.Site, e.Cause) }

// notGiven is the error for a site whose address is unknown.
func notGiven(site string) *DownError {
	return &DownError{Site: site, Cause: fmt.Sprintf("give its address with --site %s=URL", site)}
}

// DownSites returns the *DownError of each error that err joins.
func DownSites(err error) (all []*DownError) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			all = append(all, DownSites(part)...)
		}
	} else if down, ok := errors.AsType[*DownError](err); ok {
		all = append(all, down)
	}
	return all
}

// Unfit is like fmt.Errorf, for why a plan cannot run on its sites, though another might.
func Unfit(format string, args ...any) error { return unfitError{fmt.Errorf(format, args...)} }

type unfitError struct{ error }

func (e unfitError) Unwrap() error { return e.error }

func isUnfit(err error) bool { return errors.As(err, new(unfitError)) }

// ErrChanged goes behind the name of what was changed after its site's snapshot was taken.
var ErrChanged = errors.New(sitesql.ChangedMessage)

func isChanged(err error) bool {
	return errors.Is(err, ErrChanged) || SQLState(err) == sitesql.ChangedCode
}

// ErrSnapshotLost says that stopping a stage has cost its site's connection. The query starts again, with what is known.
var ErrSnapshotLost = errors.New("the snapshot was lost in stopping a stage")

// ScenarioError holds an *api.Error that points into the scenario as it was given.
// Those of the Planner point into the one that was made of today's definitions.
type ScenarioError struct{ error }

func (e ScenarioError) Unwrap() error { return e.error }

// SQLState returns the code of a server's error, or "" for any other.
func SQLState(err error) string {
	var coded interface{ SQLState() string }
	if errors.As(err, &coded) {
		return coded.SQLState()
	}
	return ""
}

// The SQLSTATEs that tell of a site, rather than of the query.
const (
	undefinedObject         = "42704"
	undefinedFunction       = "42883"
	indeterminateCollation  = "42P22"
	collationMismatch       = "42P21"
	untranslatableCharacter = "22P05"
	invalidParameterValue   = "22023"
)

// stageError names the stage, and marks the failures that come of where it runs.
func stageError(stage string, err error) error {
	switch state := SQLState(err); {
	case state == untranslatableCharacter:
		return Unfit("stage %s: %w; give a site of the client's encoding the types and functions that are used along with that text", stage, err)
	case slices.Contains([]string{undefinedObject, undefinedFunction, indeterminateCollation, collationMismatch}, state):
		return Unfit("stage %s: %w", stage, err)
	}
	return fmt.Errorf("stage %s: %w", stage, err)
}

// orInterrupted prefers ctx's error to the failures that it caused.
func orInterrupted(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

package pgskyline

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/core/api"
)

// beginReading keeps floats exact as text, and turns off compilation, which the recursive query's estimate would set off.
const beginReading = `begin isolation level repeatable read, read only; set local extra_float_digits = 3; set local jit = off`

const resolveTable = `select oid::pg_catalog.regclass::text, relkind in ('r', 'p', 'v') and pg_catalog.has_table_privilege(oid, 'select')
	from pg_catalog.pg_class where oid = pg_catalog.to_regclass($1)`

// begin starts the transaction that reads a table, and returns the table's quoted name.
//
// It locks the table before the snapshot is taken: one that is truncated or rewritten in between would look empty.
func begin(ctx context.Context, conn *pgx.Conn, name string) (resolved string, err error) {
	// The connection is never outside a transaction, so that a pooler never hands it on.
	if _, err := conn.Exec(ctx, beginReading); err != nil {
		return "", err
	}
	var lockable bool
	err = conn.QueryRow(ctx, resolveTable, name).Scan(&resolved, &lockable)
	if errors.Is(err, pgx.ErrNoRows) {
		return "", &api.Error{Code: api.UnknownTable, Message: fmt.Sprintf("unknown table %q", name)}
	}
	if err != nil {
		return "", fmt.Errorf("table %q: %w", name, err)
	}
	if !lockable {
		return resolved, nil
	}
	const beginAgain, insufficientPrivilege = "rollback; " + beginReading, "42501"
	_, err = conn.Exec(ctx, beginAgain+"; lock table "+resolved+" in access share mode")
	// A view's owner may be allowed to read columns of a table, but not to lock it.
	if fault, ok := errors.AsType[*pgconn.PgError](err); ok && fault.Code == insufficientPrivilege {
		_, err = conn.Exec(ctx, beginAgain)
	}
	return resolved, err
}

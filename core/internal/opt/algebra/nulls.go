package algebra

import "slices"

// RejectsNulls reports whether the condition cannot be true when all the given columns are NULL.
func (e *Expr) RejectsNulls(columns ColumnSet) bool {
	rejects := func(e *Expr) bool { return e.RejectsNulls(columns) }
	switch {
	case e.Kind == And:
		return slices.ContainsFunc(e.Args, rejects)
	case e.Kind == Or:
		return every(e.Args, rejects)
	case e.Kind == Postfix && e.Name == IsTrue:
		return rejects(e.Args[0])
	case e.Kind == Postfix:
		return (e.Name == IsNotNull || e.Name == IsFalse || e.Name == IsNotUnknown) && e.Args[0].NullWhen(columns)
	case e.Kind == Not:
		return e.Args[0].neverFalse(columns)
	case e.Kind == AnyElement && e.Traits&Volatile == 0:
		return e.Args[0].NullWhen(columns)
	}
	return e.NullWhen(columns)
}

// neverFalse is RejectsNulls for the negation of e.
func (e *Expr) neverFalse(columns ColumnSet) bool {
	neverFalse := func(e *Expr) bool { return e.neverFalse(columns) }
	switch {
	case e.Kind == And:
		return every(e.Args, neverFalse)
	case e.Kind == Or:
		return slices.ContainsFunc(e.Args, neverFalse)
	case e.Kind == Not:
		return e.Args[0].RejectsNulls(columns)
	case e.Kind == Postfix && e.Name == IsNull:
		return e.Args[0].NullWhen(columns)
	}
	return e.NullWhen(columns)
}

// NullWhen reports whether e is certain to be NULL when all the given columns are.
func (e *Expr) NullWhen(columns ColumnSet) bool {
	null := func(e *Expr) bool { return e.NullWhen(columns) }
	switch {
	case e.Kind == ColumnRef:
		return columns.Has(e.Column)
	case e.Kind == In:
		return null(e.Args[0])
	case e.Kind == And, e.Kind == Or, e.Kind == Call && e.Name == "coalesce":
		return every(e.Args, null)
	}
	return e.Traits&Strict != 0 && slices.ContainsFunc(e.Args, null)
}

// NeverNull reports whether e is certain not to be NULL while the given columns are not.
func (e *Expr) NeverNull(notNull ColumnSet) bool {
	never := func(e *Expr) bool { return e.NeverNull(notNull) }
	switch {
	case e.Kind == ColumnRef:
		return notNull.Has(e.Column)
	case e.Kind == Constant, e.Kind == Postfix, e.Kind == Call && e.Name == "count":
		return true
	case e.Kind == Call && e.Name == "coalesce":
		return slices.ContainsFunc(e.Args, never)
	case e.Kind == Cast:
		return e.Args[0].Kind == Constant
	case e.Kind == And, e.Kind == Or, e.Kind == Not:
		return every(e.Args, never)
	case e.Kind == Infix:
		return (IsComparison(e.Name) || e.Name == "+" || e.Name == "-" || e.Name == "*") && every(e.Args, never)
	}
	return false
}

func every(list []*Expr, test func(*Expr) bool) bool {
	return !slices.ContainsFunc(list, func(e *Expr) bool { return !test(e) })
}

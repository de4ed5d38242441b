package api

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/internal/base/textutil"
)

// decoder fills a request's struct from valid JSON. It exists because
// json.Unmarshal accepts repeated and missing fields, and gives no place for an
// unknown one. An error's Path is built as the recursion unwinds.
type decoder struct {
	cursor
	layouts map[reflect.Type]*layout
}

// layout lists a struct's JSON fields, those of embedded structs included.
type layout struct {
	names   []string
	indexes [][]int
	// required has a bit for each field that must be given.
	required uint64
}

func newDecoder(text string) *decoder {
	return &decoder{cursor: cursor{text: text}, layouts: map[reflect.Type]*layout{}}
}

func (d *decoder) layoutOf(t reflect.Type) *layout {
	if l, ok := d.layouts[t]; ok {
		return l
	}
	l := &layout{}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		// A saved scenario may leave its query to another file.
		if options == "" && name != "sql" {
			l.required |= 1 << len(l.names)
		}
		l.names, l.indexes = append(l.names, name), append(l.indexes, field.Index)
	}
	d.layouts[t] = l
	return l
}

func (d *decoder) value(v reflect.Value) *Error {
	first := d.peek()
	isNumber, isBoolean := first == '-' || '0' <= first && first <= '9', first == 't' || first == 'f'
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[*Value]() && first == 'n':
		d.raw()
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.value(v.Elem())
	case kind == reflect.Struct && first == '{':
		return d.object(v)
	case kind == reflect.Slice && first == '[':
		return d.array(v)
	case kind == reflect.String && first == '"':
		v.SetString(d.string())
	case v.Type() == reflect.TypeFor[Value]() && (isNumber || isBoolean):
		v.SetString(d.raw())
	case kind == reflect.Bool && isBoolean:
		v.SetBool(d.raw() == "true")
	case (v.CanFloat() || v.CanInt()) && isNumber:
		return d.number(v)
	default:
		return d.mismatch(d.pos, v.Type())
	}
	return nil
}

func (d *decoder) object(v reflect.Value) *Error {
	layout, start := d.layoutOf(v.Type()), d.pos
	var given uint64
	for range d.items() {
		offset := d.pos
		name := d.string()
		i := slices.Index(layout.names, name)
		if i < 0 {
			return unknownField(name, layout.names).at(d.text, offset)
		}
		if given&(1<<i) != 0 {
			return Error{Code: InvalidJSON, Path: name, Message: fmt.Sprintf("field %q is given twice", name)}.at(d.text, offset)
		}
		given |= 1 << i
		field := v.FieldByIndex(layout.indexes[i])
		if d.peek() == 'n' && layout.required&(1<<i) == 0 {
			d.null(field)
		} else if err := d.value(field); err != nil {
			return err.under(name)
		}
	}
	for i, name := range layout.names {
		if (layout.required&^given)&(1<<i) != 0 {
			return Error{Code: InvalidValue, Path: name, Message: fmt.Sprintf("field %q is missing", name)}.at(d.text, start)
		}
	}
	return nil
}

// null leaves an optional field unset, except where null has a meaning.
func (d *decoder) null(field reflect.Value) {
	d.raw()
	if link, ok := reflect.TypeAssert[*DefaultLink](field.Addr()); ok {
		link.Unconnected = true
	}
}

func (d *decoder) array(v reflect.Value) *Error {
	v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	for i := range d.items() {
		v.Grow(1)
		v.SetLen(i + 1)
		if err := d.value(v.Index(i)); err != nil {
			return err.under(fmt.Sprintf("[%d]", i))
		}
	}
	return nil
}

func (d *decoder) number(v reflect.Value) *Error {
	offset := d.pos
	text := d.raw()
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || v.CanInt() && math.Abs(number) > math.MaxInt64:
		return Error{Code: InvalidValue, Message: textutil.Excerpt(text) + " is too large"}.at(d.text, offset)
	case v.CanFloat():
		v.SetFloat(number)
	case number != math.Trunc(number):
		return d.mismatch(offset, v.Type())
	default:
		// Reading the digits again keeps those that a float64 would round away.
		whole, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			whole = int64(min(number, math.Nextafter(math.MaxInt64, 0)))
		}
		v.SetInt(whole)
	}
	return nil
}

func (d *decoder) mismatch(offset int, want reflect.Type) *Error {
	found := textutil.Excerpt((&cursor{text: d.text, pos: offset}).raw())
	switch found[0] {
	case '{':
		found = "an object"
	case '[':
		found = "a list"
	case '"':
		if fitsUnquoted(strings.Trim(found, `"`), want) {
			found += "; remove the quotes"
		}
	}
	return Error{Code: InvalidValue, Message: fmt.Sprintf("expected %s, found %s", describe(want), found)}.at(d.text, offset)
}

func fitsUnquoted(text string, want reflect.Type) bool {
	if want.Kind() == reflect.Bool {
		return text == "true" || text == "false"
	}
	zero := reflect.Zero(want)
	_, err := strconv.ParseFloat(text, 64)
	return (zero.CanFloat() || zero.CanInt()) && err == nil && json.Valid([]byte(text))
}

func describe(t reflect.Type) string {
	if t == reflect.TypeFor[Value]() {
		return "a string, a number or a boolean"
	}
	switch t.Kind() {
	case reflect.Struct:
		return "an object in { }"
	case reflect.Slice:
		return "a list in [ ]"
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Float64:
		return "a number"
	}
	return "a whole number"
}

func unknownField(name string, known []string) Error {
	shown := textutil.Excerpt(name)
	err := Error{Code: UnknownField, Path: shown, Suggestion: textutil.Nearest(name, known)}
	if err.Suggestion != "" {
		err.Message = fmt.Sprintf("unknown field %q; did you mean %q?", shown, err.Suggestion)
	} else {
		err.Message = fmt.Sprintf("unknown field %q; the fields here are %s", shown, strings.Join(known, ", "))
	}
	return err
}

// under puts a field name or an index in front of the error's path.
func (e *Error) under(segment string) *Error {
	if e.Path != "" && e.Path[0] != '[' {
		segment += "."
	}
	e.Path = segment + e.Path
	return e
}

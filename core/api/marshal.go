package api

import (
	"encoding/json"
	"reflect"
)

// MarshalJSON writes an unconnected default as null.
func (l DefaultLink) MarshalJSON() ([]byte, error) {
	if l.Unconnected {
		return []byte("null"), nil
	}
	return json.Marshal(l.LinkQuality)
}

// UnmarshalJSON reads null as an unconnected default.
func (l *DefaultLink) UnmarshalJSON(data []byte) error {
	*l = DefaultLink{Unconnected: string(data) == "null"}
	return json.Unmarshal(data, &l.LinkQuality)
}

// UnmarshalJSON reads a string, or keeps the text of a number or a boolean.
func (v *Value) UnmarshalJSON(data []byte) error {
	if err := checkSyntax(string(data)); err != nil {
		return err
	}
	if err := newDecoder(string(data)).value(reflect.ValueOf(v).Elem()); err != nil {
		return err
	}
	return nil
}

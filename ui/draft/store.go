package draft

import "encoding/json"

// StorageKey names the draft in a tab's session storage. A new format takes a
// new key, and every release must read the older ones.
const StorageKey = "planfront.draft.v1"

// Stored returns the draft as the text that is kept under StorageKey.
func (d *Draft) Stored() string {
	data, _ := json.Marshal(d) // strings and a boolean always encode
	return string(data)
}

// Restore reads what Stored wrote, and reports whether it could.
func Restore(stored string) (d Draft, ok bool) {
	err := json.Unmarshal([]byte(stored), &d)
	return d, err == nil && len(d.Objectives) > 0
}

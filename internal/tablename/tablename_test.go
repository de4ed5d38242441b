package tablename

import "testing"

func TestFromFile(t *testing.T) {
	for name, want := range map[string]string{"orders": "orders", "Order Items (2).CSV": "order_items_2", "größe.v1.tsv": "größe_v1", "-": ""} {
		if got := FromFile(name); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}

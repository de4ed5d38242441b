package scenario

import (
	"fmt"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
)

// MostJoinIndexes caps a scenario's join indexes, each of which is compared with each join.
const MostJoinIndexes = 200

func (c *Checker) joinIndexes(indexes []api.JoinIndex, limits api.Limits) {
	if len(indexes) > MostJoinIndexes {
		c.Fail(api.LimitExceeded, "join_indexes", fmt.Sprintf("the scenario has %d join indexes; the limit is %d", len(indexes), MostJoinIndexes))
		return
	}
	seen, textBytes := map[string]bool{}, 0
	for i, index := range indexes {
		path, name := Element("join_indexes", i), TableName(index.Name)
		c.NewName(path+".name", "join index", name.String(), seen)
		if max(len(name.Schema), len(name.Object)) > catalog.LongestName {
			c.Invalid(path+".name", fmt.Sprintf("a name can have at most %d bytes", catalog.LongestName))
		}
		if strings.TrimSpace(index.SQL) == "" {
			c.Invalid(path+".sql", "the join index has no query")
		}
		textBytes += len(index.SQL)
		if textBytes > limits.SQLBytes {
			c.Fail(api.LimitExceeded, path+".sql", fmt.Sprintf("the join indexes have at least %d bytes of SQL; the limit sql_bytes is %d", textBytes, limits.SQLBytes))
		}
		c.Within(path, "rows", index.Rows, 0, mostJoinRows)
		c.replicas(path+".sites", index.Sites)
	}
}

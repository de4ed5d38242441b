package scenario

import (
	"fmt"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
)

// MostJoinIndexes caps a scenario's join indexes, each of which is compared with each join.
const MostJoinIndexes = 200

func (c *checker) joinIndexes(indexes []api.JoinIndex, limits api.Limits) {
	if len(indexes) > MostJoinIndexes {
		c.fail(api.LimitExceeded, "join_indexes", fmt.Sprintf("the scenario has %d join indexes; the limit is %d", len(indexes), MostJoinIndexes))
		return
	}
	seen, textBytes := map[string]bool{}, 0
	for i, index := range indexes {
		path, name := element("join_indexes", i), TableName(index.Name)
		c.newName(path+".name", "join index", name.String(), seen)
		if max(len(name.Schema), len(name.Object)) > catalog.LongestName {
			c.invalid(path+".name", fmt.Sprintf("a name can have at most %d bytes", catalog.LongestName))
		}
		if strings.TrimSpace(index.SQL) == "" {
			c.invalid(path+".sql", "the join index has no query")
		}
		if textBytes += len(index.SQL); textBytes > limits.SQLBytes {
			c.fail(api.LimitExceeded, path+".sql", fmt.Sprintf("the join indexes have at least %d bytes of SQL; the limit sql_bytes is %d", textBytes, limits.SQLBytes))
		}
		c.within(path, "rows", index.Rows, 0, mostJoinRows)
		c.replicas(path+".sites", index.Sites)
	}
}

// CheckAdvice reports the first number among the options of the join index adviser that is out of range.
func CheckAdvice(options api.AdviceOptions) error {
	c, seen := &checker{}, map[string]bool{}
	c.within("advice", "storage_mb", options.StorageMB, 0, largestAmount)
	c.within("advice", "refreshes", options.Refreshes, 0, largestAmount)
	for i, writes := range options.Writes {
		path := element("advice.writes", i)
		c.newName(path+".table", "table", TableName(writes.Table).String(), seen)
		c.within(path, "rows", &writes.Rows, 0, mostRows)
	}
	clear(seen)
	for i, pairs := range options.Pairs {
		path := element("advice.pairs", i)
		c.newName(path+".index", "join index", pairs.Index, seen)
		c.within(path, "rows", &pairs.Rows, 0, mostRows)
	}
	if c.err != nil {
		return c.err
	}
	return nil
}

package inputs

import "github.com/planfront/planfront/core/pgimport"

// Import leads from live PostgreSQL servers, which a page cannot reach, to a scenario.
type Import struct{ *forms }

const importFile = "planfront-import.sql"

func (c *Import) copyQuery() { c.frame.Copy(pgimport.Query()) }

func (c *Import) downloadQuery() { c.frame.Download(importFile, "text/plain", pgimport.Query()) }

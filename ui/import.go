package ui

import "github.com/planfront/planfront/core/pgimport"

// Import leads from live PostgreSQL servers, which a page cannot reach, to a scenario.
type Import struct{ *App }

const importFile = "planfront-import.sql"

func (c *Import) copyQuery() { c.host.Copy(pgimport.Query()) }

func (c *Import) downloadQuery() { c.host.Download(importFile, "text/plain", pgimport.Query()) }

version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    # Imports point one way, down the list in docs/architecture.md. A $ ends a path.
    depguard:
      rules:
        hosts:
          files: ["${base-path}/internal/**", "!$test"]
          deny:
            - pkg: github.com/planfront/planfront/cmd/
            - pkg: github.com/planfront/planfront/ui
            - pkg: github.com/planfront/planfront/wasm/
        page:
          files: ["${base-path}/ui/**", "!$test"]
          deny:
            - pkg: github.com/planfront/planfront/cmd/
            - pkg: github.com/planfront/planfront/wasm/
            - pkg: github.com/planfront/planfront/core$
        core:
          files: ["${base-path}/core/**", "!$test"]
          deny:
            - pkg: github.com/planfront/planfront/cmd/
            - pkg: github.com/planfront/planfront/ui
            - pkg: github.com/planfront/planfront/wasm/
            - pkg: github.com/planfront/planfront/internal/
        below-operations:
          files: ["${base-path}/core/internal/scenario/**", "${base-path}/core/internal/stage/**", "${base-path}/core/internal/explain/**", "${base-path}/core/internal/sql/**", "${base-path}/core/internal/opt/**", "${base-path}/core/internal/catalog/**", "${base-path}/core/internal/warp/**", "${base-path}/core/internal/base/**", "!$test"]
          deny:
            - pkg: github.com/planfront/planfront/core/internal/ops/
        below-scenario:
          files: ["${base-path}/core/internal/stage/**", "${base-path}/core/internal/explain/**", "${base-path}/core/internal/sql/**", "${base-path}/core/internal/opt/**", "${base-path}/core/internal/catalog/**", "${base-path}/core/internal/warp/**", "${base-path}/core/internal/base/**", "!$test"]
          deny:
            - pkg: github.com/planfront/planfront/core/internal/scenario
        readers-of-plans:
          files: ["${base-path}/core/internal/stage/**", "${base-path}/core/internal/explain/**", "!$test"]
          deny:
            - pkg: github.com/planfront/planfront/core/internal/opt$
            - pkg: github.com/planfront/planfront/core/internal/opt/search
            - pkg: github.com/planfront/planfront/core/internal/opt/estimate
        below-plans:
          files: ["${base-path}/core/internal/sql/**", "${base-path}/core/internal/opt/**", "${base-path}/core/internal/catalog/**", "${base-path}/core/internal/warp/**", "${base-path}/core/internal/base/**", "!$test"]
          deny:
            - pkg: github.com/planfront/planfront/core/internal/stage
            - pkg: github.com/planfront/planfront/core/internal/explain
        sql:
          files: ["${base-path}/core/internal/sql/**", "!$test"]
          deny:
            - pkg: github.com/planfront/planfront/core/internal/opt$
            - pkg: github.com/planfront/planfront/core/internal/opt/search
            - pkg: github.com/planfront/planfront/core/internal/opt/physical
            - pkg: github.com/planfront/planfront/core/internal/opt/rewrite
            - pkg: github.com/planfront/planfront/core/internal/opt/estimate
        binding:
          files: ["${base-path}/core/internal/sql/parse/**", "${base-path}/core/internal/sql/schema/**", "${base-path}/core/internal/sql/bind/**", "!$test"]
          deny:
            - pkg: github.com/planfront/planfront/core/internal/sql/unparse
        below-sql:
          files: ["${base-path}/core/internal/opt/**", "${base-path}/core/internal/catalog/**", "${base-path}/core/internal/warp/**", "${base-path}/core/internal/base/**", "!$test"]
          deny:
            - pkg: github.com/planfront/planfront/core/internal/sql/
        search:
          files: ["${base-path}/core/internal/opt/search/**", "!$test"]
          deny:
            - pkg: github.com/planfront/planfront/core/internal/opt/algebra
        below-optimizer:
          files: ["${base-path}/core/internal/catalog/**", "${base-path}/core/internal/warp/**", "${base-path}/core/internal/base/**", "!$test"]
          deny:
            - pkg: github.com/planfront/planfront/core/internal/opt
        base:
          files: ["${base-path}/core/internal/base/**", "!$test"]
          deny:
            - pkg: github.com/planfront/planfront/core/internal/catalog
            - pkg: github.com/planfront/planfront/core/internal/warp
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
  exclusions:
    generated: lax
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/planfront/planfront]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

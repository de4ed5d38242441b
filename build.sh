#!/usr/bin/env bash
# Builds, serves, tests, benchmarks and packs Planfront.
set -euo pipefail
cd "$(dirname "$0")"

# The same settings for builds, linters and tests let them share one build cache.
export CGO_ENABLED=0
GOFLAGS="$(go env GOFLAGS) -trimpath"
export GOFLAGS

usage() {
  cat <<'END'
Usage: ./build.sh [COMMAND]

  build           the command line, the site, the offline page and the Worker, in dist/ (default)
  serve [FLAGS]   build, then serve the page and the HTTP API on loopback
  lint            the linters, and the check that generated code is current
  test            lint, then all tests
  bench [ARGS]    the benchmarks, beside their peers
  release         build, then pack archives in dist/release/

build and serve need only Go.
END
}

build() {
  scripts/cli.sh dist/planfront
  scripts/site.sh
  scripts/edge.sh dist/edge
}

command=${1:-build}
shift || true
case $command in
  build) build ;;
  serve) build; exec dist/planfront serve --site-dir dist/site "$@" ;;
  lint) scripts/tools.sh lint; scripts/lint.sh ;;
  test) scripts/tools.sh test; scripts/lint.sh; scripts/test.sh ;;
  bench) scripts/bench.sh "$@" ;;
  release) build; scripts/release.sh ;;
  help | -h | --help) usage ;;
  *) echo "unknown command: $command" >&2; usage >&2; exit 2 ;;
esac

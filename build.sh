#!/usr/bin/env bash
# Builds, serves, tests, benchmarks and packs Planfront.
set -euo pipefail
cd "$(dirname "$0")"

usage() {
  cat <<'END'
Usage: ./build.sh [COMMAND]

  build                 the command line, the site, the offline page and the Worker (default)
  serve [FLAGS]         build, then serve the page and the HTTP API on loopback
  lint                  the linters, and the check that generated code is current
  test                  lint, then all tests
  bench [ARGS]          the benchmarks, beside their peers
  release [OS/ARCH...]  build, then pack archives, by default for Linux, macOS and Windows

build and serve need only Go and Node.js. Output goes to dist/, or to $PLANFRONT_DIST.
END
}

command -v go >/dev/null || { echo "Install Go first: https://go.dev/doc/install" >&2; exit 1; }

# The same settings for builds, linters and tests let them share one build cache.
GOFLAGS="$(go env GOFLAGS) -trimpath"
export GOFLAGS CGO_ENABLED=0 PATH=$PWD/.cache/tools/bin:$PATH
dist=${PLANFRONT_DIST:-dist}

build() {
  echo "Building $dist/. The first build takes a few minutes." >&2
  scripts/tools.sh build
  go generate ./internal/httpapi
  scripts/cli.sh "$dist"
  scripts/site.sh "$dist"
  scripts/edge.sh "$dist"
}

command=${1:-build}
shift || true
case $command in
  build) build ;;
  serve) build; exec "$dist/planfront" serve --site-dir "$dist/site" "$@" ;;
  lint) scripts/tools.sh lint; scripts/lint.sh ;;
  test) scripts/tools.sh test; scripts/lint.sh; scripts/test.sh ;;
  bench) scripts/bench.sh "$@" ;;
  release) build; scripts/release.sh "$dist" "$@" ;;
  help | -h | --help) usage ;;
  *) echo "unknown command: $command" >&2; usage >&2; exit 2 ;;
esac

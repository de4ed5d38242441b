#!/usr/bin/env bash
# Builds DIR/planfront for $GOOS and $GOARCH. Usage: scripts/cli.sh DIR
set -euo pipefail
cd "$(dirname "$0")/.."

go build -trimpath -ldflags='-s -w' -o "${1:?usage: scripts/cli.sh DIR}/" ./cmd/planfront

#!/usr/bin/env bash
# Builds the command line for $GOOS and $GOARCH. Usage: scripts/cli.sh FILE
set -euo pipefail
cd "$(dirname "$0")/.."

go build -trimpath -ldflags='-s -w' -o "${1:?usage: scripts/cli.sh FILE}" ./cmd/planfront

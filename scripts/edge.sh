#!/usr/bin/env bash
# Builds the Cloudflare Worker, replacing DIR/edge. Usage: scripts/edge.sh DIR
set -euo pipefail
cd "$(dirname "$0")/.."
edge=${1:?usage: scripts/edge.sh DIR}/edge

go tool workers-assets-gen -mode=go -o "$edge"
cp wasm/edge/{worker.mjs,wrangler.toml} "$edge"

export GOOS=js GOARCH=wasm
go build -trimpath -buildvcs=false -ldflags='-s -w' -o "$edge/app.wasm" ./wasm/edge
scripts/licenses.sh ./wasm/edge >"$edge/licenses.txt"

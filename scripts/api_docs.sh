#!/usr/bin/env bash
# Rewrites the tables at the end of docs/api.md. With --check, only shows what would change.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"${CXX:-c++}" -std=c++17 -Iinclude scripts/api_tables.cpp -o "$scratch/tables"
sed '/^<!-- scripts\/api_docs.sh writes the rest/q' docs/api.md >"$scratch/api.md"
"$scratch/tables" >>"$scratch/api.md"
if [ "${1:-}" = --check ]; then
  diff -u docs/api.md "$scratch/api.md"
else
  cp "$scratch/api.md" docs/api.md
fi

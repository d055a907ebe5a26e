#!/usr/bin/env bash
# Formats the C++ and Ascend C sources in place. With --check, only reports what it would change.
set -euo pipefail
cd "$(dirname "$0")/.."

mode=(-i)
[ "${1:-}" != --check ] || mode=(--dry-run --Werror)
git ls-files -z --cached --others --exclude-standard -- '*.h' '*.cpp' '*.c' '*.asc' |
  xargs -0 -n 40 -P "$(nproc)" clang-format "${mode[@]}"

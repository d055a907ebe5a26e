#!/usr/bin/env bash
# Compares the operator with NumPy. Usage: test.sh [PROGRAM]
set -euo pipefail
project=$(dirname "$0")
program=${1:-$project/build/my_op_host}
python=${PYTHON:-python3}

has_numpy() { "$1" -c 'import numpy' 2>/dev/null; }
# The first python3 on PATH may not see the NumPy that the system's packages installed.
if [ -z "${PYTHON:-}" ] && ! has_numpy python3 && has_numpy /usr/bin/python3; then
  python=/usr/bin/python3
fi

if [ ! -x "$program" ]; then
  echo "$program is not built yet: run cmake -B build && cmake --build build" >&2
  exit 1
fi
if ! has_numpy "$python"; then
  echo "$python has no NumPy: install it, or set PYTHON to an interpreter that has it" >&2
  exit 1
fi

data=$(mktemp -d)
trap 'rm -rf "$data"' EXIT

# Nothing, less than 32 bytes, just over a tile, and several tiles and a tail on every core.
for length in 0 1 4097 1000003; do
  "$python" "$project/scripts/gen_data.py" "$data" --length "$length"
  "$program" "$data/x.bin" "$data/y.bin" "$data/z.bin"
  "$python" "$project/scripts/verify_result.py" "$data/z.bin" "$data/golden.bin"
done
